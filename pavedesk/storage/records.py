"""Values as the project file holds them: JSON, with tables as Parquet and arrays as NPY beside it.

A value is any tree of dataclasses, tuples, dicts, numbers, text, dates, bytes, DataFrames and ndarrays. It is read
back into a type that the caller names, so nothing in a file can choose code to run.
"""

import hashlib
import io
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, TypeVar

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from pavedesk.runtime.caching import cached_property
from pavedesk.runtime.progress import SILENT, Progress
from pavedesk.runtime.sharing import runner_for
from pavedesk.storage.upgrades import current_format, upgraded

T = TypeVar("T")
_LONGEST_HEADER = 10 + (1 << 16)  # bytes, of an NPY file

Blob = tuple[bytes | memoryview, ...]  # in pieces, since joining those of a forecast would double its memory


def digest_of(*pieces: bytes | memoryview) -> str:
    digest = hashlib.sha256()
    for piece in pieces:
        digest.update(piece)
    return digest.hexdigest()


@dataclass(frozen=True)
class Record:
    document: str  # JSON, in which a table or an array is the digest of its blob
    made_from: dict[str, str]  # of a result: the key and the digest of each record that made it
    blobs: Mapping[str, Blob]
    format: int = field(default_factory=current_format)

    @cached_property
    def digest(self) -> str:
        suffix = "" if self.format == 1 else str(self.format)
        return digest_of((self.document + json.dumps(self.made_from, sort_keys=True) + suffix).encode())


def _npy(array: np.ndarray) -> Blob:
    """The bytes of `np.save`. An array that could change before they are written is copied."""
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, facts := np.lib.format.header_data_from_array_1_0(array))
    values = (array.flatten if array.flags.writeable else array.ravel)("F" if facts["fortran_order"] else "C")
    return header.getvalue(), values.view("uint8").data


def _array(blob: Blob) -> np.ndarray:
    """The reverse of `_npy`. NumPy makes no objects from a buffer, so this runs no code."""
    content = _joined(blob)
    np.lib.format.read_magic(header := io.BytesIO(content[:_LONGEST_HEADER]))
    shape, fortran_order, dtype = np.lib.format.read_array_header_1_0(header)
    return np.frombuffer(content, dtype, offset=header.tell()).reshape(shape, order="F" if fortran_order else "C")


def _parquet(frame: pd.DataFrame) -> Blob:
    table = pa.Table.from_pandas(frame, preserve_index=False)
    # A column that is declared to have no gaps is packed sooner.
    fields = [each.with_nullable(frame.empty or table[each.name].null_count > 0) for each in table.schema]
    table = pa.Table.from_arrays(table.columns, schema=pa.schema(fields, table.schema.metadata))
    texts = [name for name, dtype in frame.dtypes.items() if dtype.kind == "O"]
    packing = {"compression": "zstd", "compression_level": 1, "use_dictionary": texts, "write_batch_size": 1 << 14}
    pq.write_table(table, buffer := pa.BufferOutputStream(), write_statistics=False, **packing)
    return (buffer.getvalue().to_pybytes(),)


@lru_cache
def _no_rows(columns: tuple[tuple[str, Any], ...]) -> Blob:
    """Each imported file has four empty tables, and packing one takes as long as packing a small file."""
    return _parquet(pd.DataFrame({name: pd.Series(dtype=dtype) for name, dtype in columns}))


def _table(blob: Blob) -> pd.DataFrame:
    table = pq.ParquetFile(pa.py_buffer(_joined(blob))).read().to_pandas()
    pa.default_memory_pool().release_unused()  # or Arrow keeps twice the table's size, for which NumPy has no use
    return table


def _joined(blob: Blob) -> bytes | memoryview:
    return blob[0] if len(blob) == 1 else b"".join(blob)


def _packed(part: pd.DataFrame | np.ndarray, _: Progress) -> tuple[str, Blob]:
    if isinstance(part, np.ndarray):
        blob = _npy(part)
    else:
        blob = _parquet(part) if len(part) else _no_rows(tuple(zip(part.columns.tolist(), part.dtypes, strict=True)))
    return digest_of(*blob), blob


def _as_builtins(value: object, for_bulk: Callable[[pd.DataFrame | np.ndarray], object]) -> object:
    def other(part: object) -> object:
        if isinstance(part, np.generic):
            return part.item()
        if isinstance(part, pd.DataFrame | np.ndarray):
            return for_bulk(part)
        raise NotImplementedError(f"A project cannot hold a {type(part).__name__}")

    return msgspec.to_builtins(value, enc_hook=other, str_keys=True)


def encode(value: object, made_from: dict[str, str]) -> Record:
    """The value as the file holds it. `made_from` is as in Record."""
    parts: list[pd.DataFrame | np.ndarray] = []
    _as_builtins(value, parts.append)
    # Ten cells cost about as much here as a row does in other work on tables.
    packed = runner_for(part.size // 10 for part in parts)([partial(_packed, part) for part in parts], SILENT)
    digests = (digest for digest, _ in packed)
    return Record(json.dumps(_as_builtins(value, lambda _: next(digests))), made_from, dict(packed))


def decode(record: Record, key: str, kind: type[T]) -> T:
    """The record's value, upgraded to today's format."""

    def loaded(part: Any) -> Any:
        if isinstance(part, dict):
            return {name: loaded(item) for name, item in part.items()}
        if isinstance(part, list):
            return [loaded(item) for item in part]
        if not isinstance(part, str) or part not in record.blobs:
            return part
        blob = record.blobs[part]
        return _table(blob) if blob[0][:4] == b"PAR1" else _array(blob)

    return msgspec.convert(upgraded(key, loaded(json.loads(record.document)), record.format), kind, str_keys=True)

"""Cells as a file holds them, before anything is known about what they mean."""

import re
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pavedesk.domain.schema import AnyTable
from pavedesk.importing.delivery import VERTICES
from pavedesk.runtime.caching import cached_property
from pavedesk.runtime.errors import Refusal

MAX_FILE_BYTES = 1_000_000_000  # also of a workbook once it is unpacked
MAX_ROWS = 15_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 100_000_000

# Leads the text of a cell that its file holds as a number or a date, whose spelling therefore leaves no doubt.
TYPED = "\ufdd0"

_BLANKS = " \t\r\n\ufeff\u200b\u200e\u200f\x1a\x00"
_NO_VALUE = (
    r"(?i)^(|[-–—.?*/]+|#?n[./]?[ad]\.?|#\w+[/!?].{0,2}|nan|nat|<?null>?|none|<na>|\\n|missing|unknown|k\.a\."
    r"|no (data|reading|value)|not (available|measured|surveyed|tested|collected|applicable))$"
)


def check_size(file: str, *, size: int = 0, rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    for count, limit, what in (
        (size, MAX_FILE_BYTES, "bytes"),
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (cells or rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise Refusal(f"{file} has {count:,} {what}, and the limit is {limit:,}.", "Split it into smaller files.")


@dataclass(frozen=True, eq=False)
class CellColumn:
    """Each distinct text once, so that it is parsed once. `values[column.codes]` spreads a result over the rows."""

    codes: np.ndarray
    array: pa.Array  # the texts
    typed: np.ndarray
    parsed: dict[str, object] = field(default_factory=dict, init=False)  # what parsers have made of `texts`

    @classmethod
    def of(cls, cells: pa.Array | pa.ChunkedArray | list[str]) -> "CellColumn":
        array = pa.array(cells, pa.string()) if isinstance(cells, list) else cells
        encoded = array.dictionary_encode()
        if isinstance(encoded, pa.ChunkedArray):
            encoded = encoded.combine_chunks()
        texts = encoded.dictionary
        typed = pc.starts_with(texts, TYPED).to_numpy(zero_copy_only=False)
        if pc.any(pc.match_substring_regex(texts, r"""[^ -~]|['"]""")).as_py():
            full_width = pc.match_substring_regex(texts, r"[\x{ff01}-\x{ff5e}]")
            texts = pc.if_else(full_width, pc.utf8_normalize(texts, "NFKC"), pc.utf8_normalize(texts, "NFC"))
            texts = pc.replace_substring_regex(texts, r"[\p{Zs}\t]", " ")
            texts = pc.utf8_trim(texts, _BLANKS + TYPED)
            # The two ways in which exports keep a spreadsheet from taking text for a number or a formula.
            texts = pc.replace_substring_regex(texts, r"""^=?"([^"]*)"$|^'([-=+@\d].*)$""", r"\1\2")
        return cls(encoded.indices.to_numpy(), pc.utf8_trim(texts, _BLANKS), typed)

    def take(self, positions: np.ndarray) -> "CellColumn":
        """Only these rows, and only the texts that they use."""
        codes, used = np.take(self.codes, positions), np.zeros(len(self.array), dtype=bool)
        used[codes] = True
        renumbered = (np.cumsum(used) - 1).astype("int32")
        return CellColumn(np.take(renumbered, codes), self.array.filter(used), self.typed[used])

    def where(self, kept: np.ndarray) -> "CellColumn":
        """With the other rows emptied."""
        texts = pa.concat_arrays([self.array, pa.array([""], self.array.type)])
        codes = np.where(kept, self.codes, len(self.array))
        return CellColumn(codes, texts, np.append(self.typed, False)).take(np.arange(len(codes)))

    def reworded(self, texts: pd.Series) -> "CellColumn":
        """With these in place of its distinct texts."""
        return CellColumn(self.codes, pa.array(texts.tolist(), pa.string()), self.typed)

    @cached_property
    def texts(self) -> pd.Series:
        return pd.Series(self.array, dtype="str")

    def spread(self, texts: pd.Series | None = None) -> pd.Series:
        """A text for each row: its own, or the one that `texts` has in its place."""
        return pd.Series((self.texts if texts is None else texts).array.take(self.codes))

    def at(self, positions: np.ndarray) -> list[str]:
        return list(self.array.take(self.codes[positions]).to_pylist())

    def matches(self, pattern: str) -> np.ndarray:
        """For each distinct text, whether the RE2 pattern is found in it."""
        return np.asarray(pc.match_substring_regex(self.array, pattern))

    def says(self, pattern: str) -> np.ndarray:
        """As `matches`, for a pattern of words. It passes over numbers and dates, which most columns hold."""
        found = np.zeros(len(self.array), dtype=bool)
        if (worded := self._worded).any():
            found[worded] = pc.match_substring_regex(self.array.filter(worded), pattern)
        return found

    @cached_property
    def _worded(self) -> np.ndarray:
        """For each distinct text, whether it is anything but digits with points and dashes among them."""
        digits = pc.replace_substring(pc.replace_substring(self.array, ".", ""), "-", "")
        return ~np.asarray(pc.ascii_is_decimal(digits))

    @cached_property
    def filled(self) -> np.ndarray:
        """For each distinct text, whether it is anything at all."""
        return np.asarray(pc.binary_length(self.array)) > 0

    @cached_property
    def has_value(self) -> np.ndarray:
        """For each distinct text, whether it is more than a way of writing "nothing", such as n/a or a dash."""
        return ~self.says(_NO_VALUE)

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.array))

    @property
    def rows_with_value(self) -> np.ndarray:
        """`has_value` for each row."""
        return np.ones(len(self.codes), dtype=bool) if self.has_value.all() else np.take(self.has_value, self.codes)

    @property
    def samples(self) -> tuple[str, ...]:
        """Its first few distinct texts, cut short, to show the user."""
        first = self.array.filter(self.filled)[:4].to_pylist()
        short = (re.sub(r"^(-?\d+\.\d{5})\d{3,}$", r"\1…", text) for text in first)
        return tuple(re.sub(r"^(-?\d+)\.0$", r"\1", text)[:60] for text in short)

    def share(self, chosen: np.ndarray) -> float:
        """Of the rows that have a value, the share whose text is chosen."""
        return float(self.counts[chosen & self.has_value].sum() / max(1, self.counts[self.has_value].sum()))


@dataclass(frozen=True, eq=False)
class CellSheet:
    file: str
    name: str
    columns: list[CellColumn]
    separator: str = ""  # of a text file
    widths: np.ndarray | None = None  # of a text file: how many cells each row had
    hidden: bool = False
    hides_percent: bool = False  # a cell shown as 5% may have come as 0.05
    notes: tuple[str, ...] = ()  # for the import's account: what its format hides
    own_intervals: bool = False  # its format reports by the agency's own sections, as HPMS does
    # Of a map layer, whose first row is the field names: its centre lines, and each row's length on the ground.
    vertices: Annotated[pd.DataFrame, VERTICES] | None = None
    lengths_m: np.ndarray | None = None

    @property
    def is_map_layer(self) -> bool:
        return self.lengths_m is not None

    @property
    def height(self) -> int:
        return len(self.columns[0].codes) if self.columns else 0

    def rows(self, start: int, stop: int) -> list[list[str]]:
        positions = np.arange(start, min(stop, self.height))
        return [list(row) for row in zip(*(column.at(positions) for column in self.columns), strict=True)]


def cell_text(value: object) -> str:
    """The text for a cell of a workbook, a map layer or a DataFrame."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        # Fifteen digits are what a spreadsheet shows, and they leave a whole number without a point.
        return f"{TYPED}{value:.15g}"
    if value is None or isinstance(value, bytes):
        return ""
    return f"{TYPED}{value}".removesuffix(" 00:00:00")


def sheet_of(file: str, table: AnyTable) -> CellSheet:
    """A DataFrame's cells as a workbook would hold them: under their headers, with a named index as columns."""
    table = table.reset_index(allow_duplicates=True) if any(table.index.names) else table
    check_size(file, rows=len(table), columns=table.shape[1])
    columns = []
    for header, values in table.items():
        codes, distinct = pd.factorize(values.map(cell_text, na_action="ignore") if values.dtype == object else values)
        texts = pa.array(["", *map(cell_text, np.asarray(distinct))], pa.string())
        lines = pa.array(map(str, header if isinstance(header, tuple) else (header,)), pa.string())
        columns.append(CellColumn.of(pa.chunked_array([lines, texts.take(codes + 1)])))
    return CellSheet(file, "", columns)

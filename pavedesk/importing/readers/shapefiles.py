"""Shapefiles, also zipped, and a .dbf table by itself."""

import re
import struct
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from pavedesk.importing.parsing.cells import CellSheet, check_size
from pavedesk.importing.parsing.encodings import decoded
from pavedesk.importing.parsing.features import Feature, Lines, as_point, layer_sheet, refusing_damage
from pavedesk.importing.readers import Reader
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import Progress

if TYPE_CHECKING:
    import shapefile

_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
_UNREAD_PARTS = (".sbn", ".sbx", ".qix", ".qpj", ".qmd", ".xml")
# The code page that byte 29 of a dBase table names, where it is not Windows-1252.
_CODE_PAGES = {
    437: b"\x01\x09\x0b\x0d\x0f\x11\x15\x18\x19\x1b",
    737: b"\x6a\x86",
    850: b"\x02\x0a\x0e\x10\x12\x14\x16\x1a\x1d\x25\x37",
    852: b"\x1f\x22\x23\x40\x64\x87",
    857: b"\x6b\x88",
    860: b"\x24",
    861: b"\x67",
    863: b"\x1c\x6c",
    865: b"\x08\x17\x66",
    866: b"\x26\x65",
    874: b"\x50\x7c",
    932: b"\x13\x7b",
    936: b"\x4d\x7a",
    949: b"\x4e\x79",
    950: b"\x4f\x78",
    1250: b"\xc8",
    1251: b"\xc9",
    1253: b"\xcb",
    1254: b"\xca",
    1255: b"\x7d",
    1256: b"\x7e",
    1257: b"\xcc",
}
_LANGUAGE_BYTES = {byte: page for page, named_by in _CODE_PAGES.items() for byte in named_by}


def read(path: Path, encoding: str, progress: Progress) -> list[CellSheet]:
    from shapefile import ShapefileException

    with refusing_damage(path, ShapefileException, zipfile.BadZipFile, zlib.error):
        return _layers(path, encoding, progress)


READER = Reader("Shapefile", (".shp", ".dbf", ".zip"), read, companions=_PARTS[1:] + _UNREAD_PARTS)


def _layers(path: Path, encoding: str, progress: Progress) -> list[CellSheet]:
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            check_size(f"{path.name}, once unpacked,", size=sum(entry.file_size for entry in archive.infolist()))
            parts = {Path(name): archive.read(name) for name in archive.namelist() if "__MACOSX" not in name}
        layers = [part for part in parts if part.suffix.lower() == ".shp"]
        if not layers:
            raise Refusal(f"{path.name} holds no shapefile.", "Unpack it, and import the files in it.")
    else:
        # Compared as paths, because on Windows a name may be typed in any case.
        beside = [other for other in path.parent.iterdir() if Path(other.stem) == Path(path.stem) and other.is_file()]
        beside = [other for other in beside if other.suffix.lower() in _PARTS]
        check_size(path.name, size=sum(other.stat().st_size for other in beside))
        parts, layers = {other: other.read_bytes() for other in beside}, [path]
    sheets = []
    for layer in layers:
        own = {
            part.suffix.lower(): content
            for part, content in parts.items()
            if part.with_suffix("") == layer.with_suffix("")
        }
        if ".dbf" not in own:
            raise Refusal(
                f"{layer.name} lacks its .dbf file, which holds the attributes.", "Put it in the same folder."
            )
        features = _shapes(own, encoding or _code_page(layer.name, own))
        name = layer.stem if len(layers) > 1 else ""
        sheets.append(layer_sheet(path.name, name, features, own.get(".prj", b"").decode("latin-1"), progress))
    return sheets


def _code_page(file: str, parts: dict[str, bytes]) -> str:
    """A .cpg file holds a name, or a number as in "1252", "ANSI 1252", "OEM 866" and, for ISO 8859-1, "88591"."""
    page = re.sub(r"(?i)^(ansi|oem|system) ?", "", parts.get(".cpg", b"").decode("utf-8-sig").strip())
    if not page:
        table = parts[".dbf"]
        # Programs that write UTF-8 often leave the table's language byte as they found it.
        allowed = ("utf_8", f"cp{_LANGUAGE_BYTES.get(table[29], 1252)}")
        return decoded(file, table[int.from_bytes(table[8:10], "little") :], allowed).encoding
    return re.sub(r"^(\d+)$", r"cp\1", re.sub(r"(?i)^(?:iso)?[ _-]?8859[ _-]?", "iso8859-", page))


def _shapes(parts: dict[str, bytes], encoding: str) -> Iterator[Feature]:
    import shapefile

    table = parts[".dbf"]
    count, header, width = struct.unpack_from("<IHH", table, 4)
    sizes = [(len(part), 2 * int.from_bytes(part[24:28])) for name, part in parts.items() if name in (".shp", ".shx")]
    if any(size < stated for size, stated in [*sizes, (len(table), header + count * width)]):
        raise ValueError("a part is shorter than its header says")
    if ".shx" in parts and len(parts[".shx"]) // 8 - 12 != count:
        raise ValueError("its shapes and its records differ in number")
    files = {suffix[1:]: BytesIO(parts[suffix]) for suffix in (".shp", ".shx", ".dbf") if suffix in parts}
    with warnings.catch_warnings(action="ignore"), shapefile.Reader(**files, encoding=encoding) as reader:
        names = [field.name for field in reader.fields[1:]]
        for index, record in enumerate(reader.iterRecords(deleted_as_None=True)):
            if record is None:
                continue
            try:
                lines = _shape_lines(reader.shape(index)) if "shp" in files else []
            except shapefile.ShapefileException:
                lines = []  # a line with no points, which GIS programs write and pyshp refuses
            yield dict(zip(names, record, strict=True)), lines


def _shape_lines(shape: "shapefile.Shape") -> Lines:
    if not shape.points:
        return []
    points = np.array(shape.points, dtype=float)[:, :2]
    if len(measures := getattr(shape, "m", ())) == len(points):
        points = np.column_stack([points, np.array(measures, dtype=float)])
    if "POLYLINE" not in shape.shapeTypeName:
        return as_point([points])
    return [points[start:end] for start, end in pairwise([0, *shape.parts[1:], len(points)])]

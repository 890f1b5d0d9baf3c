"""An XlsxWriter workbook that takes a table's rows a column at a time.

XlsxWriter makes all else: styles, headings, charts and page set-up. It takes cells one by one, which for a state's list
is most of an export's time and memory. So rows are written here as SpreadsheetML (ECMA-376, part 1, section 18.3), and
added to its sheets on saving.
"""

import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from html import escape
from numbers import Real
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from pavedesk.reports.columns import is_number
from pavedesk.runtime.progress import Progress

_DAY_ZERO = pd.Timestamp("1899-12-30")
_FIRST_DAY = pd.Timestamp("1900-03-01")  # Excel has no dates before 1900, and takes that for a leap year
_LONGEST_TEXT = 32_767
# What XML cannot hold is written as _xHHHH_, and so is the first character of text that only looks like that.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")
_EXTENT = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]+)\d+"')
_BLANK = "/>"
_ROWS_AT_ONCE = 10_000
_COMPRESSION = 3  # zlib's usual level takes twice as long
_MOST_CELLS_IN_ZIP32 = 10_000_000


# A column's values, its XlsxWriter formats, and which of those each row has.
Cells = tuple[pd.Series, Sequence[Any], np.ndarray | int]


@dataclass(frozen=True, eq=False)
class _Rows:
    name: str
    top: int
    columns: Sequence[Cells]
    styles: Sequence[np.ndarray]  # for each column, the workbook's number for each format
    heights: np.ndarray | None
    progress: Progress

    def __len__(self) -> int:
        return len(self.columns[0][0])

    def xml(self) -> Iterator[pa.Buffer]:
        for start in range(0, len(self), _ROWS_AT_ONCE):
            self.progress.report(start / len(self), f"Writing {self.name}")
            rows = np.arange(start, min(start + _ROWS_AT_ONCE, len(self)))
            number = _texts(self.top + 1 + rows)
            height = [] if self.heights is None else ['" customHeight="1" ht="', _texts(self.heights[rows])]
            parts = ['<row r="', number, *height, '">']
            for place, ((values, _, which), styles) in enumerate(zip(self.columns, self.styles, strict=True)):
                style = _texts(styles).take(np.broadcast_to(which, len(self))[rows])
                content = _contents(values.iloc[start : start + _ROWS_AT_ONCE])
                parts += [f'<c r="{xl_col_to_name(place)}', number, '" s="', style, '"', content]
            lines = pc.binary_join_element_wise(*parts, "</row>", "")
            yield pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "")[0].as_buffer()


class Workbook(xlsxwriter.Workbook):  # type: ignore[misc]
    def __init__(self) -> None:
        self._rest = io.BytesIO()
        super().__init__(self._rest, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False})
        self._rows: dict[str, _Rows] = {}

    def add_rows(
        self, page: Any, top: int, columns: Sequence[Cells], heights: np.ndarray | None, progress: Progress
    ) -> None:
        """From the row `top`, below all else on the worksheet. `heights` are in points."""
        if columns and len(columns[0][0]):
            styles = [np.array([each._get_xf_index() for each in formats]) for _, formats, _ in columns]
            self._rows[f"xl/worksheets/sheet{page.index + 1}.xml"] = _Rows(
                page.name, top, columns, styles, heights, progress
            )

    def save(self, path: Path) -> None:
        self.close()
        with ZipFile(self._rest) as source, ZipFile(path, "w", ZIP_DEFLATED, compresslevel=_COMPRESSION) as target:
            for name in source.namelist():
                if (rows := self._rows.get(name)) is None:
                    target.writestr(name, source.read(name))
                    continue
                head, end, tail = source.read(name).partition(b"</sheetData>")
                with target.open(name, "w", force_zip64=len(rows) * len(rows.columns) > _MOST_CELLS_IN_ZIP32) as file:
                    file.write(_EXTENT.sub(rb'<dimension ref="A1:\g<1>%d"' % (rows.top + len(rows)), head, count=1))
                    file.writelines(rows.xml())
                    file.write(end + tail)


def _texts(numbers: np.ndarray) -> pa.Array:
    return pa.array(numbers).cast(pa.string())


def _contents(values: pd.Series) -> pa.Array:
    """Each cell's element from after its style."""
    if is_number(values):
        numbers = values.to_numpy("float64", na_value=np.nan)
        cells = pc.binary_join_element_wise("><v>", _texts(numbers), "</v></c>", "")
        return pc.if_else(np.isfinite(numbers), cells, _BLANK)
    codes, distinct = pd.factorize(values)
    return pa.array([_BLANK, *map(_content, distinct.tolist())]).take(codes + 1)


def _content(value: object) -> str:
    if isinstance(value, date):
        day = pd.Timestamp(value)
        value = day.date().isoformat() if day < _FIRST_DAY else (day.as_unit("s") - _DAY_ZERO) / pd.Timedelta(days=1)
    if isinstance(value, bool | np.bool_):
        return f' t="b"><v>{int(value)}</v></c>'
    if isinstance(value, Real):
        return f"><v>{float(value):.16g}</v></c>" if math.isfinite(value) else _BLANK
    text = escape(_UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", str(value)[:_LONGEST_TEXT]), quote=False)
    return f' t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>' if text else _BLANK

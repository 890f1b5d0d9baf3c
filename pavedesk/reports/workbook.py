"""XLSX: sheets that are ready to read, filter and print. Text is always written as text."""

import io
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from pavedesk.domain.class_styles import CLASS_STYLES
from pavedesk.domain.schema import AnyTable
from pavedesk.reports.columns import Column, is_number, plain_columns
from pavedesk.reports.letterhead import Letterhead
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.files import replacing
from pavedesk.runtime.progress import SILENT, Progress

MOST_ROWS = 1_048_000  # Excel's 1,048,576, less room for a title

INK = "#1f3a5f"
_WIDEST = 70  # characters; longer text wraps
_WIDEST_IN_EXCEL = 255
_PAPER = {"letter": 1, "a4": 9}
_MOST_CELLS_HELD = 1_500_000  # about 300 MB
_FIRST_DAY = pd.Timestamp("1900-03-01")  # Excel has no dates before 1900, and takes that for a leap year
_ROWS_PER_REPORT = 1000


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table, and how it reads on screen and in a workbook. A CSV file gets `table` whole, as it is."""

    name: str
    table: AnyTable
    columns: Sequence[Column] = ()  # by default all, under their own names
    title: str = ""  # above the header, with `notes` under it
    notes: Sequence[str] = ()
    wraps: bool = True  # or else long text stays on one line, and rows stay low


def check_rows(count: int) -> None:
    if count > MOST_ROWS:
        raise Refusal(f"{count:,} rows are past Excel's limit of {MOST_ROWS:,}.", "Export to a .csv file instead.")


@contextmanager
def new_workbook(path: Path, letterhead: Letterhead | None = None, cells: float = math.inf) -> Iterator[Any]:
    """An XlsxWriter workbook whose rows must be written in order. It replaces `path` only if the block finishes.

    Its lists are Excel tables if its `cells` are few enough to hold in memory, as XlsxWriter needs for those.
    """
    import xlsxwriter

    options = {"constant_memory": cells > _MOST_CELLS_HELD, "strings_to_formulas": False, "strings_to_urls": False}
    with replacing(path) as scratch:
        # After an error XlsxWriter leaves its file open, and Windows will not remove an open file.
        content = io.BytesIO()
        try:
            with xlsxwriter.Workbook(content, options) as book:
                yield book
                _set_up_printing(book, letterhead or Letterhead())
        except xlsxwriter.exceptions.FileCreateError as wrapped:
            # The OSError, such as a full disk, which `replacing` puts into words. Its frames hold the unclosed archive.
            raise wrapped.args[0].with_traceback(None) from None
        scratch.write_bytes(content.getvalue())


def _set_up_printing(book: Any, letterhead: Letterhead) -> None:
    # In a footer, & starts a code, and Excel allows 255 characters.
    footer = " ".join(filter(None, [letterhead.name[:60], *letterhead.cautions]))[:110].replace("&", "&&")
    for page in book.worksheets():
        page.set_paper(_PAPER[letterhead.locale.paper])
        page.set_footer(f"&L{footer or 'PaveDesk'}&C&A&RPage &P of &N")


def _header_row(sheet: Sheet) -> int:
    return len(sheet.notes) + 2 if sheet.title else 0


def column_range(sheet: Sheet, key: str) -> list[str | int]:
    """Where `add_sheet` puts a column's values, as a chart refers to them."""
    place, top = [column.key for column in sheet.columns].index(key), _header_row(sheet)
    return [sheet.name, top + 1, place, top + len(sheet.table), place]


def add_sheet(book: Any, sheet: Sheet, progress: Progress = SILENT) -> Any:
    """Writes the sheet, and gives its XlsxWriter worksheet."""
    table, columns = sheet.table, sheet.columns or plain_columns(sheet.table)
    check_rows(len(table))
    page = add_page(book, sheet.name)
    top = _header_row(sheet)
    if sheet.title:
        page.write_string(0, 0, sheet.title, book.add_format({"bold": True, "font_size": 14, "font_color": INK}))
        for line, note in enumerate(sheet.notes, 1):
            page.write_string(line, 0, note, book.add_format({"font_color": "#555555"}))

    _add_table(page, top, len(table), [column.heading for column in columns])
    formats, wrapped, widest = [], [], _WIDEST if sheet.wraps else _WIDEST_IN_EXCEL
    page.set_row(top, 32)
    for place, column in enumerate(columns):
        values = table[column.key]
        longest = max((len(column.text(value)) for value in values.iloc[:: len(values) // 500 + 1]), default=0)
        # The filter's button takes about three characters of a heading's last line.
        width = max(
            longest + 4, *(len(word) + 4 for word in column.heading.split() or [""]), len(column.heading) / 2 + 4
        )
        page.set_column(place, place, min(width + 2 * bool(column.class_key), widest))
        side = {"align": "center"} if is_number(values) else {"align": "left", "indent": 1}
        side |= {"valign": "top", "text_wrap": True}
        heading = {"bold": True, "font_color": "white", "bg_color": INK, **side}
        page.write_string(top, place, column.heading, book.add_format(heading))
        wrapped += [place] if sheet.wraps and width > widest else []
        plain = _cell_format(values, column) | {"text_wrap": place in wrapped}
        looks = {"": plain} | (_class_formats(plain) if column.class_key else {})
        formats.append({name: book.add_format(look) for name, look in looks.items()})

    for start in range(0, len(table), _ROWS_PER_REPORT):
        progress.report(start / len(table), f"Writing {sheet.name}")
        part = table.iloc[start : start + _ROWS_PER_REPORT]
        cells = [_cell_values(part[column.key], column) for column in columns]
        styles = [_styles(part, column, own) for column, own in zip(columns, formats, strict=True)]
        for line, row in enumerate(zip(*cells, strict=True), top + 1 + start):
            if wrapped:
                page.set_row(line, max(_height(row[place] or "", _WIDEST) for place in wrapped))
            for place, value in enumerate(row):
                style = styles[place][line - top - 1 - start]
                if isinstance(value, str) and value:
                    page.write_string(line, place, value, style)
                else:
                    page.write(line, place, value, style)

    page.freeze_panes(top + 1, 0)
    page.repeat_rows(top)
    return page


def _add_table(page: Any, top: int, rows: int, headings: Sequence[str]) -> None:
    """An Excel table, or only its filter where Excel allows none: that needs rows, and short, distinct headings."""
    cells = top, 0, top + rows, len(headings) - 1
    distinct = {each.lower() for each in headings if each.isprintable() and 0 < len(each) < 256}
    if page.constant_memory or not rows or len(distinct) < len(headings):
        page.autofilter(*cells)
    else:
        page.add_table(*cells, {"columns": [{"header": each} for each in headings], "style": "Table Style Light 1"})


def add_about(book: Any, about: Mapping[str, str], name: str = "About") -> Any:
    """A sheet of the data, model and settings that made the workbook."""
    page = add_page(book, name)
    page.set_column(0, 0, 28)
    page.set_column(1, 1, 110)
    for line, (topic, text) in enumerate(about.items()):
        page.set_row(line, max(_height(topic, 28), _height(text, 110)))
        heading = {"bold": True, "font_color": INK, "text_wrap": True, "valign": "top"}
        page.write_string(line, 0, topic, book.add_format(heading))
        page.write_string(line, 1, text, book.add_format({"text_wrap": True, "valign": "top"}))
    return page


def _height(text: str, width: int) -> int:
    """Of a row of wrapped text, in points. LibreOffice does not fit rows by itself in a workbook with a picture."""
    return min(15 * max(math.ceil(1.1 * len(str(text)) / width), 1), 405)


def add_page(book: Any, name: str) -> Any:
    """An empty worksheet, set up for printing."""
    page = book.add_worksheet(name)
    page.hide_gridlines(2)
    page.set_landscape()
    page.set_margins(0.5, 0.5, 0.6, 0.7)
    page.fit_to_pages(1, 0)
    return page


def _cell_format(values: pd.Series, column: Column) -> dict[str, object]:
    style: dict[str, object] = {"valign": "top", "bottom": 1, "bottom_color": "#d9dde3"}
    if pd.api.types.is_datetime64_any_dtype(values):
        return style | {"num_format": "yyyy-mm-dd", "align": "left", "indent": 1}
    if is_number(values):
        return style | {"num_format": column.excel_format, "align": "right", "indent": 1}
    return style | {"num_format": "@", "align": "left", "indent": 1}


def _class_formats(plain: Mapping[str, object]) -> dict[str, dict[str, object]]:
    """With each class's symbol and a wash of its colour. The symbol is in the format, so that a number stays one."""
    formats, shape = {}, plain["num_format"]
    for name, style in CLASS_STYLES.items():
        wash = bytes(255 - (255 - part) // 4 for part in bytes.fromhex(style.colour[1:]))
        marked = f'"{style.symbol} "@' if shape == "@" else f'{shape}" {style.symbol}"'
        formats[name] = {**plain, "num_format": marked, "bg_color": f"#{wash.hex()}"}
    return formats


def _styles(table: AnyTable, column: Column, formats: Mapping[str, Any]) -> list[Any]:
    """Each row's format, out of those by class."""
    if not column.class_key:
        return [formats[""]] * len(table)
    return [formats.get(str(name).lower(), formats[""]) for name in table[column.class_key]]


def _cell_values(values: pd.Series, column: Column) -> list[Any]:
    if pd.api.types.is_bool_dtype(values):
        values = values.map(column.text)
    elif pd.api.types.is_datetime64_any_dtype(values):
        values = values.astype(object).mask(values < _FIRST_DAY, values.dt.strftime("%Y-%m-%d"))
    elif is_number(values):
        values = (values.astype("float64") * column.factor).round(6).replace([float("inf"), float("-inf")], None)
    return list(values.astype(object).where(values.notna(), None))

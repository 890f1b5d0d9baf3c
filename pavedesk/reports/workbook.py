"""XLSX: sheets that are ready to read, filter and print. Text is always written as text."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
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
_MOST_CELLS_IN_A_TABLE = 1_500_000  # XlsxWriter notes each one, in about 150 MB for so many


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
def new_workbook(path: Path, letterhead: Letterhead | None = None) -> Iterator[Any]:
    """An `xlsx_rows.Workbook`, which replaces `path` only if the block finishes."""
    from pavedesk.reports.xlsx_rows import Workbook

    with replacing(path) as scratch:
        yield (book := Workbook())
        _set_up_printing(book, letterhead or Letterhead())
        book.save(scratch)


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
    return [sheet.name, top + 1, place, last_row(sheet), place]


def column_values(sheet: Sheet, key: str) -> list[Any]:
    """What `add_sheet` puts in that range, for the copy that a chart keeps."""
    values = _cell_values(sheet.table[key], next(column for column in sheet.columns if column.key == key))
    return list(values.astype(object).where(values.notna(), None))


def last_row(sheet: Sheet) -> int:
    return _header_row(sheet) + len(sheet.table)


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
    cells, wrapped, widest = [], [], _WIDEST if sheet.wraps else _WIDEST_IN_EXCEL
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
        formats = [book.add_format(look) for look in looks.values()]
        cells.append((_cell_values(values, column), formats, _classes(table, column, list(looks))))

    lengths = [cells[place][0].astype("str").str.len().fillna(0) for place in wrapped]
    book.add_rows(page, top + 1, cells, _height(np.max(lengths, axis=0), _WIDEST) if wrapped else None, progress)
    page.freeze_panes(top + 1, 0)
    page.repeat_rows(top)
    return page


def _add_table(page: Any, top: int, rows: int, headings: Sequence[str]) -> None:
    """An Excel table, or only its filter where Excel allows none: that needs rows, and short, distinct headings."""
    cells = top, 0, top + rows, len(headings) - 1
    distinct = {each.lower() for each in headings if each.isprintable() and 0 < len(each) < 256}
    if not 0 < rows * len(headings) <= _MOST_CELLS_IN_A_TABLE or len(distinct) < len(headings):
        page.autofilter(*cells)
    else:
        page.add_table(*cells, {"columns": [{"header": each} for each in headings], "style": "Table Style Light 1"})


def add_about(book: Any, about: Mapping[str, str], name: str = "About") -> Any:
    """A sheet of the data, model and settings that made the workbook."""
    page = add_page(book, name)
    page.set_column(0, 0, 28)
    page.set_column(1, 1, 110)
    for line, (topic, text) in enumerate(about.items()):
        page.set_row(line, int(max(_height(len(topic), 28), _height(len(text), 110))))
        heading = {"bold": True, "font_color": INK, "text_wrap": True, "valign": "top"}
        page.write_string(line, 0, topic, book.add_format(heading))
        page.write_string(line, 1, text, book.add_format({"text_wrap": True, "valign": "top"}))
    return page


def _height(letters: np.ndarray | int, width: int) -> np.ndarray:
    """Of a row of wrapped text, in points. LibreOffice does not fit rows by itself in a workbook with a picture."""
    return np.asarray(np.clip(15 * np.ceil(1.1 * letters / width), 15, 405))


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


def _classes(table: AnyTable, column: Column, names: Sequence[str]) -> np.ndarray | int:
    """The place of each row's class among `names`. Without one of them, it is the first."""
    if not column.class_key:
        return 0
    return np.asarray(pd.Index(names).get_indexer(table[column.class_key].astype("str").str.lower()).clip(0))


def _cell_values(values: pd.Series, column: Column) -> pd.Series:
    if pd.api.types.is_bool_dtype(values):
        return values.map({each: column.text(each) for each in (True, False)})
    return (values.astype("float64") * column.factor).round(6) if is_number(values) else values

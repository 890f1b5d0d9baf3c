"""The workbook that a crew takes out: the sections as they are driven, and empty cells for what it finds."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pavedesk.domain import field_workbook as form
from pavedesk.domain.indicators import Indicator
from pavedesk.domain.locale import Locale
from pavedesk.domain.network import PLACE, Network
from pavedesk.domain.schema import AnyTable
from pavedesk.domain.streets import STREETS
from pavedesk.domain.units import UnitSystem, distance_unit
from pavedesk.reports.columns import Column, filled, is_number, place_columns
from pavedesk.reports.workbook import INK, add_page, check_rows, new_workbook
from pavedesk.runtime.progress import Progress

_HOW = (
    "Fill in the shaded cells. Every reading needs its row's date. Leave empty what you did not survey. "
    "Rows may be sorted or deleted. Keep the headings, and import the file as it is."
)
_DAY = "yyyy-mm-dd"
_PAPERS = {"letter": 1, "a4": 9}
_HEADER_ROW = 4
_LINE, _ROW, _WIDEST = 13, 27, 22  # points for a line of text and for a row of handwriting; characters
_CELL = {"border": 1, "border_color": "#8c96a3", "valign": "vcenter", "font_size": 10}
_ENTRY = _CELL | {"bg_color": "#fff9e0", "text_wrap": True}


def write_field_workbook(
    path: Path,
    network: Network,
    sections: np.ndarray,
    indicators: Sequence[Indicator],
    progress: Progress,
    *,
    subtitle: str,
    units: UnitSystem,
    locale: Locale,
) -> None:
    """One sheet, so that it is whole when it is saved as CSV. `sections` are positions, in the order of the rows."""
    check_rows(len(sections))
    table, printed = _printed(network, sections, indicators, units)
    entries = _entries(indicators, units)
    from xlsxwriter.utility import xl_rowcol_to_cell

    with new_workbook(path) as book:
        page = add_page(book, "Field survey")
        texts = [table[column.key].map(column.text).str.len().to_numpy() for column in printed]
        widths = [
            _width(column.heading, min(int(each.max()), _WIDEST)) for column, each in zip(printed, texts, strict=True)
        ]
        for place, width in enumerate([*widths, *(width for width, _, _ in entries.values())]):
            page.set_column(place, place, width)
        headings = [column.heading for column in printed]
        _write_head(book, page, subtitle, headings, list(entries))

        formats = [book.add_format(_CELL | _style(table[column.key], column)) for column in printed]
        empty = [book.add_format(_ENTRY | {"num_format": number_format}) for _, number_format, _ in entries.values()]
        heights = np.maximum(_LINE * np.ceil(np.max(texts, axis=0) / (_WIDEST - 2)), _ROW)
        cells = (table[each.key] * each.factor if is_number(table[each.key]) else table[each.key] for each in printed)
        blanks = [pd.Series(np.nan, table.index)] * len(empty)
        columns = [(values, [style], 0) for values, style in zip([*cells, *blanks], formats + empty, strict=True)]
        book.add_rows(page, _HEADER_ROW + 1, columns, heights, progress)

        first, last, right = _HEADER_ROW + 1, _HEADER_ROW + len(table), len(printed) + len(entries) - 1
        for place, (_, _, rule) in enumerate(entries.values(), len(printed)):
            if rule:
                page.data_validation(first, place, last, place, rule)
        day, end = (xl_rowcol_to_cell(first, at, col_abs=True) for at in (len(printed), right - 1))
        start = xl_rowcol_to_cell(first, len(printed) + 2, col_abs=True)
        undated = {"type": "formula", "criteria": f'=AND({day}="",COUNTA({start}:{end})>0)'}
        red = book.add_format({"bg_color": "#f4a6a6"})
        page.conditional_format(first, len(printed), last, len(printed), undated | {"format": red})
        page.freeze_panes(first, 2)
        page.autofilter(_HEADER_ROW, 0, last, right)
        page.repeat_rows(_HEADER_ROW)
        page.set_paper(_PAPERS[locale.paper])
        page.set_margins(left=0.4, right=0.4, top=0.5, bottom=0.7)


def _printed(
    network: Network, sections: np.ndarray, indicators: Sequence[Indicator], units: UnitSystem
) -> tuple[AnyTable, list[Column]]:
    """Where each section lies and what it last read, with the columns that this network fills."""
    table = network.sections[[*PLACE, *STREETS, "length_m"]].take(sections).set_axis(sections)
    latest = network.readings[network.readings["section"].isin(sections)].drop_duplicates(
        ["indicator", "section"], keep="last"
    )
    latest = latest[latest["indicator"].isin([each.name for each in indicators])]
    table = table.assign(order=np.arange(1, len(table) + 1), last_date=latest.groupby("section")["date"].max())
    _, *where = place_columns(table, units)
    if (table["street"] != "").all() and table["from_m"].isna().all():
        where = [column for column in where if column.key != "route"]
    unit, factor = distance_unit(units)
    columns = [Column("length_m", f"Length ({unit})", 2, factor)] * bool(table["from_m"].isna().any())
    columns.append(Column("last_date", "Last surveyed"))
    for each in indicators:
        table[key := f"last {each.name}"] = latest[latest["indicator"] == each.name].set_index("section")["value"]
        _, factor, decimals = each.shown(units)
        columns.append(Column(key, f"Last {each.heading(units)}", decimals, factor))
    headings = {"street": form.STREET, "route": form.ROUTE}
    where = [replace(column, heading=headings.get(column.key, column.heading)) for column in where]
    return table, [Column("order", "No."), Column("section_id", form.SECTION), *where, *filled(table, columns)]


def _entries(indicators: Sequence[Indicator], units: UnitSystem) -> dict[str, tuple[float, str, Any]]:
    """By heading, the cells to fill in: their width, number format and rule."""
    day = {"validate": "date", "criteria": "between", "minimum": date(form.EARLIEST_YEAR, 1, 1), "maximum": "=TODAY()"}
    entries: dict[str, tuple[float, str, Any]] = {
        form.DATE: (12, _DAY, day | {"error_message": "Give the day of the survey, which cannot be in the future."}),
        form.INSPECTOR: (11, "@", None),
    }
    for each in indicators:
        unit, factor, _ = each.shown(units)
        low, high = math.ceil(each.minimum * factor * 100) / 100, math.floor(each.maximum * factor * 100) / 100
        rule = {"validate": "decimal", "criteria": "between", "minimum": low, "maximum": high}
        text = f"Give a number from {low:g} to {high:g} {unit}".rstrip() + "."
        # A format with decimals would round the readings in a CSV file.
        heading = form.NEW + each.heading(units)
        entries[heading] = (_width(heading, 6), "General", rule | {"error_message": text})
    return entries | {form.NOTE: (28, "@", None)}


def _write_head(book: Any, page: Any, subtitle: str, printed: Sequence[str], entries: Sequence[str]) -> None:
    grey = book.add_format({"font_color": "#555555", "font_size": 10})
    page.write_string(0, 0, form.TITLE, book.add_format({"bold": True, "font_size": 14, "font_color": INK}))
    page.write_string(1, 0, subtitle, grey)
    page.write_string(2, 0, _HOW, grey)
    small = {"font_color": "#555555", "font_size": 10}
    page.write_string(3, len(printed) - 1, form.SAMPLE_DATE, book.add_format(small | {"align": "right"}))
    sample = book.add_format(small | {"num_format": _DAY, "align": "center"})
    page.write_datetime(3, len(printed), date(date.today().year - 1, 12, 31), sample)
    page.set_row(_HEADER_ROW, 4 * _LINE + 4)
    heading = _CELL | {"bold": True, "text_wrap": True, "align": "center"}
    styles = book.add_format(heading | {"bg_color": "#e4e8ee"}), book.add_format(heading | {"bg_color": "#ffe9a0"})
    for place, text in enumerate([*printed, *entries]):
        page.write_string(_HEADER_ROW, place, text, styles[place >= len(printed)])


def _width(heading: str, longest: int) -> float:
    return max(longest + 3, *(len(word) + 1.5 for word in heading.split()), len(heading) / 3)


def _style(values: pd.Series, column: Column) -> dict[str, object]:
    if pd.api.types.is_datetime64_any_dtype(values):
        return {"num_format": _DAY, "align": "center"}
    if is_number(values):
        return {"num_format": column.excel_format, "align": "center"}
    return {"num_format": "@", "text_wrap": True, "align": "left", "indent": 1}

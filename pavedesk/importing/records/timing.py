"""When each row was measured or done."""

import re
from datetime import date

import numpy as np
import pandas as pd

from pavedesk.domain.dates import DATE
from pavedesk.importing.parsing.cells import CellColumn
from pavedesk.importing.parsing.dates import ORDERS, dates_of, month_number
from pavedesk.importing.parsing.headers import meaning, split_facet
from pavedesk.importing.parsing.numbers import numbers_of
from pavedesk.importing.recognition.columns import ColumnUse
from pavedesk.importing.recognition.questions import (
    SettingQuestion,
    as_answers,
)
from pavedesk.importing.recognition.reshaping import short_year
from pavedesk.importing.recognition.table import labelled
from pavedesk.importing.records.measures import Context
from pavedesk.runtime.errors import Refusal

NO_DATE = np.array("NaT", dtype=DATE)

_YEAR_OR_DAY = r"(?<!\d)(19|20)\d\d(-\d\d-\d\d)?(?!\d)"
_EXACT_DAY = r"\d[-/. ]+\w+[-/., ]+\d|^\d{5}(\.\d+)?$|^\d{8}"
_APRIL = 4  # when the earliest financial years begin


def given_date(text: str, order: str = "") -> np.ndarray:
    """A date that the engineer typed."""
    dates = dates_of(CellColumn.of([text]))
    order = dates.evident_order() or order
    if not order or np.isnat(dates.by_order[order][0]):
        raise Refusal(f"'{text}' is not a date that can be read one way only.", "Write it as 2024-06-30, or as a year.")
    return np.array(dates.by_order[order][0], dtype=DATE)


def column_dates(context: Context, use: ColumnUse) -> np.ndarray:
    """Each row's date, or NaT."""
    column = context.table.columns[use.header]
    if use.role == "year" and column.share(column.matches(r"^\d\d$")) > 0.5:
        column = column.reworded(column.texts.str.replace(r"^(\d\d)$", r"FY\1", regex=True))
    dates = dates_of(column)
    if dates.short_months:
        context.findings.note(f"Dates such as 3/19 in '{use.header}' are read as month and year.")
    order = dates.evident_order()
    told = _order_in_header(use.header) or context.choices.date_order
    # What the values prove holds over what is told; that dotted dates are day first is only a custom.
    if told and not (order and (np.isnat(dates.by_order[told]) & ~np.isnat(dates.by_order[order])).any()):
        order = told
    if not order:
        witness = dates.witness()
        row = context.table.rows[(column.codes == witness).argmax()]
        text = (
            f"The dates in '{use.header}' are ambiguous: they do not settle whether the day or the month comes "
            f"first in '{column.texts[witness]}' (row {row})."
        )
        context.findings.ask(SettingQuestion(text, "date_order", answers=as_answers(dates.orders)))
    days = dates.by_order[order or "dmy"]
    return np.asarray(np.where(_swapped(column, days), NO_DATE, days)[column.codes])


def _order_in_header(header: str) -> str:
    """As in "Date (dd/mm/yyyy)"."""
    found = re.search(r"\b([dmy])\1*[-/.]([dmy])\2*[-/.]([dmy])\3*\b", header.lower())
    return order if found and (order := "".join(found.groups())) in ORDERS else ""


def _swapped(column: CellColumn, days: np.ndarray) -> np.ndarray:
    """A spreadsheet that opens 03/04 and 25/04 under the other order swaps the first and leaves the second as text."""
    day = pd.DatetimeIndex(days).day.to_numpy()
    typed, text = column.typed & column.matches("-") & ~np.isnat(days), column.matches("/") & ~np.isnat(days)
    mangled = typed.sum() >= 2 and text.sum() >= 2 and (day[typed] <= 12).all() and (day[text] > 12).all()
    return np.asarray(typed & (day != pd.DatetimeIndex(days).month) & mangled)


def row_dates(context: Context, by_role: dict[str, ColumnUse]) -> np.ndarray:
    """From the date column, and where that is empty from the year, with its month and day if the table has them."""
    table = context.table
    dates = np.full(len(table.rows), NO_DATE)
    empty = np.ones(len(dates), dtype=bool)
    if "date" in by_role:
        column = table.columns[by_role["date"].header]
        dates, empty = column_dates(context, by_role["date"]), ~column.rows_with_value
    if "year" not in by_role or not empty.any():
        return dates
    years = column_dates(context, by_role["year"])
    if "month" in by_role:
        column = table.columns[by_role["month"].header]
        month = np.array([month_number(text) for text in column.texts[:100]] + [0])[column.codes.clip(max=100)]
        day = np.full(len(dates), 15.0)
        if "day" in by_role:
            column = table.columns[by_role["day"].header]
            day = np.nan_to_num(numbers_of(column).under(".")[column.codes], nan=15)
        parts = pd.DataFrame({"year": pd.DatetimeIndex(years).year, "month": month, "day": day})
        years = np.where(month > 0, pd.to_datetime(parts, errors="coerce").to_numpy(DATE), years)
    return np.where(empty, years, dates)


def stated_date(context: Context) -> np.ndarray | None:
    """For all of a table's rows: its sheet's year, the engineer's date, or a survey date above its header."""
    if (day := _date_for_any_table(context)) is not None:
        return day
    return next((np.array(day, dtype=DATE) for day, sure in _dates_in_titles(context) if sure), None)


def _date_for_any_table(context: Context) -> np.ndarray | None:
    year = split_facet(context.table.sheet.name)[1].when
    if year and context.siblings > 1:
        return given_date(year)
    return given_date(context.choices.date, context.choices.date_order) if context.choices.date else None


def _dates_in_titles(context: Context) -> list[tuple[str, bool]]:
    """Each with whether it is surely the survey's: a bare "Date" may be the day that the report was printed."""
    found = []
    for label, text in labelled(context.table.titles).items():
        named, dates = meaning(label, context.roles), dates_of(CellColumn.of([text]))
        if named.role in ("date", "year") and (order := dates.evident_order()) and dates.readable.all():
            found.append((str(dates.by_order[order][0])[:10], named.role == "year" or named.rank < 2))
    return found


def date_in_names(context: Context) -> str:
    """A year or date to propose, from the titles, the name of the file or sheet, or a header such as "PCI_19"."""
    table = context.table
    hints = [day for day, _ in _dates_in_titles(context)]
    hints += [table.sheet.file, table.sheet.name, *(cell for cells in table.titles for cell in cells)]
    hints += [found[1] for header in table.columns if (found := short_year(header, context.roles))]
    return next((match[0] for hint in hints if (match := re.search(_YEAR_OR_DAY, hint))), "")


def table_date(context: Context, required: bool) -> np.ndarray | None:
    """For a table without dates. Asks for one that is required and not stated."""
    if not required:
        return _date_for_any_table(context)
    if (day := stated_date(context)) is not None:
        return day
    text = "It has no date column, so it needs the date of the survey or works."
    context.findings.ask(SettingQuestion(text, "date", proposal=date_in_names(context), or_roles=("date",)))
    return np.array("2000-01-01", dtype=DATE)  # so that the rest of the table can still be checked


def in_the_future(context: Context, uses: list[ColumnUse], dates: np.ndarray | pd.Series) -> np.ndarray:
    """For each row, whether it is dated after today. A month or a year that has begun is not, though its middle is."""
    today, days = date.today(), np.asarray(dates)
    late = days > np.datetime64(today)
    if not late.any():
        return np.asarray(late)
    middles = [today.replace(day=15), date(today.year, 7, 1), date(today.year + (today.month >= _APRIL), 1, 1)]
    begun = np.isin(days, np.array(middles, dtype=DATE))
    for column in (context.table.columns[use.header] for use in uses if use.role == "date"):
        begun &= ~column.matches(_EXACT_DAY)[column.codes]
    return np.asarray(late & ~begun)

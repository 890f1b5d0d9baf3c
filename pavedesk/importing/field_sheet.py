"""A field workbook that has come back. Only the cells that were left for the crew are read."""

import re
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from pavedesk.domain import field_workbook as form
from pavedesk.domain.dates import DATE
from pavedesk.importing.delivery import Delivery
from pavedesk.importing.parsing.cells import CellColumn, CellSheet
from pavedesk.importing.parsing.dates import dates_of
from pavedesk.importing.parsing.headers import Facet, unit_named
from pavedesk.importing.parsing.numbers import numbers_of
from pavedesk.importing.raw.sheet import Measured, RawSheet, column_use
from pavedesk.importing.recognition.columns import ColumnUse
from pavedesk.importing.recognition.questions import Question, SettingQuestion, as_answers
from pavedesk.importing.records.measures import Context
from pavedesk.importing.records.timing import given_date
from pavedesk.importing.roles import ATTRIBUTE, IGNORE
from pavedesk.runtime.errors import Refusal

_HEAD_ROWS = 30
_TEXTS = {form.INSPECTOR: "inspector", form.NOTE: "note", form.STREET: "street", form.ROUTE: "route"}


@dataclass(frozen=True, eq=False, kw_only=True)
class FieldSheet(RawSheet):
    """Its `columns` hold every row. Its delivery has `section_id`, `date`, the readings and the values of _TEXTS."""

    sample_date: str = ""

    settings = ("date", "date_order", "decimal")

    def measure(self, context: Context) -> Measured:
        columns, findings = context.table.columns, context.findings
        uses = [_use(context, header) for header in self.headers]
        readings = [use for use in uses if use.role in context.readings()]
        if findings.questions:
            return Measured(uses)
        rows = pd.DataFrame({"row": self.lines, "section_id": columns[form.SECTION].spread()})
        for header, name in _TEXTS.items():
            rows[name] = columns[header].spread() if header in columns else ""
        values = {use.role: self._values(context, use) for use in readings}
        read = np.any([np.isfinite(each) for each in values.values()], axis=0)
        typed = read | (rows["note"] != "").to_numpy()

        days, dated = self._days(context), columns[form.DATE].rows_with_value
        faults = {
            "it names no section": (form.SECTION, typed & (rows["section_id"] == "").to_numpy()),
            "a reading has no date": (form.DATE, read & ~dated & np.isnat(days)),
            "it is not a date": (form.DATE, typed & dated & ~(days >= np.datetime64(f"{form.EARLIEST_YEAR}"))),
            "the date is in the future": (form.DATE, typed & (days > np.datetime64(date.today()))),
        }
        for reason, (header, marked) in faults.items():
            findings.reject(header, marked, reason)
            typed = typed & ~marked
        for use in uses[self.headers.index(form.DATE) :]:
            if use.role == IGNORE and use.header not in _TEXTS and columns[use.header].has_value.any():
                findings.note(f"'{use.header}' is not one of the columns to fill in, and was not read.")
        rows = rows.assign(date=days, **values)[typed].reset_index(drop=True)
        rejected = next(iter(findings.take_rejections()), pd.DataFrame())
        return Measured(uses, Delivery(self.file, self.name, "surveys", rows, tuple(values), rejected=rejected))

    def _days(self, context: Context) -> np.ndarray:
        """Each row's date, or NaT. Where it has none, that which the engineer gave for all."""
        column, choices = context.table.columns[form.DATE], context.choices
        dates, sample = dates_of(column), dates_of(CellColumn.of([self.sample_date]))
        shown = [order for order in sample.orders if not np.isnat(sample.by_order[order][0])]
        order = choices.date_order or dates.evident_order() or (shown[0] if len(shown) == 1 else "")
        if not order:
            text = f"Nothing says whether the day or the month comes first in '{column.texts[dates.witness()]}'."
            context.findings.ask(SettingQuestion(text, "date_order", answers=as_answers(dates.orders)))
        days = dates.by_order[order or "dmy"][column.codes]
        if choices.date:
            days = np.where(column.rows_with_value, days, given_date(choices.date, choices.date_order))
        return np.asarray(days, dtype=DATE)

    def _values(self, context: Context, use: ColumnUse) -> np.ndarray:
        """Each row's reading in the stored unit. What cannot be one is rejected, and is NaN."""
        column, role = context.table.columns[use.header], context.roles[use.role]
        numbers = numbers_of(column)
        own = role.units.get(use.unit, 1.0)
        factor = [role.units.get(unit_named(text, role.units), np.nan) if text else own for text in numbers.units]
        mark = context.choices.decimal or context.table.decimal or ("," if self.separator == ";" else ".")
        values, (low, high) = numbers.under(mark) * factor, role.valid
        faults = {
            "it is not a number in that unit": np.isnan(values),
            "it is an impossible value": (values < low) | (values > high),
            "it may be a share or a percentage": (self.hides_percent and use.unit == "%") & (values > 0) & (values < 1),
        }
        for reason, marked in faults.items():
            context.findings.reject(use.header, (marked & column.has_value)[column.codes], reason)
            values = np.where(marked, np.nan, values)
        return np.asarray(values[column.codes])


def _use(context: Context, header: str) -> ColumnUse:
    if header in (form.SECTION, form.DATE):
        return ColumnUse(header, header, Facet(), "section" if header == form.SECTION else "date")
    if header in (form.INSPECTOR, form.NOTE):
        return ColumnUse(header, header, Facet(), ATTRIBUTE)
    if not header.startswith(form.NEW):
        return ColumnUse(header, header, Facet(), IGNORE)
    for name in context.readings():
        role = context.roles[name]
        if match := re.fullmatch(rf"{re.escape(form.NEW + role.label)}(?: \((.+)\))?", header):
            use = column_use(context, header, name, unit_named(match[1] or "", role.units))
            if role.units and not use.unit:
                context.findings.ask(Question(f"'{header}' has lost its unit. Put it back into the heading.", header))
            return use
    if context.table.columns[header].has_value.any():
        context.findings.ask(Question(f"'{header}' names no indicator of this project. Put its heading back.", header))
    return ColumnUse(header, header, Facet(), IGNORE)


def as_field_sheet(sheet: CellSheet) -> CellSheet:
    """A FieldSheet if it is one, and otherwise the sheet as it is."""
    if isinstance(sheet, RawSheet):
        return sheet
    head = sheet.rows(0, _HEAD_ROWS)
    top = next((number for number, row in enumerate(head) if form.SECTION in row), None)
    if top is None and not any(form.TITLE in row for row in head):
        return sheet
    headers = [" ".join(cell.split()) for cell in head[top or 0]]
    needed = [header for header in headers if header.startswith(form.NEW)] or [f"{form.NEW}…"]
    for header in (form.SECTION, form.DATE, *needed):
        if headers.count(header) != 1:
            raise Refusal(
                f"{sheet.file} is a field workbook, and needs one column headed '{header}'.", "Put its headings back."
            )
    assert top is not None
    filled = np.any([column.filled[column.codes] for column in sheet.columns], axis=0)
    ids = sheet.columns[headers.index(form.SECTION)]
    body = np.flatnonzero(filled & (ids.spread() != form.SECTION).to_numpy() & (np.arange(sheet.height) > top))
    if not len(body):
        raise Refusal(f"{sheet.file} is a field workbook with no rows.", "Check that it is the right file.")
    if sheet.widths is not None and len(long := body[sheet.widths[body] > sheet.widths[top]]):
        raise Refusal(
            f"{sheet.file}, row {long[0] + 1}: it has more cells than the header, so its values may have moved.",
            "Mend that row, or save the file from a spreadsheet.",
        )
    named = (header or f"Unnamed {number}" for number, header in enumerate(headers, 1))
    columns = {header: each.take(body) for header, each in zip(named, sheet.columns, strict=True)}
    samples = (row[row.index(form.SAMPLE_DATE) + 1 :] for row in head[:top] if form.SAMPLE_DATE in row)
    return FieldSheet(
        sheet.file,
        sheet.name,
        list(columns.values()),
        sheet.separator,
        hidden=sheet.hidden,
        hides_percent=sheet.hides_percent,
        notes=sheet.notes,
        headers=tuple(columns),
        lines=(body + 1).astype("int32"),
        sample_date=next((cell for row in samples for cell in row if cell), ""),
    )

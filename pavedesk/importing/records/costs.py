"""What works cost, however a spreadsheet writes money."""

import re

import numpy as np

from pavedesk.importing.parsing.headers import meaning, scale_of
from pavedesk.importing.parsing.numbers import numbers_of
from pavedesk.importing.recognition.columns import CHOSEN, ColumnUse, roles_of
from pavedesk.importing.records.measures import Context
from pavedesk.importing.roles import ATTRIBUTE

_CURRENCY = r"^[A-Z]{0,3} ?[$€£¥₹]|^[A-Z]{3} ?|[$€£¥₹]$|[A-Z]{3}$"
_MULTIPLES = {"": 1, "k": 1e3, "m": 1e6, "million": 1e6}


def as_cost(context: Context, uses: list[ColumnUse]) -> ColumnUse | None:
    """Where no column has the role: the attribute that is named like a cost, but whose currency signs made it text."""
    attributes = (use for use in uses if use.role == ATTRIBUTE and use.rank != CHOSEN)
    named = (use for use in attributes if meaning(use.stem, context.roles).role == "cost")
    return None if "cost" in {*roles_of(uses), *context.readings()} else next(named, None)


def costs(context: Context, use: ColumnUse) -> np.ndarray:
    """Each row's whole sum, or NaN. A unit price is no such sum."""
    if use.rank != CHOSEN and re.search(r"(?i)/|\b(per|unit)\b", use.header):
        return np.full(len(context.table.rows), np.nan)
    column, scale = context.table.columns[use.header], scale_of(use.header)
    numbers = numbers_of(column.reworded(column.texts.str.replace(_CURRENCY, "", regex=True).str.strip()))
    multiple = numbers.units.str.lower().map(_MULTIPLES).to_numpy(float)
    # Whole money has no third decimal, so 45,000 and 45.000 are both thousands. Millions may have one.
    whole = (multiple == 1) & (scale == 1) & ~column.matches(r"\d[eE][-+]?\d")
    values = np.where(whole, np.fmax(numbers.point, numbers.comma), numbers.under(context.table.decimal or "."))
    values = values * np.where(multiple == 1, scale, multiple)
    context.findings.reject(use.header, (np.isnan(values) & column.has_value)[column.codes], "not an amount")
    return np.asarray(values[column.codes])

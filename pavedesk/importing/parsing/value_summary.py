"""What a column's values are like, whatever its header says. Judged from a sample, so a long file costs no more."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from pavedesk.domain.units import CONVERSIONS
from pavedesk.importing.parsing.cells import CellColumn
from pavedesk.importing.parsing.dates import dates_of
from pavedesk.importing.parsing.headers import unit_named
from pavedesk.importing.parsing.numbers import numbers_of
from pavedesk.runtime.caching import cached_property

MOST = 0.8  # of a column's values; real files have slips

YES = r"(?i)^(y|yes|x|oui|ja|si|true|t)$"
NO = r"(?i)^(0+([.,]0+)?|n|no|non|nein|false|f)$"

_SAMPLE = 400
_SCALES = (5, 10, 100)
_STRAYS = 0.03  # the share of values that may lie off a scale
_YEAR = r"^(19|20)\d\d(\.0)?$"
_SPELLED_DATE = r"\d[-/. ]\d+[-/. ]\d|\d\d[-/]\d|\d[-/]\d\d|[A-Za-z]{2}.*\d\d$|\d年"


@dataclass(frozen=True, eq=False)
class ValueSummary:
    """Shares are of the cells that have a value. Each is worked out when it is first needed."""

    sample: CellColumn
    count: int  # of those cells, in the whole column

    @cached_property
    def _numbers(self) -> np.ndarray:
        """For each distinct text. "1st Ave" is none, though it opens with one."""
        numbers = numbers_of(self.sample)
        distances = [text for text in numbers.units.unique() if unit_named(text, CONVERSIONS["m"])]
        return np.where(numbers.units.isin(["", "%", *distances]), numbers.under("."), np.nan)

    @cached_property
    def _spelled_dates(self) -> np.ndarray:
        alike = self.sample.matches(_SPELLED_DATE)
        return np.asarray(alike & dates_of(self.sample).readable) if alike.any() else alike

    @property
    def numeric(self) -> float:
        return self.sample.share(~np.isnan(self._numbers))

    @property
    def whole(self) -> float:
        """The share of whole numbers."""
        return self.sample.share(self._numbers % 1 == 0)

    @property
    def zeros(self) -> float:
        return self.sample.share(self._numbers == 0)

    @property
    def worded(self) -> float:
        """The share of names, such as "Elm" and "1st Ave", but not "1.2 km" or a date."""
        return self.sample.share(self.sample.matches(r"\pL") & np.isnan(self._numbers) & ~self._spelled_dates)

    @property
    def years(self) -> float:
        return self.sample.share(self.sample.matches(_YEAR))

    @property
    def dates(self) -> float:
        """The share spelled as dates, which no number could be mistaken for."""
        return self.sample.share(self._spelled_dates)

    @property
    def datable(self) -> float:
        """The share of those, of years, and of numbers that may count days or milliseconds."""
        return self.sample.share(dates_of(self.sample).readable)

    @property
    def yes_no(self) -> float:
        return self.sample.share(self.sample.matches(f"{YES}|{NO}") | (np.abs(self._numbers) == 1))

    @property
    def median(self) -> float:
        """Of the numbers above zero."""
        values = self._numbers[self.sample.codes]
        return float(np.median(values[values > 0])) if (values > 0).any() else np.nan

    @cached_property
    def scale(self) -> int:
        """The first of 5, 10 and 100 that holds its numbers, or 0."""
        within = {top: self.sample.share((self._numbers >= 0) & (self._numbers <= top)) for top in _SCALES}
        return next((top for top, share in within.items() if share >= max(MOST, self.numeric - _STRAYS)), 0)

    @property
    def is_score(self) -> bool:
        """Whether it holds whole marks from 1 up to 5 or 10."""
        return self.scale in (5, 10) and self.whole >= self.numeric - _STRAYS and self.zeros <= _STRAYS


def summary_of(column: CellColumn) -> ValueSummary:
    """Made once for each column."""
    if "summary" not in column.parsed:
        rows = np.flatnonzero(column.rows_with_value)
        column.parsed["summary"] = ValueSummary(column.take(rows[:: 1 + len(rows) // _SAMPLE]), len(rows))
    return cast(ValueSummary, column.parsed["summary"])

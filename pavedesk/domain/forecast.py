"""The one forecast type: what a survey would read on 1 July of each year, if no more work is done."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
import pandas as pd

from pavedesk.domain.indicators import Indicator
from pavedesk.domain.network import Network
from pavedesk.domain.schema import CATEGORY, DATE, INTEGER, NUMBER, TEXT, Schema, conform
from pavedesk.domain.treated import TreatedModel
from pavedesk.runtime.caching import cached_property
from pavedesk.runtime.errors import Refusal

# Symmetric about the median, so that mirroring an indicator reverses them.
LEVELS = (0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99)
P10, P50, P90 = (LEVELS.index(level) for level in (0.1, 0.5, 0.9))
# For a mean. Each quantile stands for the outcomes that are nearest to it, and the 80% band's edges for all beyond them
# too: ten years ahead, the 99% level of roughness can be one that no open road has, and would make a fifth of the mean.
_STEPS = np.convolve(LEVELS, [0.5, 0.5], "valid")
LEVEL_WEIGHTS = np.diff([0, *np.select([_STEPS < 0.1, _STEPS > 0.9], [0, 1], _STEPS), 1]).astype("float32")
# How far each level lies from the median, against the 80% band's edge. Survey errors have long tails.
USUAL_SHAPE = (2.7, 1.42, 1.0, 0.44, 0.0, 0.44, 1.0, 1.42, 2.7)

# Years after the project's latest survey that every forecast holds. Years between them are interpolated.
YEARS_AHEAD = (0, 1, 2, 3, 4, 5, 7, 10, 15, 20, 30)

# A section's last survey is old when the project's latest is at least this many years newer.
OLD_SURVEY_YEARS = 4

# The `unusual` of a section whose forecast does not start from the whole of its last reading.
DOUBTED = "Last reading far worse than its history and its neighbours suggest: check it on site"

# Where each section's forecast starts. One row per section that has a reading, sorted by section.
STARTS = Schema(
    section=INTEGER,
    section_id=TEXT,
    last_date=DATE,
    last_value=NUMBER,
    restored_on=DATE,  # the latest works after `last_date` that restore the indicator
    unusual=CATEGORY,  # how the section lies outside what the model has seen, in a few words
)

_LOG_ODDS = np.log(np.divide(LEVELS, np.subtract(1, LEVELS))).astype("float32")


def chance_above(quantiles: np.ndarray, limit: np.ndarray | float) -> np.ndarray:
    """The chance of a value strictly above `limit`, from quantiles[level, case].

    Log odds are linear between neighbouring quantiles, and go on with the outermost slope beyond them.
    """
    limit = np.asarray(limit, dtype=quantiles.dtype)
    passed = (quantiles <= limit).sum(axis=0, dtype="int8")
    upper = passed.clip(1, len(LEVELS) - 1)
    cases = np.arange(quantiles.shape[1])
    low, high = quantiles[upper - 1, cases], quantiles[upper, cases]
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        along = np.where(high > low, (limit - low) / (high - low), np.where(passed == 0, -np.inf, np.inf))
        chance = 1 / (1 + np.exp(_LOG_ODDS[upper - 1] + along * np.diff(_LOG_ODDS)[upper - 1]))
    return np.where(np.isnan(limit), np.nan, chance)


def chance_worse(quantiles: np.ndarray, limit: np.ndarray | float, indicator: Indicator) -> np.ndarray:
    """The chance of a reading worse than `limit`; NaN where there is no limit."""
    if indicator.higher_is_worse:
        return np.where(np.greater_equal(limit, indicator.maximum), 0, chance_above(quantiles, limit))
    return np.where(np.less_equal(limit, indicator.minimum), 0, chance_above(-quantiles[::-1], np.negative(limit)))


def on_step(values: np.ndarray, step: float) -> np.ndarray:
    """Whether each value is a whole multiple of `step`."""
    return np.asarray(np.abs(values / step - np.rint(values / step)) < 1e-3)


def steps_at(last: np.ndarray, step: float) -> np.ndarray:
    """Each section's step: 0 where its last reading shows that it is read more finely."""
    return np.asarray(step * on_step(last, step) if step else np.zeros(len(last)))


def rounded(values: np.ndarray, step: np.ndarray) -> np.ndarray:
    """To the nearest value that a survey can read."""
    return np.where(step > 0, np.rint(values / np.where(step > 0, step, 1)) * step, values).astype(values.dtype)


def as_read(quantiles: np.ndarray, step: np.ndarray) -> np.ndarray:
    """With the median rounded. The band's edges are not, since it would then hold more than its 8 in 10."""
    median = rounded(quantiles[P50], step)
    return np.vstack([np.minimum(quantiles[:P50], median), median, np.maximum(quantiles[P50 + 1 :], median)])


def turning_point(limit: np.ndarray | float, step: np.ndarray, sign: int) -> np.ndarray:
    """From where a value reads as above `limit`, or below it. In whole millimetres, above 10 begins at 10.5."""
    whole = np.floor(sign * np.asarray(limit) / np.where(step > 0, step, 1) + 1e-6)
    return np.where(step > 0, sign * (whole + 0.5) * step, limit)


@dataclass(frozen=True, eq=False)
class Forecast:
    indicator: Indicator
    starts: Annotated[pd.DataFrame, STARTS]
    years: tuple[int, ...]  # rising, from the year of the project's latest survey
    grid: np.ndarray  # float32 [year, level, row of starts], rising along levels, within the indicator's range
    step: float = 0.0  # between the values that surveys can read, where that is coarse. The grid is not rounded to it
    treated: TreatedModel | None = None  # what works would do to these roads

    def __post_init__(self) -> None:
        object.__setattr__(self, "starts", conform(self.starts, STARTS))

    @property
    def sections(self) -> np.ndarray:
        """Each row's position in the network."""
        return np.asarray(self.starts["section"])

    @property
    def as_of(self) -> str:
        """The ISO date of the latest reading that it has seen."""
        return f"{self.starts['last_date'].max():%Y-%m-%d}"

    @cached_property
    def unusual(self) -> np.ndarray:
        """Whether each row lies outside what the model has seen."""
        return np.asarray(self.starts["unusual"].notna() & (self.starts["unusual"] != ""))

    @cached_property
    def doubted(self) -> np.ndarray:
        return np.asarray(self.starts["unusual"] == DOUBTED)

    @cached_property
    def old_survey(self) -> np.ndarray:
        return np.asarray(self.starts["last_date"].dt.year <= self.years[0] - OLD_SURVEY_YEARS)

    @cached_property
    def steps(self) -> np.ndarray:
        """Each row's step between the values that a survey can read; 0 where it is read finely."""
        return steps_at(self.starts["last_value"].to_numpy(), self.step)

    def check_years(self, years: range) -> None:
        if years[0] < self.years[0] or years[-1] > self.years[-1]:
            raise Refusal(
                f"The forecast's limit is from the latest survey, in {self.years[0]}, to {self.years[-1]}.",
                "Ask for years within it.",
            )

    def quantiles(self, year: int, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """[level, row] for 1 July of `year`, as they are shown."""
        exact, known = self.unrounded(year, rows), self.indicator
        return as_read(exact, self.steps[rows]).clip(known.minimum, known.maximum) if self.step else exact

    def unrounded(self, year: int, rows: np.ndarray | slice = slice(None), levels: slice = slice(None)) -> np.ndarray:
        """[level, row] for 1 July of `year`, before any rounding to `steps`."""
        self.check_years(range(year, year + 1))
        after = int(np.searchsorted(self.years, year))
        late: np.ndarray = self.grid[after, levels][:, rows]
        if self.years[after] == year:
            return late
        early = self.grid[after - 1, levels][:, rows].astype("float64")
        weight = (year - self.years[after - 1]) / (self.years[after] - self.years[after - 1])
        # Interpolating in double precision keeps equal neighbours equal and ordered ones ordered.
        return np.asarray(early + (late - early) * weight, dtype="float32")

    def chance_worse(self, year: int, limit: np.ndarray | float, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return chance_worse(self.unrounded(year, rows), self.past(limit, rows), self.indicator)

    def past(self, limit: np.ndarray | float, rows: np.ndarray | slice = slice(None)) -> np.ndarray | float:
        """Beyond this, an unrounded value reads as worse than `limit`."""
        return turning_point(limit, self.steps[rows], self.indicator.sign) if self.step else limit

    def within(self, threshold: np.ndarray) -> np.ndarray:
        """Short of this, an unrounded value reads as better than `threshold`."""
        return turning_point(threshold, self.steps, -self.indicator.sign)

    def chance_better(self, year: int, threshold: np.ndarray) -> np.ndarray:
        return np.asarray(1 - chance_worse(self.unrounded(year), self.within(threshold), self.indicator))

    def may_reach(self, year: int, limit: np.ndarray, chance: float) -> np.ndarray:
        """False for rows whose chance of passing `limit` is surely below `chance`. It reads one quantile only."""
        if chance < LEVELS[1]:
            return np.ones(len(self.starts), dtype=bool)
        from_worst = int(np.searchsorted(LEVELS, chance)) - 1
        level = len(LEVELS) - 1 - from_worst if self.indicator.higher_is_worse else from_worst
        value = self.unrounded(year, levels=slice(level, level + 1))[0]
        return np.asarray(self.indicator.sign * (value - np.float32(self.past(limit))) >= 0)

    def row_of(self, section: int) -> int | None:
        """None where the section has no forecast."""
        row = int(np.searchsorted(self.sections, section))
        return row if row < len(self.starts) and self.sections[row] == section else None

    def on(self, network: Network) -> "Forecast":
        """The same forecast for a network that has changed since, without the sections that are gone."""
        positions = network.positions(self.starts["section_id"])
        rows = np.argsort(positions, kind="stable")[np.count_nonzero(positions < 0) :]
        starts = self.starts.assign(section=positions).iloc[rows]
        unmoved = np.array_equal(rows, np.arange(len(positions)))
        return replace(self, starts=starts, grid=self.grid if unmoved else self.grid[:, :, rows])

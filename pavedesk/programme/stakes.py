"""How much of the plan's money a new reading of each section could move.

Each year's money keeps the price that it has in today's plan, so every stretch can choose its works by itself. It does
so again as if its next reading lay at each of a few quantiles of its forecast. A reading may also show works
that nobody recorded, and so call off those that are planned.
"""

from dataclasses import dataclass, fields, replace

import numpy as np
import pandas as pd

from pavedesk.domain.forecast import LEVELS, P50, Forecast
from pavedesk.domain.network import Network
from pavedesk.forecasting.features.scale import from_working, to_working
from pavedesk.programme.planner import Planner
from pavedesk.programme.problem.problem import Problem
from pavedesk.programme.problem.stretches import Stretches
from pavedesk.programme.solver.paths import NOTHING
from pavedesk.runtime.progress import SILENT, Progress, share

YEARS_AT_STAKE = 2  # later works will see another survey first

# Each quantile stands for the readings nearest to it. The other quarter lie near the median, and change nothing.
_READINGS = {0.05: 0.15, 0.25: 0.225, 0.75: 0.225, 0.95: 0.15}
_LASTING = 0.9  # of a reading's surprise; the rest is taken for survey noise
_CLASSES = 10  # of condition, each with its own rate of unrecorded works
_YEARS_WITHOUT = 50  # added to each class's years of surveys, so that a few roads prove no high rate


@dataclass(frozen=True, eq=False)
class Stakes:
    """The arrays have an entry for each section."""

    years: range
    money: np.ndarray  # that is expected to enter or leave those years; NaN where a section has no forecast
    chance: np.ndarray  # that any does
    planned: np.ndarray  # whether it has works in those years as things stand


@dataclass(frozen=True, eq=False, kw_only=True)
class _AfterReading(Problem):
    """With other forecasts, but the same stretches, so that their choices can be compared."""

    before: Problem

    @property
    def stretches(self) -> Stretches:
        return self.before.stretches


def stakes_in(problem: Problem, progress: Progress = SILENT) -> Stakes:
    """For a survey in the year before the programme's first, or else in the year after the latest one."""
    steps, budgets = len(_READINGS) + 2, problem.settings.yearly_budgets
    planner = Planner.of(problem, share(progress, 0, steps))
    prices = planner.prices(budgets, share(progress, 1, steps))
    now, year = _spending(planner, prices, budgets), max(problem.network.latest_year + 1, problem.years[0] - 1)
    del planner  # its strategies take more memory than all else
    money, chance = np.zeros((2, len(now)))
    same = _AfterReading(**{each.name: getattr(problem, each.name) for each in fields(problem)}, before=problem)
    for step, (level, weight) in enumerate(_READINGS.items(), 2):
        rated = [replace(each, forecast=_after_reading(each.forecast, year, level)) for each in problem.rated]
        then = _spending(Planner.of(replace(same, rated=rated), share(progress, step, steps)), prices, budgets)
        moved = np.abs(then - now).sum(axis=1)
        money, chance = money + weight * moved, chance + weight * (moved > 0)
    whole, planned = problem.whole, now.sum(axis=1)
    repaved = chance_of_unrecorded_works(whole.network, whole.rated[0].forecast, year)
    money, chance = money + repaved * (planned - money), chance + repaved * ((planned > 0) - chance)
    unknown = np.where(whole.survey_year > 0, 0, np.nan)
    return Stakes(problem.years[:YEARS_AT_STAKE], money + unknown, chance + unknown, planned > 0)


def chance_of_unrecorded_works(network: Network, forecast: Forecast, year: int) -> np.ndarray:
    """For each section, between its last reading and `year`, at the rate at which surveys found them on like roads."""
    readings, works = network.readings_of(forecast.indicator.name), network.effective_works
    seen = works.loc[works["source"] == "inferred", ["section", "seen"]]
    following = readings[["section"]].assign(seen=readings.groupby("section")["date"].shift(-1))
    found = pd.MultiIndex.from_frame(following).isin(pd.MultiIndex.from_frame(seen.dropna()))
    years = ((following["seen"] - readings["date"]).dt.days / 365.25).fillna(0)
    edges = np.quantile(readings["value"], np.arange(1, _CLASSES) / _CLASSES)
    own = np.digitize(readings["value"], edges)
    rate = np.bincount(own, found, _CLASSES) / (np.bincount(own, years, _CLASSES) + _YEARS_WITHOUT)
    starts, chance = forecast.starts, np.zeros(len(network.sections))
    expected = rate[np.digitize(starts["last_value"], edges)] * (year - starts["last_date"].dt.year)
    chance[forecast.sections] = 1 - np.exp(-expected)
    return chance


def _after_reading(forecast: Forecast, year: int, level: float) -> Forecast:
    """Every year's spread, moved by as much as a reading at that quantile of `year` lies from its median."""
    indicator = forecast.indicator
    then = to_working(indicator, forecast.unrounded(min(year, forecast.years[-1])))
    moved = to_working(indicator, forecast.grid) + _LASTING * (then[LEVELS.index(level)] - then[P50])
    return replace(forecast, grid=from_working(indicator, moved).astype("float32"))


def _spending(planner: Planner, prices: np.ndarray, budgets: np.ndarray) -> np.ndarray:
    """[section, year at stake], besides pinned and committed works, which no reading moves."""
    problem, pool = planner.problem, planner.pool
    chosen = planner.listed(planner.best_at(prices, budgets))
    slot, stretch = np.nonzero(pool.option[:, chosen] != NOTHING)
    sections, line = problem.stretches.members(stretch)
    year, option = (each[slot, chosen[stretch]][line].astype("int64") for each in (pool.year, pool.option))
    return yearly_spending(problem, sections, year, problem.cost(sections, option, year))


def yearly_spending(problem: Problem, sections: np.ndarray, year: np.ndarray, cost: np.ndarray) -> np.ndarray:
    """[section of the network, year at stake] from works by year counted from 0. A section's phases are added up."""
    spending = np.zeros((len(problem.whole.network.sections), len(problem.years)))
    np.add.at(spending, (problem.divided[1].section[sections] if problem.divided else sections, year), cost)
    return spending[:, :YEARS_AT_STAKE]

"""The network's condition year by year under any works, and what it costs the road's users."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Annotated

import numpy as np
import pandas as pd

from pavedesk.condition.classes import overall
from pavedesk.domain.forecast import LEVEL_WEIGHTS, chance_above
from pavedesk.forecasting.features.scale import from_working, to_working
from pavedesk.forecasting.treated.paths import ROWS_AT_ONCE, treated
from pavedesk.programme.inputs.catalogue import PCI
from pavedesk.programme.measures.bands import ENDS, band, errors_of_chance, errors_of_value, weighted
from pavedesk.programme.measures.condition import SectionWorks, timed_works
from pavedesk.programme.measures.score import POINTS
from pavedesk.programme.pavements.road_users import ROUGHNESS
from pavedesk.programme.problem.problem import Problem
from pavedesk.programme.results import CONDITION
from pavedesk.runtime.parallel import run_parallel
from pavedesk.runtime.progress import SILENT, Progress

_TOTALS = ("backlog", "user_cost", "user_co2_t")


def condition_in(
    problem: Problem,
    works: SectionWorks,
    years: Sequence[int],
    progress: Progress = SILENT,
    groups: np.ndarray | None = None,
    *,
    bands: bool = False,
) -> Annotated[pd.DataFrame, CONDITION]:
    """By year, or with a code for each section in `groups` by code and year, after works given by calendar year.

    `score`, the `good`, `fair` and `poor` shares and each `mean_<indicator>` are by area. `backlog` is the expected
    cost of repairing every section that has an indicator past its limit. `user_cost` and `user_co2_t` are a year's
    above those of smooth roads, for the sections whose roughness and traffic are known; NaN where there are none.
    `bands` adds `…_p10` and `…_p90` for the poor share and each mean.
    """
    area = problem.roads.lane_km
    codes = np.zeros(len(area), dtype="int64") if groups is None else groups
    count = codes.max() + 1

    def summed(part: slice, step: Progress) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
        """The sums for the figures and for their errors, each as [term, group, year]."""
        step.report(0, "Adding up the network")

        def by_group(yearly: Iterable[Iterable[np.ndarray]]) -> np.ndarray:
            return np.stack([[np.bincount(codes[part], each, count) for each in terms] for terms in yearly], axis=-1)

        figures, spreads = _by_section(problem, works, years, part, bands=bands)
        weights = {name: 1.0 if name in _TOTALS else area[part] for name in figures}
        return (
            {name: by_group(_terms(each, weights[name]) for each in yearly) for name, yearly in figures.items()},
            {name: by_group(weighted(each, area[part]) for each in yearly) for name, yearly in spreads.items()},
        )

    parts = [partial(summed, slice(start, start + ROWS_AT_ONCE)) for start in range(0, len(area), ROWS_AT_ONCE)]
    sums, errors = (
        {name: np.sum([each[name] for each in found], axis=0) for name in found[0]}
        for found in zip(*run_parallel(parts, progress), strict=True)
    )
    table = pd.DataFrame(
        {
            name: (total / np.where(weight > 0, 1 if name in _TOTALS else weight, np.nan)).ravel()
            for name, (total, weight) in sums.items()
        },
        index=pd.MultiIndex.from_product([range(count), years], names=["group", "year"]),
    )
    table.insert(2, "fair", (1 - table["good"] - table["poor"]).clip(0))
    ranges = {f"mean_{each.name}": (each.minimum, each.maximum) for each in problem.indicators}
    for name, total in errors.items():
        ends = band(table[name].to_numpy(), total.reshape(len(total), -1), *ranges.get(name, (0, 1)))
        table[[f"{name}_{end}" for end in ENDS]] = ends.T
    return table.droplevel("group") if groups is None else table


def _terms(figures: np.ndarray, weight: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
    """What each section adds to a weighted sum, and to the sum of the weights."""
    weights = (known := np.isfinite(figures)) * weight
    return np.where(known, figures, 0) * weights, weights


def _by_section(
    problem: Problem, works: SectionWorks, years: Sequence[int], part: slice, *, bands: bool
) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """Each figure as [year, section], and with `bands` some figures' errors by year. NaN where a section lacks it."""
    cost, rated = problem.repair_cost[part], problem.rated
    users = problem.users[part]
    own = works[works["section"].between(part.start, part.stop - 1)]
    scores, goods, poors, means = np.full((4, len(rated), len(years), len(cost)), np.nan, dtype="float32")
    heavier = np.zeros((len(years), len(cost)))
    user_cost, user_co2 = np.full((2, len(years), len(cost)), np.nan)
    names = [f"mean_{each.name}" for each in problem.indicators]
    errors = {name: np.full((len(years), 3, len(cost)), np.nan, dtype="float32") for name in names if bands}
    for place, each in enumerate(rated):
        rows, indicator = (
            slice(*np.searchsorted(each.forecast.sections, (part.start, part.stop))),
            each.forecast.indicator,
        )
        at, scale, (good, limit) = each.forecast.sections[rows] - part.start, each.scale[rows], each.read_edges[:, rows]
        for number, z in enumerate(
            treated(each.forecast, each.response.courses, timed_works(each.forecast, own), rows, years)
        ):
            values, cell = from_working(indicator, z), (place, number, at)
            scores[cell], means[cell] = scale.expected(z[POINTS]), LEVEL_WEIGHTS @ values
            goods[cell], poors[cell] = 1 - chance_above(z, good), chance_above(z, limit)
            if bands:
                errors[names[place]][number][:, at] = errors_of_value(values, each.shared_error)
            for level, added in problem.repair_steps.items() if indicator.name == PCI else ():
                heavier[number, at] += added[part][at] * chance_above(
                    z, np.maximum(to_working(indicator, level), limit)
                )
            if indicator.name == ROUGHNESS:
                user_cost[number, at] = LEVEL_WEIGHTS @ users[at].cost(values)
                user_co2[number, at] = LEVEL_WEIGHTS @ users[at].carbon(values)
    counts = np.isfinite(scores).sum(axis=0)
    good, poor = (each.reshape(counts.shape) for each in overall(*(a.reshape(len(rated), -1) for a in (goods, poors))))
    if bands:
        errors["poor"] = errors_of_chance(poor, max(each.shared_error for each in rated)).swapaxes(0, 1)
    figures = {
        "score": np.nansum(scores, axis=0) / np.where(counts > 0, counts, np.nan),
        "good": good,
        "poor": poor,
        "backlog": (1 - np.nanprod(1 - poors, axis=0)) * cost + heavier,
        **dict(zip(names, means, strict=True)),
        "user_cost": user_cost,
        "user_co2_t": user_co2,
    }
    return figures, errors

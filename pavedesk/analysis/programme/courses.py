"""What would become of some stretches under each treatment in each year: the one model that scores every plan.

A "work" is a treatment in a year, coded as year × the number of treatments + option. A "path" is a row of works,
padded with NOTHING.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from pavedesk.analysis.programme.condition import Rated, untreated
from pavedesk.analysis.programme.problem import Problem
from pavedesk.analysis.programme.score import AS_NEW, MEDIAN_POINT, POINTS, Scale
from pavedesk.features.scale import to_working

NOTHING = -1  # the last entry along an axis of works is doing nothing

# The residual value is the gain in the twelve years after the last. Four of them each stand for three.
RESIDUAL_YEARS = 12
_RESIDUAL_STEP = 3
_CELLS_AT_ONCE = 4_000_000


@dataclass(frozen=True, eq=False)
class Courses:
    """The first axis is the stretch. Years run one past the programme's last, so that any work can be delayed."""

    problem: Problem
    stretches: np.ndarray
    scale: Scale  # [stretch, indicator]
    gain: np.ndarray  # [stretch, work, indicator and year]: discounted and weighted, so that it sums to benefit
    median: np.ndarray  # [stretch, work, year, indicator] on the working scale; NaN where not rated
    cost: np.ndarray  # [stretch, work]
    allowed: np.ndarray  # [stretch, year, option]: by pavement type, past works and the engineer's choices
    pinned: np.ndarray  # [stretch, slot]: the path of pinned and committed works

    @property
    def options(self) -> int:
        return len(self.problem.catalogue.treatments)

    def benefit(self, rows: np.ndarray, paths: np.ndarray) -> np.ndarray:
        """Where works overlap, the one that leaves an indicator best counts."""
        gain = self.gain[rows, paths[:, 0]]
        for slot in range(1, paths.shape[1]):
            more = np.flatnonzero(paths[:, slot] != NOTHING)
            gain[more] = np.maximum(gain[more], self.gain[rows[more], paths[more, slot]])
        return np.asarray(gain.sum(axis=1, dtype="float64"))

    def condition(self, rows: np.ndarray, paths: np.ndarray, year: np.ndarray | int) -> np.ndarray:
        """[row, indicator]: the median forecast that works of `year` would find."""
        z = self.median[rows, NOTHING, year]
        for works in paths.T:
            z = np.minimum(z, self.median[rows, np.where(works // self.options < year, works, NOTHING), year])
        return np.asarray(z)

    def scores(self, rows: np.ndarray, z: np.ndarray) -> np.ndarray:
        return np.nan_to_num(self.scale[rows].score(z), nan=AS_NEW)

    def triggered(self, rows: np.ndarray, z: np.ndarray) -> np.ndarray:
        """[row, option]. A treatment must improve one of the stretch's indicators; triggers on others are waived."""
        treatments = self.problem.catalogue.treatments
        low, high = np.array([treatment.scores for treatment in treatments]).T
        worst = self.scores(rows, z).min(axis=1, keepdims=True)
        improves = np.array([[effect.share > 0 for effect in each.response.effects] for each in self.problem.rated])
        met = (worst >= low) & (worst <= high) & (np.isfinite(z) @ improves)
        for place, each in enumerate(self.problem.rated):
            indicator = each.forecast.indicator
            for option, treatment in enumerate(treatments):
                if indicator.name in treatment.triggers:
                    best, last = np.sort(to_working(indicator, np.array(treatment.triggers[indicator.name], "float32")))
                    met[:, option] &= ~((z[:, place] < best) | (z[:, place] > last))
        return np.asarray(met)

    def open_to(self, rows: np.ndarray, paths: np.ndarray, year: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
        """[row, option]: what may follow the path's earlier works in `year`; and the condition that it would find."""
        z = self.condition(rows, paths, year)
        possible = self.allowed[rows, year] & self.triggered(rows, z)
        waits = self.problem.catalogue.waits
        for works in paths.T:
            done, option = np.divmod(works, self.options)
            possible &= ((works == NOTHING) | (done >= year))[:, None] | ((year - done)[:, None] >= waits[option])
        return possible, z


def courses_of(problem: Problem) -> Iterator[tuple[float, Courses]]:
    """All stretches, a batch at a time, each with the share that came before it."""
    count, span = len(problem.stretches), len(problem.years)
    cells = len(problem.catalogue.treatments) * (span + 1) * len(problem.rated) * (span + 4)
    size = int(np.clip(_CELLS_AT_ONCE // cells, 64, 2048))
    for start in range(0, count, size):
        yield start / count, _courses(problem, np.arange(start, min(start + size, count)))


def _courses(problem: Problem, stretches: np.ndarray) -> Courses:
    span, options, count = len(problem.years), len(problem.catalogue.treatments), len(stretches)
    sections, owner = problem.stretches.members(stretches)
    starts = np.flatnonzero(np.diff(owner, prepend=-1))
    after = np.arange(span, span + RESIDUAL_YEARS).reshape(-1, _RESIDUAL_STEP)
    counted = [*range(span), *after[:, _RESIDUAL_STEP // 2].tolist()]
    worth = np.append(
        problem.settings.present_worth(np.arange(span)), problem.settings.present_worth(after).sum(axis=1)
    )

    works, indicators = (span + 1) * options + 1, len(problem.rated)
    gain = np.zeros((works, indicators, len(counted), count), dtype="float32")
    median = np.empty((works, span + 1, indicators, count), dtype="float32")
    scales = [
        _follow(problem, each, sections, starts, counted, gain[:, place], median[:, :, place])
        for place, each in enumerate(problem.rated)
    ]
    scale = Scale(*(np.stack([getattr(s, edge) for s in scales], axis=1) for edge in ("new", "good", "limit")))
    # A stretch's score is the mean of those of its indicators.
    weight = np.add.reduceat(problem.weights[sections], starts) / np.isfinite(scale.limit).sum(axis=1).clip(1)
    gain *= (worth[:, None] * weight).astype("float32")

    cost = np.zeros((count, works))
    for work in range(works - 1):
        cost[:, work] = np.add.reduceat(problem.cost(sections, work % options, work // options), starts)
    allowed, pinned = _allowed(problem, sections, starts)
    gain = np.ascontiguousarray(gain.reshape(works, -1, count).transpose(2, 0, 1))
    return Courses(problem, stretches, scale, gain, median.transpose(3, 0, 1, 2), cost, allowed, pinned)


def _follow(
    problem: Problem,
    rated: Rated,
    sections: np.ndarray,
    starts: np.ndarray,
    counted: list[int],
    gain: np.ndarray,
    median: np.ndarray,
) -> Scale:
    """Write one indicator's gain in score [work, counted year, stretch] and its median [work, year, stretch]."""
    forecast, response, span = rated.forecast, rated.response, len(problem.years)
    rows = np.searchsorted(forecast.sections, sections).clip(max=len(forecast.starts) - 1)
    known = (forecast.sections[rows] == sections) & np.isfinite(rated.edges[1, rows])
    length = np.where(known, problem.roads.length_m[sections], 0)

    def mean(values: np.ndarray) -> np.ndarray:
        with np.errstate(invalid="ignore"):
            sums = np.add.reduceat(np.where(known, values, 0) * length, starts, axis=-1)
            return np.asarray(sums / np.add.reduceat(length, starts), dtype="float32")

    @cache
    def left_alone(year: int) -> np.ndarray:
        return mean(untreated(forecast, rows, problem.years[0] + year)[POINTS])

    scale = Scale.of(response.new, *mean(rated.edges[:, rows]))
    scores = {year: scale.expected(left_alone(year)) for year in counted}
    median[:] = [left_alone(year)[MEDIAN_POINT] for year in range(span + 1)]
    for work in range(len(gain) - 1):
        done, option = divmod(work, len(response.effects))
        if not (effect := response.effects[option]).share:
            continue
        for year in sorted(year for year in {*counted, span} if year >= done):
            z = effect.course(left_alone, response.new, done, year)
            if year <= span:
                median[work, year] = z[MEDIAN_POINT]
            if year in scores:
                gain[work, counted.index(year)] = np.fmax(scale.expected(z) - scores[year], 0)
    return scale


def _allowed(problem: Problem, sections: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    first, waits, span = sections[starts], problem.catalogue.waits, len(problem.years)
    year = np.arange(span + 1)[None, :, None]
    earliest = np.maximum.reduceat(problem.roads.earliest[sections], starts) - problem.years[0]
    opens = [np.inf if choice.year is None else choice.year - problem.years[0] for choice in problem.choices]
    held = np.array([*opens, 0])[problem.ruling[first]]
    allowed = problem.roads.suits[first][:, None] & (year >= np.maximum(earliest, held[:, None])[:, None])

    # A stretch never mixes choices, so its first section speaks for it.
    ordered = problem.ordered[problem.ordered["section"].isin(first)]
    order = np.argsort(first)
    row = order[np.searchsorted(first, ordered["section"], sorter=order)]
    done, option = ordered["year"].to_numpy(), ordered["option"].to_numpy()
    since = year - done[:, None, None]
    np.logical_and.at(allowed, row, (since >= waits[option][:, None]) | (-since >= waits.T[option][:, None]))
    inside = (done >= 0) & (done < span)
    slot = ordered[inside].groupby("section").cumcount().to_numpy()
    pinned = np.full((len(first), slot.max(initial=-1) + 1), NOTHING, dtype="int16")
    pinned[row[inside], slot] = (done * len(waits) + option)[inside]
    return allowed, pinned

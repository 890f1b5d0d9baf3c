"""What would become of some stretches under any works: the one model that scores every plan.

A "work" is a treatment in a year, coded as year × the number of treatments + option. A "path" is a row of works,
padded with NOTHING. A "curve" is [indicator, year, point of the spread, road] on the working scale, NaN where the
road lacks the indicator; its years run on through those of the residual value.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import TypeVar

import numpy as np

from pavedesk.forecasting.treated.paths import untreated
from pavedesk.programme.measures.condition import Rated
from pavedesk.programme.measures.score import AS_NEW, MEDIAN_POINT, POINTS, Scale
from pavedesk.programme.measures.trigger import own_range_in, pci_range_in
from pavedesk.programme.problem.benefit import Loss
from pavedesk.programme.problem.problem import Problem
from pavedesk.programme.problem.standards import STOP_GAP_YEARS, stop_gap_in
from pavedesk.runtime.caching import cached_property
from pavedesk.runtime.parallel import run_parallel
from pavedesk.runtime.progress import Progress

T = TypeVar("T")

NOTHING = -1

# The residual value is the gain in the twelve years after the horizon. Four of them each stand for three.
RESIDUAL_YEARS = 12
_RESIDUAL_STEP = 3
# Later programmes will treat what this one leaves. So past its horizon, or its tenth year, each counts for less.
FULL_YEARS, TAKEN_OVER = 10, 0.3
_CELLS_AT_ONCE = 40_000_000


@dataclass(frozen=True, eq=False)
class ConditionPaths:
    """A "row" is a place in `stretches`. Works run a year past the horizon, so that any can be delayed."""

    problem: Problem
    stretches: np.ndarray
    alone: np.ndarray  # the curve with no works
    scale: Scale  # [row, indicator]
    loss: Loss
    lane_km: np.ndarray
    levels: np.ndarray  # [standard, row] on the working scale; infinite where the standard is for other roads
    cost: np.ndarray  # [row, work]; NOTHING costs 0
    allowed: np.ndarray  # [row, year, option]: by pavement type, strength, size, past works and the engineer's choices
    pinned: np.ndarray  # [row, slot]: the path of pinned and committed works

    @property
    def options(self) -> int:
        return len(self.problem.catalogue.treatments)

    def treat(self, curve: np.ndarray, work: int, since: int = 0) -> np.ndarray:
        """Change `curve`, which begins in the year `since`, for a work that comes after all that it already holds."""
        for z, each in zip(curve, self.problem.rated, strict=True):
            each.response.effects[work % self.options].course.apply(z[work // self.options - since :], POINTS)
        return curve

    def after(self, curve: np.ndarray, paths: np.ndarray) -> np.ndarray:
        """A copy of `curve` in which each road has had its path."""
        curve = curve.copy()
        for work in np.unique(paths[paths != NOTHING]).tolist():
            roads = np.flatnonzero((paths == work).any(axis=1))
            curve[..., roads] = self.treat(curve.take(roads, axis=-1), work)
        return curve

    def gains(self, rows: np.ndarray, curve: np.ndarray, since: int = 0) -> np.ndarray:
        """[indicator, counted year, road]: the benefit of a curve that begins in that year of the horizon."""
        years, worth = (each[since:] for each in self._counted)
        avoided = self._loss_alone[:, since:].take(rows, axis=-1)
        avoided -= self.loss.yearly(rows, curve.take(years - since, axis=1))
        return np.asarray(worth[:, None] * np.maximum(avoided, 0, out=avoided))

    def failing(self, rows: np.ndarray, medians: np.ndarray, paths: np.ndarray) -> np.ndarray:
        """[road, figure]: for each standard the years in which it is failed, then for each those under a stop-gap.

        `medians` is [indicator, year, road].
        """
        minimums, span = self.problem.minimums, len(self.problem.years)
        counts = np.zeros((2, len(minimums), len(rows)), dtype="int8")
        year = np.arange(span)[:, None]
        for number, minimum in enumerate(minimums):
            past = medians[minimum.place, :span] > self.levels[number, rows]
            failed = year - np.maximum.accumulate(np.where(past, -1, year)) > minimum.standard.years
            works = np.hstack([paths, self.pinned[rows]])
            since = year[:, None] - np.where(self._stop_gap[works % self.options], works, NOTHING).T // self.options
            patched = ((since >= 0) & (since < STOP_GAP_YEARS) & (since <= year[:, None])).any(axis=1)
            counts[:, number] = failed.sum(axis=0), (failed & patched).sum(axis=0)
        return counts.reshape(2 * len(minimums), len(rows)).T

    @cached_property
    def _stop_gap(self) -> np.ndarray:
        return stop_gap_in(self.problem.catalogue)

    @cached_property
    def _counted(self) -> tuple[np.ndarray, np.ndarray]:
        span, worth = self.problem.horizon, self.problem.settings.present_worth
        later = np.arange(span, span + RESIDUAL_YEARS).reshape(-1, _RESIDUAL_STEP)
        # Years that count in full are taken one by one, or a short programme's timing would hang on which are sampled.
        single, later = np.append(np.arange(span), later[later[:, 0] < FULL_YEARS]), later[later[:, 0] >= FULL_YEARS]
        remains = (1 - TAKEN_OVER) ** (later + 1 - max(span, FULL_YEARS)).clip(0)
        years = np.append(single, later[:, _RESIDUAL_STEP // 2])
        return years, np.append(worth(single), (worth(later) * remains).sum(axis=1))

    @cached_property
    def _loss_alone(self) -> np.ndarray:
        return self.loss.yearly(np.arange(len(self.stretches)), self.alone.take(self._counted[0], axis=1))

    def scores(self, rows: np.ndarray, z: np.ndarray) -> np.ndarray:
        """[row, indicator]. One that the road lacks scores as new."""
        scale = Scale(*(edge.take(rows, axis=0) for edge in vars(self.scale).values()))
        return np.asarray(np.fmin(scale.score(z), AS_NEW))

    @cached_property
    def _triggers(self) -> np.ndarray:
        """[figure, indicator, option, row]: from where an indicator calls for it, and the least and most it allows."""
        rated, treatments = self.problem.rated, self.problem.catalogue.treatments
        table = np.empty((3, len(rated), len(treatments), len(self.stretches)), dtype="float32")
        for (place, each), (option, treatment) in product(enumerate(rated), enumerate(treatments)):
            asked = treatment, each.forecast.indicator, self.scale[:, place]
            general, own = pci_range_in(*asked), own_range_in(*asked)
            table[:, place, option] = general.best, own.best, np.minimum(general.worst, own.worst)
            if not each.response.effects[option].course.share:
                table[0, place, option] = np.inf
        return table

    def triggered(self, rows: np.ndarray, z: np.ndarray) -> np.ndarray:
        """[row, option]. Only an indicator that a treatment improves can call for it, but any can be too bad for it.

        Triggers on indicators that the stretch lacks are waived. A stop-gap is for a road that is past a standard.
        """
        (due_from, least, most), at = self._triggers.take(rows, axis=-1), np.ascontiguousarray(z.T)[:, None]
        met = ((at >= due_from).any(axis=0) & ~((at < least) | (at > most)).any(axis=0)).T
        failed = z[:, [minimum.place for minimum in self.problem.minimums]] > self.levels[:, rows].T
        met[:, self._stop_gap] = failed.any(axis=1, keepdims=True)
        return np.asarray(met)

    def open_to(self, rows: np.ndarray, paths: np.ndarray, year: np.ndarray | int, z: np.ndarray) -> np.ndarray:
        """[road, option]: what may follow the path's earlier works in `year`, when the condition is `z`."""
        possible = self.allowed[rows, year] & self.triggered(rows, z)
        for works in paths.T:
            since = np.where(works // self.options < year, works, NOTHING)
            possible &= self._ready.take(since, axis=0) <= np.reshape(year, (-1, 1))
        return np.asarray(possible)

    @cached_property
    def _ready(self) -> np.ndarray:
        """[work, option]: the first year in which each treatment may follow. Any may follow NOTHING."""
        done, option = np.divmod(np.arange(self.cost.shape[1] - 1), self.options)
        return np.pad(done[:, None] + self.problem.catalogue.waits[option], ((0, 1), (0, 0))).astype("int16")


def median_in(curve: np.ndarray, year: np.ndarray | int) -> np.ndarray:
    """[road, indicator]: the median condition in a year, on which triggers are judged."""
    return np.asarray(curve[:, year, MEDIAN_POINT, np.arange(curve.shape[-1])].T)


def in_batches(problem: Problem, job: Callable[[ConditionPaths, Progress], T], progress: Progress) -> list[T]:
    """What `job` gives for each batch of stretches, in their order."""
    count, span = len(problem.stretches), problem.horizon
    cells = len(problem.rated) * (span + RESIDUAL_YEARS) * len(POINTS)
    size = int(np.clip(_CELLS_AT_ONCE // (cells * max(span, 5) ** 2), 16, 4096))

    def run(start: int, step: Progress) -> T:
        return job(condition_paths(problem, np.arange(start, min(start + size, count))), step)

    return run_parallel([partial(run, start) for start in range(0, count, size)], progress)


def condition_paths(problem: Problem, stretches: np.ndarray) -> ConditionPaths:
    options = len(problem.catalogue.treatments)
    sections, owner = problem.stretches.members(stretches)
    starts = np.flatnonzero(np.diff(owner, prepend=-1))
    curves, scales, poor_at = zip(
        *(_left_alone(problem, each, sections, starts) for each in problem.rated), strict=True
    )
    scale = Scale(*(np.stack([getattr(s, edge) for s in scales], axis=1) for edge in ("new", "good", "limit")))
    loss = Loss.of(problem.rated, problem.aim.weights.summed(sections, starts), np.stack(poor_at))
    levels = np.array([np.where(each.sections[sections[starts]], each.level, np.inf) for each in problem.minimums])
    cost = np.zeros((len(stretches), (problem.horizon + 1) * options + 1))
    for work in range(cost.shape[1] - 1):
        cost[:, work] = np.add.reduceat(problem.cost(sections, work % options, work // options), starts)
    return ConditionPaths(
        problem,
        stretches,
        np.stack(curves),
        scale,
        loss,
        np.add.reduceat(problem.roads.lane_km[sections], starts),
        levels.reshape(-1, len(stretches)).astype("float32"),
        cost,
        *_allowed(problem, stretches, sections[starts]),
    )


def _left_alone(
    problem: Problem, rated: Rated, sections: np.ndarray, starts: np.ndarray
) -> tuple[np.ndarray, Scale, np.ndarray]:
    """One indicator's curve, scale and where it reads as poor. A stretch has the means of its sections, by area."""
    forecast, first = rated.forecast, problem.years[0]
    rows = np.searchsorted(forecast.sections, sections).clip(max=len(forecast.starts) - 1)
    known = (forecast.sections[rows] == sections) & np.isfinite(rated.edges[1, rows])
    area = np.where(known, problem.roads.lane_km[sections], 0)

    def mean(values: np.ndarray) -> np.ndarray:
        with np.errstate(invalid="ignore"):
            sums = np.add.reduceat(np.where(known, values, 0) * area, starts, axis=-1)
            return np.asarray(sums / np.add.reduceat(area, starts), dtype="float32")

    years = range(first, first + problem.horizon + RESIDUAL_YEARS)
    curve = np.stack([mean(untreated(forecast, rows, year)[POINTS]) for year in years])
    return curve, Scale.of(rated.response.new, *mean(rated.edges[:, rows])), mean(rated.read_edges[1, rows])


def _allowed(problem: Problem, stretches: np.ndarray, first: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    waits, span = problem.catalogue.waits, len(problem.years)
    year = np.arange(problem.horizon + 1)[None, :, None]
    earliest = problem.earliest[stretches] - problem.years[0]
    opens = [np.inf if choice.year is None else choice.year - problem.years[0] for choice in problem.choices]
    held = np.array([*opens, 0])[problem.restriction[first]]
    suits = problem.roads.suits[first] & ~problem.too_weak[stretches] & ~problem.too_small[stretches]
    allowed = suits[:, None] & (year >= np.maximum(earliest, held[:, None])[:, None])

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

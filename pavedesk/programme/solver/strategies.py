"""Searching each stretch's strategies: year by year, those that are still open take every work that may follow.

Where that would be too many, it is a beam search: of the strategies that arise in a year, only those that are among
their stretch's best at some price of money stay open to further works. Every single work is always weighed.
"""

import numpy as np

from pavedesk.programme.measures.score import MEDIAN_POINT
from pavedesk.programme.problem.problem import Problem
from pavedesk.programme.solver.paths import NOTHING, ConditionPaths, in_batches
from pavedesk.programme.solver.strategy_set import StrategySet
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import SILENT, Progress

_EFFORT = 50_000_000  # the beam's width × stretches × indicators × treatments × years³
_FEW = 300_000  # strategies still to come at the present rate, times the indicators: so few need no beam
_NARROWEST, _NARROWEST_IF_LONG, _LONG = 6, 4, 20  # widths, and the years past which the second holds
_IN_CACHE = 256  # curves: so many are transposed at a time
_ROUNDING = 1e-6  # of single precision
_PRICES = (0.01, 0.15, 0.5)  # of money, against the best value that the stretch offers


def strategies_of(problem: Problem, progress: Progress = SILENT) -> tuple[StrategySet, bool]:
    """The strategies, and whether they are all that the constraints allow."""
    size = len(problem.stretches) * len(problem.rated) * len(problem.catalogue.treatments) * problem.horizon**3
    if not size:
        raise Refusal("No section can be planned.", "Shorten the minimum length of a project, or allow old surveys.")
    width = max(_EFFORT // size, _NARROWEST_IF_LONG if problem.horizon > _LONG else _NARROWEST)

    def search(model: ConditionPaths, step: Progress) -> tuple[StrategySet, bool]:
        growth = _Growth(model, width)
        for year in range(problem.horizon):
            step.report(year / problem.horizon, "Weighing treatments")
            growth.carry_out_pins(year)
            growth.branch(year)
        return growth.strategies(), growth.complete

    parts, complete = zip(*in_batches(problem, search, progress), strict=True)
    return StrategySet.joined(parts), all(complete)


class _Growth:
    """The strategies of a batch of stretches as they grow. A curve is kept only for those that may yet change."""

    def __init__(self, model: ConditionPaths, width: int) -> None:
        count, self._model, self._width = len(model.stretches), model, width
        self.row, self.parent = np.arange(count), np.arange(count)
        self.paths = np.full((count, model.problem.settings.most_works), NOTHING, dtype="int16")
        self.benefit, self.score = np.zeros(count), np.zeros(count, dtype="float32")
        self.failing = model.failing(self.row, model.alone[:, :, MEDIAN_POINT], self.paths)
        self._live, self.complete = np.arange(count), True
        # Of the open strategies. Each one's curve lies together in memory, since they are picked from all over.
        self._curves = np.moveaxis(model.alone, -1, 0).copy()
        self._gains = model.gains(self.row, model.alone).sum(axis=0).T

    def _curve(self, places: np.ndarray, since: int = 0) -> np.ndarray:
        """Of these open strategies, from that year on."""
        curves = self._curves[:, :, since:]
        curve = np.empty((*curves.shape[1:], len(places)), dtype="float32")
        for start in range(0, len(places), _IN_CACHE):
            part = slice(start, start + _IN_CACHE)
            curve[..., part] = curves[places[part]].transpose(1, 2, 3, 0)
        return curve

    def carry_out_pins(self, year: int) -> None:
        model = self._model
        pinned = model.pinned[self.row[self._live]]
        for work in np.unique(pinned[pinned // model.options == year]).tolist():
            places = np.flatnonzero((pinned == work).any(axis=1))
            curve = model.treat(self._curve(places), work)
            self._curves[places] = np.moveaxis(curve, -1, 0)
            live = self._live[places]
            self._gains[places] = gains = model.gains(self.row[live], curve).sum(axis=0).T
            self.benefit[live] = gains.sum(axis=1)
            self.failing[live] = model.failing(self.row[live], curve[:, :, MEDIAN_POINT], self.paths[live])

    def branch(self, year: int) -> None:
        """Give each open strategy a child for every work that may follow in this year, and that does some good."""
        model, live, problem, first = self._model, self._live, self._model.problem, len(self.row)
        rows, held = self.row[live], self.paths.take(live, axis=0)
        used = np.count_nonzero(held != NOTHING, axis=1)
        z = self._curves[: len(live), :, year, MEDIAN_POINT].copy()
        possible = model.open_to(rows, held, year, z) & (used < self.paths.shape[1])[:, None]
        children, gains = [], []
        for option in np.flatnonzero(possible.any(axis=0)).tolist():
            places, work = np.flatnonzero(possible[:, option]), year * model.options + option
            paths, parents = held.take(places, axis=0), live[places]
            paths[np.arange(len(places)), used[places]] = work
            yearly, failing = self._weighed(places, paths, work)
            benefit = yearly.sum(axis=1)
            adds = (benefit > self.benefit[parents] * (1 + _ROUNDING)) | (
                _weight(failing) < _weight(self.failing[parents])
            )
            has_time = year + problem.catalogue.waits[option].min() < problem.horizon
            grows = (paths[:, -1] == NOTHING) & has_time | (model.pinned[rows[places]] != NOTHING).any(axis=1)
            children.append([each[adds] for each in (places, paths, benefit, failing, grows)])
            gains.append(yearly.compress(adds & grows, axis=0))
        if not children:
            return
        places, paths, benefit, failing, grows = map(np.concatenate, zip(*children, strict=True))
        self.row, self.parent = np.append(self.row, rows[places]), np.append(self.parent, live[places])
        self.paths, self.benefit = np.vstack([self.paths, paths]), np.append(self.benefit, benefit)
        self.failing = np.vstack([self.failing, failing])
        self.score = np.append(self.score, model.scores(rows[places], z.take(places, axis=0)).min(axis=1))
        growing = first + np.flatnonzero(grows)
        to_come = len(places) * (1 + len(growing) / len(live)) * (problem.horizon - 1 - year)
        few = to_come * len(problem.rated) <= _FEW * len(model.stretches) / len(problem.stretches)
        kept = np.ones(len(growing), dtype=bool) if few else self._in_the_beam(growing, year)
        places = places[grows][kept]
        works = self.paths[growing[kept], used[places]]
        self._keep(growing[kept], places, works, np.vstack(gains).compress(kept, axis=0))

    def _weighed(self, places: np.ndarray, paths: np.ndarray, work: int) -> tuple[np.ndarray, np.ndarray]:
        """The yearly gains and the failures of these open strategies with one more work, which leaves the years before
        it as they are."""
        model, rows, year = self._model, self.row[self._live[places]], work // self._model.options
        curve, gains = model.treat(self._curve(places, year), work, year), self._gains.take(places, axis=0)
        gains[:, year:] = model.gains(rows, curve, year).sum(axis=0).T
        if not model.problem.minimums:
            return gains, self.failing[self._live[places]]
        before = np.moveaxis(self._curves[places, :, :year, MEDIAN_POINT], 0, -1)
        return gains, model.failing(rows, np.hstack([before, curve[:, :, MEDIAN_POINT]]), paths)

    def _in_the_beam(self, strategies: np.ndarray, year: int) -> np.ndarray:
        """Whether each stays open. All do that have pinned works to come, since those still change their benefit."""
        model, row, paths = self._model, self.row[strategies], self.paths[strategies]
        if np.bincount(row).max(initial=0) <= self._width:
            return np.ones(len(row), dtype=bool)
        cost, benefit = model.cost[row[:, None], paths].sum(axis=1), self.benefit[strategies] - self.benefit[row]
        best = np.zeros(len(model.stretches))
        np.maximum.at(best, row, benefit / cost)
        merits = [benefit - price * best[row] * cost for price in _PRICES]
        if self.failing.any():
            merits.append((_weight(self.failing[row]) - _weight(self.failing[strategies])) / cost)
        # Those with fewer works have more to come, so they compete among themselves.
        peers = row * (paths.shape[1] + 1) + (paths != NOTHING).sum(axis=1)
        kept = _ranks(row, np.min([_ranks(peers, -merit) for merit in merits], axis=0)) < self._width
        kept |= (model.pinned[row] // model.options > year).any(axis=1)
        self.complete &= bool(kept.all())
        return np.asarray(kept)

    def _keep(self, strategies: np.ndarray, parents: np.ndarray, works: np.ndarray, gains: np.ndarray) -> None:
        """`parents` are places among the open strategies, and `works` are what each adds to its parent's."""
        held, needed = len(self._live), len(self._live) + len(strategies)
        if needed > len(self._curves):
            full, self._curves = self._curves, np.empty((4 * needed, *self._curves.shape[1:]), dtype="float32")
            self._curves[:held] = full[:held]
        added = self._curves[held:needed]
        self._curves[:held].take(parents, axis=0, out=added, mode="clip")
        for work, start, count in zip(*np.unique(works, return_index=True, return_counts=True), strict=True):
            own, year = slice(start, start + count), work // self._model.options
            curve = self._model.treat(self._curve(parents[own], year), work, year)
            added[own, :, year:] = np.moveaxis(curve, -1, 0)
        self._live, self._gains = np.append(self._live, strategies), np.vstack([self._gains, gains])

    def strategies(self) -> StrategySet:
        model, order = self._model, np.argsort(self.row, kind="stable")
        row, works = self.row[order], self.paths.take(order, axis=0).T
        place = np.empty_like(order)
        place[order] = np.arange(len(order))
        option, year = np.where(works == NOTHING, NOTHING, works % model.options), (works // model.options).clip(0)
        kind = model.problem.kinds.of_work[model.stretches[row], option]
        failing = self.failing[order].T * model.lane_km[row]
        return StrategySet(
            stretch=model.stretches[row].astype("int32"),
            benefit=self.benefit[order],
            parent=place[self.parent[order]].astype("int32"),
            score=self.score[order],
            option=option.astype("int8", order="C"),
            year=year.astype("int8", order="C"),
            cost=model.cost[row[:, None], works.T].T,
            account=(kind * model.problem.horizon + year).astype("int32", order="F"),
            shortfall=failing[: len(failing) // 2],
            patched=failing[len(failing) // 2 :],
        )


def _weight(failing: np.ndarray) -> np.ndarray:
    """Of each strategy's years in failure, less half of those under a stop-gap repair."""
    years, patched = np.hsplit(failing, 2)
    return np.asarray((years - patched / 2).sum(axis=1))


def _ranks(group: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each value's place in its group, from 0 for the least."""
    order = np.lexsort((values, group))
    ranks = np.empty(len(order), dtype="int64")
    ranks[order] = np.arange(len(order)) - np.searchsorted(group[order], group[order])
    return ranks

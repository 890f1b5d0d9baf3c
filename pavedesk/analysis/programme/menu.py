"""Every strategy that the constraints allow each stretch, with its benefit and its cost in each year."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from pavedesk.analysis.programme.courses import NOTHING, Courses, courses_of
from pavedesk.analysis.programme.problem import Problem
from pavedesk.domain.errors import Refusal
from pavedesk.domain.progress import SILENT, Progress

MOST_STRATEGIES = 40_000_000


@dataclass(frozen=True, eq=False)
class Menu:
    """An entry for each strategy, sorted by stretch. A stretch's first strategy adds nothing to its pinned works.

    A plan is an array that holds one strategy for each stretch.
    """

    stretch: np.ndarray
    benefit: np.ndarray
    parent: np.ndarray  # the same strategy without its last work; a first strategy is its own
    score: np.ndarray  # of the worst indicator, as its last work would find it
    option: np.ndarray  # [slot, strategy], earliest work first; NOTHING where it has fewer
    year: np.ndarray  # [slot, strategy]; 0 where it has fewer
    cost: np.ndarray  # [slot, strategy]; 0 where it has fewer

    def __len__(self) -> int:
        return len(self.stretch)

    @cached_property
    def nothing(self) -> np.ndarray:
        """The plan that does nothing, which is also where each stretch's strategies begin."""
        return np.flatnonzero(np.diff(self.stretch, prepend=-1))

    def spending(self, strategies: np.ndarray, years: int) -> np.ndarray:
        """[strategy, year]"""
        table = np.zeros((len(strategies), years))
        for year, cost in zip(self.year, self.cost, strict=True):
            table[np.arange(len(strategies)), year[strategies]] += cost[strategies]
        return table

    def spent(self, plan: np.ndarray, years: int) -> np.ndarray:
        return np.bincount(self.year[:, plan].ravel(), self.cost[:, plan].ravel(), years)

    def priced(self, prices: np.ndarray) -> np.ndarray:
        """Each strategy's cost, with each year's money at its own price."""
        total = prices[self.year[0]] * self.cost[0]
        for slot, used in enumerate(self._later_works, 1):
            total[used] += prices[self.year[slot, used]] * self.cost[slot, used]
        return np.asarray(total)

    @cached_property
    def _later_works(self) -> list[np.ndarray]:
        return [np.flatnonzero(cost) for cost in self.cost[1:]]

    def only(self, kept: np.ndarray) -> "Menu":
        """These strategies, for pricing. They must be sorted, and hold some of every stretch."""
        return Menu(*(getattr(self, field.name)[..., kept] for field in fields(self)))


def best_of(group: np.ndarray, values: np.ndarray, starts: np.ndarray | None = None) -> np.ndarray:
    """The position of the first greatest value in each run of a sorted `group`."""
    if not len(group):
        return np.empty(0, dtype="int64")
    starts = np.flatnonzero(np.diff(group, prepend=-1)) if starts is None else starts
    best = np.flatnonzero(values == np.maximum.reduceat(values, starts).repeat(np.diff(starts, append=len(group))))
    return best[np.diff(group[best], prepend=-1) != 0]


def menu_of(problem: Problem, progress: Progress = SILENT) -> Menu:
    parts, count = [], 0
    for done, courses in courses_of(problem):
        progress.report(done, "Weighing treatments")
        parts.append(_strategies(courses, count))
        count += len(parts[-1])
        if count * len(problem.stretches) / (courses.stretches[-1] + 1) > MOST_STRATEGIES:
            raise _too_many()
    if not parts:
        raise Refusal("No section can be planned. Shorten the least length of a project, or allow old surveys.")
    return Menu(*(np.concatenate([getattr(part, f.name) for part in parts], axis=-1) for f in fields(Menu)))


def _too_many() -> Refusal:
    return Refusal(
        f"There are more ways to treat these roads than the limit of {MOST_STRATEGIES:,}. Plan fewer years, allow "
        "fewer works on one road, or make projects longer."
    )


def _strategies(courses: Courses, offset: int) -> Menu:
    """Grow the strategies year by year: each may take one more work wherever that is open to it and adds benefit."""
    problem, options, pins = courses.problem, courses.options, courses.pinned.shape[1]
    most = problem.settings.most_works
    row = parent = np.arange(len(courses.stretches))
    paths = np.hstack([courses.pinned, np.full((len(row), most), NOTHING, dtype="int16")])
    benefit, score = courses.benefit(row, paths), np.zeros(len(row), dtype="float32")
    for year in range(len(problem.years)):
        used = (paths[:, pins:] != NOTHING).sum(axis=1)
        growing = np.flatnonzero((used < most) & courses.allowed[:, year].any(axis=1)[row])
        possible, z = courses.open_to(row[growing], paths[growing, : pins + most - 1], year)
        line, option = np.nonzero(possible)
        if len(line) > MOST_STRATEGIES / 8:
            raise _too_many()
        source = growing[line]
        longer = paths[source]
        longer[np.arange(len(source)), pins + used[source]] = year * options + option
        gained = courses.benefit(row[source], longer)
        adds = gained > benefit[source]
        found = courses.scores(row[growing], z).min(axis=1)[line]
        row, parent, paths, benefit, score = (
            np.concatenate([old, new[adds]])
            for old, new in ((row, row[source]), (parent, source), (paths, longer), (benefit, gained), (score, found))
        )
    order = np.argsort(row, kind="stable")
    row, works = row[order], np.ascontiguousarray(paths[order, pins:].T)
    return Menu(
        courses.stretches[row].astype("int32"),
        benefit[order],
        (np.argsort(order)[parent[order]] + offset).astype("int32"),
        score[order],
        np.where(works == NOTHING, NOTHING, works % options).astype("int8"),
        (works // options).clip(0).astype("int8"),
        courses.cost[row, works],
    )

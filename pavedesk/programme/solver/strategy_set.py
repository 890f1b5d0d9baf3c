"""The pool of strategies that the constraints allow each stretch, each with its benefit and its cost in each year."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import reduce
from typing import Any

import numpy as np

from pavedesk.programme.solver.constraints import Constraints
from pavedesk.runtime.caching import cached_property

IN_CACHE = 50_000  # strategies: work on many is quicker so many at a time


@dataclass(frozen=True, eq=False)
class StrategySet:
    """An entry for each strategy, sorted by stretch. A stretch's first strategy adds nothing to its pinned works.

    A plan is an array that holds one strategy for each stretch. `cost` and `account` keep each strategy's slots
    together in memory, so that they are also a sparse matrix without a copy.
    """

    stretch: np.ndarray
    benefit: np.ndarray
    parent: np.ndarray  # the same strategy without its last work; a first strategy is its own
    score: np.ndarray  # of the worst indicator, as its last work would find it
    option: np.ndarray  # [slot, strategy], earliest work first; NOTHING where it has fewer
    year: np.ndarray  # [slot, strategy]; 0 where it has fewer
    cost: np.ndarray  # [slot, strategy]; 0 where it has fewer
    account: np.ndarray  # [slot, strategy]: that its cost is charged to
    shortfall: np.ndarray  # [standard, strategy]: lane-km × the years in which it fails that standard
    patched: np.ndarray  # [standard, strategy]: the part of its shortfall in which a stop-gap repair holds

    @classmethod
    def joined(cls, parts: Sequence["StrategySet"]) -> "StrategySet":
        """Of the strategies of successive stretches."""
        sizes = [len(part) for part in parts]
        pool = cls(*(np.concatenate([getattr(part, each.name) for part in parts], axis=-1) for each in fields(cls)))
        pool.parent[:] += np.repeat(np.cumsum([0, *sizes[:-1]], dtype="int32"), sizes)
        return pool

    def __len__(self) -> int:
        return len(self.stretch)

    @cached_property
    def nothing(self) -> np.ndarray:
        """The plan that does nothing, which is also where each stretch's strategies begin."""
        return np.flatnonzero(np.diff(self.stretch, prepend=-1))

    def uses(self, strategies: np.ndarray, constraints: Constraints) -> np.ndarray:
        """[strategy, row]"""
        return self.charged(strategies, constraints.use.T)

    def left(self, plan: np.ndarray, constraints: Constraints) -> np.ndarray:
        """Of each row. Negative where the plan breaks it."""
        account, cost = (each.T.take(plan, axis=0).ravel() for each in (self.account, self.cost))
        spent = np.bincount(account, cost, constraints.use.shape[1])
        return np.asarray(constraints.most - constraints.use @ spent)

    def affordable(self, constraints: Constraints) -> np.ndarray:
        """Whether each strategy's works, each by itself, fit into their years' budgets."""
        fits = self.dearest <= constraints.most[: constraints.years].min()
        dear = np.flatnonzero(~fits)
        fits[dear] = (constraints.most[self.year.take(dear, axis=1)] >= self.cost.T.take(dear, axis=0).T).all(axis=0)
        return np.asarray(fits)

    @cached_property
    def dearest(self) -> np.ndarray:
        """The cost of each strategy's dearest work."""
        return np.asarray(reduce(np.maximum, self.cost))

    @cached_property
    def last_year(self) -> np.ndarray:
        """Of each strategy's last work, or -1 where it has none."""
        return np.asarray(np.where(self.option >= 0, self.year, -1).max(axis=0))

    def spent(self, plan: np.ndarray, years: int) -> np.ndarray:
        """The plan's cost in each year."""
        return np.bincount(self.year[:, plan].ravel(), self.cost[:, plan].ravel(), years)

    def priced(self, prices: np.ndarray) -> np.ndarray:
        """Each strategy's cost, with each account's money at its own price."""
        return np.asarray(self._charges @ prices[: self._charges.shape[1]])

    @cached_property
    def _charges(self) -> Any:
        return _sparse(self.cost.T, self.account.T, self.account.max() + 1)

    def charged(self, strategies: np.ndarray, prices: np.ndarray) -> np.ndarray:
        """As `priced`, for these only. `prices` may also be [account, any]."""
        cost, account = (each.T.take(strategies, axis=0) for each in (self.cost, self.account))
        return np.asarray(_sparse(cost, account, len(prices)) @ prices)

    def last_work(self, strategies: np.ndarray) -> np.ndarray:
        """The slot of each one's last work."""
        return np.asarray(((self.option.take(strategies, axis=1) >= 0).sum(axis=0) - 1).clip(0))

    def only(self, kept: np.ndarray) -> "StrategySet":
        """These strategies, for pricing. They must be sorted, and hold some of every stretch."""
        if len(kept) == len(self):
            return self
        columns = (getattr(self, field.name) for field in fields(self))
        return StrategySet(
            *(each.T.take(kept, axis=0).T if np.isfortran(each) else each.take(kept, axis=-1) for each in columns)
        )


def _sparse(cost: np.ndarray, account: np.ndarray, accounts: int) -> Any:
    """[strategy, account] from [strategy, slot]."""
    from scipy.sparse import csr_array

    starts = np.arange(0, cost.size + 1, cost.shape[1], dtype="int32")
    return csr_array((cost.ravel(), account.ravel(), starts), shape=(len(cost), accounts))


def best_of(group: np.ndarray, values: np.ndarray, starts: np.ndarray | None = None) -> np.ndarray:
    """The position of the first greatest value in each run of a sorted `group`."""
    if not len(group):
        return np.empty(0, dtype="int64")
    starts = np.flatnonzero(np.diff(group, prepend=-1)) if starts is None else starts
    best = np.flatnonzero(values == np.maximum.reduceat(values, starts).repeat(np.diff(starts, append=len(group))))
    return np.asarray(best[np.diff(group[best], prepend=-1) != 0])

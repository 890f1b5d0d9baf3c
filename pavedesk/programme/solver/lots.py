"""Keeping a plan's contracts above the minimum value. A "lot" is all of one treatment's works in one year.

A lot is only ever divided into contracts that each reach the minimum, so it is enough that every lot does.
"""

from collections.abc import Callable

import numpy as np

from pavedesk.programme.problem.problem import Problem
from pavedesk.programme.problem.standards import stop_gap_in
from pavedesk.programme.solver.strategy_set import IN_CACHE, StrategySet


def without_small_lots(
    problem: Problem,
    pool: StrategySet,
    shortfall: np.ndarray,
    plan: np.ndarray,
    spend_again: Callable[[np.ndarray, np.ndarray], np.ndarray],
) -> tuple[np.ndarray, np.ndarray]:
    """Close small lots until none is left, but those that a pin, a standard or a stop-gap repair needs.

    `spend_again` takes the plan without them and a mask of the strategies that are still open, and gives a new plan.
    Gives the last plan, and the mask of the strategies that keep to its lots if any had to be closed.
    """
    shape = problem.horizon, len(problem.catalogue.treatments)
    pins = problem.fixed[~problem.already_let[problem.fixed["choice"]]]
    pinned, closed = np.zeros(shape), np.zeros(shape, dtype=bool)
    np.add.at(pinned, (pins["year"], pins["option"]), pins["cost"])
    while True:
        value, needed = pinned.copy(), (pinned > 0) | stop_gap_in(problem.catalogue)
        needed[len(problem.years) :] = True
        np.add.at(value, (pool.year[:, plan], pool.option[:, plan]), pool.cost[:, plan])
        earlier = plan
        for _ in pool.cost:
            meets = earlier[shortfall[earlier] < shortfall[pool.parent[earlier]]]
            slot, earlier = pool.last_work(meets), pool.parent[earlier]
            needed[pool.year[slot, meets], pool.option[slot, meets]] = True
        small = (value > 0) & (value < problem.minimum_contract) & ~needed & ~closed
        if not small.any():
            return plan, _open(pool, (value == 0) & ~needed & closed.any())
        # The smaller half of a treatment's small lots go first, so that their works can fill up the others.
        place = np.where(small, value, np.inf).argsort(axis=0, kind="stable").argsort(axis=0)
        closed |= small & (place < small.sum(axis=0) / 2)
        is_open = _open(pool, closed)
        for _ in pool.cost:
            plan = np.where(is_open[plan], plan, pool.parent[plan])
        plan = spend_again(plan, is_open)


def _open(pool: StrategySet, closed: np.ndarray) -> np.ndarray:
    """Whether each strategy has no works in a lot that is `closed` [year, treatment]."""
    # NOTHING is the option before the first, and its lots are never closed.
    lots, is_open = np.pad(~closed, ((0, 0), (1, 0)), constant_values=True), np.empty(len(pool), dtype=bool)
    for start in range(0, len(pool), IN_CACHE):
        part = slice(start, start + IN_CACHE)
        is_open[part] = lots.take(pool.year[:, part] * np.int16(lots.shape[1]) + pool.option[:, part] + 1).all(axis=0)
    return is_open

"""The best plan in a strategy set, and a bound that no plan in it can pass.

Choosing a strategy for each stretch under yearly budgets is a multiple-choice knapsack. At any prices for each year's
money, every stretch's best net benefit, plus the budgets at those prices, bounds the benefit of every plan. Column
generation finds the prices with the lowest bound. Few stretches are then in doubt, and a mixed-integer programme
settles those. Funds and shares are further rows, priced like a year's money.

All limits are counts, never seconds, so a busy machine makes the same plan.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pavedesk.programme.solver.constraints import Constraints
from pavedesk.programme.solver.knapsack import Knapsack
from pavedesk.programme.solver.paths import NOTHING
from pavedesk.programme.solver.prices import row_prices
from pavedesk.programme.solver.rules import repaired, upgraded
from pavedesk.programme.solver.strategy_set import StrategySet
from pavedesk.runtime.progress import SILENT, Cancelled, Part, Progress, share

_NEAR_ENOUGH = 2e-4
_SMALL = 150  # strategies in doubt: so few are settled exactly
_IN_DOUBT = (200, 600)  # the narrow search is quick, and gives the wide one a good start
_WORTH_WIDENING = 0.01  # of the bound: the wide search takes seconds, for less than this
_PROMISING = 10_000  # strategies, besides each stretch's best, that may matter at prices near the best
_NODES_PER_STRATEGY = 0.5  # of a search's width
_MAX_NODES_IF_SMALL = 5000
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Solution:
    plan: np.ndarray
    upper_bound: float
    promising: np.ndarray  # False for each strategy that was weighed, and lost by far
    prices: np.ndarray  # of each row


def optimal(
    pool: StrategySet,
    constraints: Constraints,
    start: np.ndarray,
    progress: Progress = SILENT,
    *,
    among: np.ndarray | bool = True,
    quick: bool = False,
    wide: bool = True,
    guess: np.ndarray | None = None,
) -> Solution:
    """`start` is a plan within the constraints, and `among` marks the strategies that may take the place of its own.

    `quick` rounds the fractional plan, and searches no further unless few strategies are in doubt. Without
    `wide`, only the narrow search follows. A `guess` at the prices saves time.
    """
    possible = pool.affordable(constraints) & among
    possible[start] = True
    affordable = np.flatnonzero(possible)
    pool, start = pool.only(affordable), np.searchsorted(affordable, start)
    duals, mixed = row_prices(pool, constraints, start, Part(progress, 0, 0.6), guess)
    prices = duals @ constraints.use
    net = pool.benefit - pool.priced(prices)
    best = np.maximum.reduceat(net, pool.nothing)
    bound, loss = float(best.sum() + duals @ constraints.most), best[pool.stretch] - net

    near = _least(loss, len(start) + _IN_DOUBT[-1])
    plan = repaired(pool, _rounded(pool, constraints, mixed), constraints, np.union1d(near, [pool.nothing, start]))
    plan = plan if pool.left(plan, constraints).min() >= 0 else start
    is_hopeful = (pool.option[1:] == NOTHING).all(axis=0)
    is_hopeful[_least(loss, len(start) + _PROMISING)] = True
    hopeful = np.flatnonzero(is_hopeful)
    for offers in (near, hopeful):
        plan = upgraded(pool, plan, constraints, prices, offers)
    plan, lowest = max(plan, start, key=lambda each: pool.benefit[each].sum()), bound
    for number, width in enumerate(_IN_DOUBT if wide and not quick else _IN_DOUBT[:1]):
        short = bound - float(pool.benefit[plan].sum())
        few = np.count_nonzero(loss <= short) - len(plan) <= _SMALL
        if not few and (quick or (number and short <= _WORTH_WIDENING * abs(bound))):
            break
        step = share(Part(progress, 0.6, 1), number, len(_IN_DOUBT))
        plan, proven = _settled(pool, constraints, plan, loss, bound, width, step)
        if (lowest := min(lowest, proven)) <= pool.benefit[plan].sum() + 10 * _ROUNDING * abs(bound):
            break
    promising = ~possible
    promising[affordable[np.append(hopeful, plan)]] = True
    highest = max(lowest, float(pool.benefit[plan].sum())) + _ROUNDING * abs(bound)
    return Solution(affordable[plan], highest, promising, duals)


def _least(values: np.ndarray, count: int) -> np.ndarray:
    """The positions of the `count` least, in order of position. Of equals, the first are taken."""
    if count >= len(values):
        return np.arange(len(values))
    edge = np.partition(values, count)[count]
    below = np.flatnonzero(values < edge)
    return np.union1d(below, np.flatnonzero(values == edge)[: count - len(below)])


def _among(
    pool: StrategySet, constraints: Constraints, strategies: np.ndarray
) -> tuple[np.ndarray, np.ndarray, Knapsack]:
    """A plan for the stretches with only one of `strategies`, the other strategies, and the choice among those."""
    stretch = pool.stretch[strategies]
    single = np.bincount(stretch)[stretch] == 1
    plan, doubtful = pool.nothing.copy(), strategies[~single]
    plan[stretch[single]] = strategies[single]
    stretches, group = np.unique(stretch[~single], return_inverse=True)
    left = replace(constraints, most=pool.left(strategies[single], constraints))
    knapsack = Knapsack(left, len(stretches), float(np.abs(pool.benefit[doubtful]).max(initial=0)) / 1000)
    knapsack.add(group, pool.benefit[doubtful], pool.uses(doubtful, constraints), 1)
    return plan, doubtful, knapsack


def _rounded(pool: StrategySet, constraints: Constraints, mixed: np.ndarray) -> np.ndarray:
    """A corner of the fractional problem splits at most one stretch for each row. Those get their first strategy."""
    plan, doubtful, knapsack = _among(pool, constraints, mixed)
    if len(doubtful):
        whole = doubtful[knapsack.solve()[0] > 1 - 1e-9]
        plan[pool.stretch[whole]] = whole
    return plan


def _settled(
    pool: StrategySet,
    constraints: Constraints,
    plan: np.ndarray,
    loss: np.ndarray,
    bound: float,
    width: int,
    progress: Progress,
) -> tuple[np.ndarray, float]:
    """Solve among the strategies that lose least at the best prices. A plan with any other falls short by its loss."""
    benefit = float(pool.benefit[plan].sum())
    hopeful = int(np.count_nonzero(loss <= bound - benefit + _ROUNDING * abs(bound)))
    small = hopeful - len(plan) <= _SMALL
    if bound - benefit <= (_ROUNDING if small else _NEAR_ENOUGH) * abs(bound):
        return plan, bound
    core = np.union1d(_least(loss, min(hopeful, len(plan) + width)), plan)
    better, doubtful, knapsack = _among(pool, constraints, core)
    outside = bound - float(np.delete(loss, core).min(initial=np.inf))
    if not len(doubtful):
        return plan, min(bound, max(benefit, outside))
    settled = benefit - float(pool.benefit[plan[np.unique(pool.stretch[doubtful])]].sum())

    highs, columns = knapsack.highs, np.arange(len(doubtful))
    highs.changeColsIntegrality(len(columns), columns, np.ones(len(columns), dtype="uint8"))
    highs.setOptionValue("mip_rel_gap", 0.0)
    highs.setOptionValue("mip_abs_gap", (_ROUNDING if small else _NEAR_ENOUGH) * abs(bound) / knapsack.unit)
    highs.setOptionValue("mip_max_nodes", _MAX_NODES_IF_SMALL if small else int(_NODES_PER_STRATEGY * width))
    highs.setOptionValue("mip_feasibility_tolerance", 1e-8)
    # On knapsacks these cost half the time, and find no better plan.
    highs.setOptionValue("mip_pscost_minreliable", 0)
    highs.setOptionValue("mip_allow_restart", False)
    highs.setOptionValue("mip_allow_cut_separation_at_nodes", False)
    highs.setSolution(len(columns), columns, np.isin(doubtful, plan).astype("float64"))
    chosen = doubtful[_watched(knapsack, progress) > 0.5]
    better[pool.stretch[chosen]] = chosen
    if pool.left(better, constraints).min() >= 0 and pool.benefit[better].sum() > benefit:
        plan = better
    inside = settled + highs.getInfo().mip_dual_bound * knapsack.unit
    return plan, min(bound, max(inside, outside)) if inside >= benefit - 1e-6 * abs(benefit) else bound


def _watched(knapsack: Knapsack, progress: Progress) -> np.ndarray:
    """Solve, and let Cancel in. An exception must not pass through the solver's own code."""
    stops: list[BaseException] = []

    def look_up(event: Any) -> None:
        try:
            progress.report(0.5, "Settling the last projects")
        except (Cancelled, KeyboardInterrupt) as stop:
            stops.append(stop)
            event.interrupt()

    knapsack.highs.cbMipInterrupt.subscribe(look_up)
    shares = knapsack.solve()[0]
    if stops:
        raise stops[0]
    return shares

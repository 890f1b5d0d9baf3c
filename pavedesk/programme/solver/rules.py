"""The two rules that agencies plan by. They choose among the optimiser's strategies, so all three are judged alike."""

import numpy as np

from pavedesk.programme.solver.constraints import Constraints
from pavedesk.programme.solver.strategy_set import IN_CACHE, StrategySet, best_of
from pavedesk.runtime.progress import SILENT, Progress

_TAKEN_PER_ROUND = 0.25  # of the steps on offer, so that a road's second step can come before another's first


def funded(costs: np.ndarray, left: np.ndarray) -> np.ndarray:
    """Go down a list of costs [line, row] and take each that still fits. Gives the lines, and spends from `left`."""
    taken, waiting = [np.empty(0, dtype="int64")], np.arange(len(costs))
    while len(waiting := waiting[(costs[waiting] <= left).all(axis=1)]):
        running = costs[waiting].cumsum(axis=0)
        count = int(np.append((running > left).any(axis=1), True).argmax())
        left -= running[count - 1]
        taken.append(waiting[:count])
        waiting = waiting[count:]
    return np.concatenate(taken)


def worst_first(pool: StrategySet, constraints: Constraints, weights: np.ndarray) -> np.ndarray:
    """Each year, fund the roads that fail a standard and then the worst, the busier of equals first (`weights`).

    Of its two usual forms, the one that does better here is taken: each road gets the treatment that does most for
    it, or the one that does most for its cost.
    """
    plans = [_worst_first(pool, constraints, weights, thrifty=thrifty) for thrifty in (True, False)]
    return max(plans, key=lambda plan: pool.benefit[plan].sum())


def _worst_first(pool: StrategySet, constraints: Constraints, weights: np.ndarray, *, thrifty: bool) -> np.ndarray:
    """A road whose treatment no longer fits gets a cheaper one. Money left at the end of the list buys fuller ones."""
    plan = pool.nothing.copy()
    for year in range(constraints.years):
        offers = _offers(pool, plan, year)
        stretch, slot = pool.stretch[offers], pool.last_work(offers)
        rows = np.flatnonzero(constraints.use[:, year :: constraints.years].any(axis=1))
        cost = pool.cost[slot, offers]
        uses = constraints.use[rows].T[pool.account[slot, offers]] * cost[:, None]
        left, paid = constraints.most[rows], np.zeros((len(plan), len(rows)))
        added = pool.benefit[offers] - pool.benefit[plan[stretch]]
        meets_standards = ~pool.shortfall[:, plan[stretch]].any(axis=0)
        place = np.argsort(np.lexsort((-weights[stretch], pool.score[offers], meets_standards)))
        for merit, anew in ((added / cost if thrifty else added, True), (added, False)):
            lines = np.arange(len(offers))
            while True:
                road = stretch[lines]
                gains = (pool.benefit[offers[lines]] > pool.benefit[plan[road]]) & ~(anew & (paid[road, 0] > 0))
                if not len(lines := lines[gains & (uses[lines] - paid[road] <= left).all(axis=1)]):
                    break
                best = lines[best_of(stretch[lines], merit[lines])]
                best = best[np.argsort(place[best])]
                # Stop at the first that does not fit, since that road may still afford another treatment.
                more = uses[best] - paid[stretch[best]]
                count = np.append((more.cumsum(axis=0) > left).any(axis=1), True).argmax()
                left, best = left - more[:count].sum(axis=0), best[:count]
                plan[stretch[best]], paid[stretch[best]] = offers[best], uses[best]
    return plan


def benefit_cost(
    pool: StrategySet, constraints: Constraints, worth: np.ndarray, progress: Progress = SILENT
) -> np.ndarray:
    """Incremental benefit-cost, in whichever of its two usual forms does better here.

    One works year by year. The other ranks whole strategies by their present cost; `worth` is that of each account's
    money.
    """
    yearly = pool.nothing.copy()
    for year in range(constraints.years):
        progress.report(year / constraints.years / 2, "Ranking by benefit and cost")
        yearly = upgraded(pool, yearly, constraints, worth, _offers(pool, yearly, year))
    whole = upgraded(pool, pool.nothing, constraints, worth, np.arange(len(pool)), progress)
    return max(yearly, whole, key=lambda plan: pool.benefit[plan].sum())


def _offers(pool: StrategySet, plan: np.ndarray, year: int) -> np.ndarray:
    """The strategies that add one work in `year` to the plan's."""
    offers = np.flatnonzero(pool.last_year == year)
    return offers.compress(pool.parent.take(offers) == plan.take(pool.stretch.take(offers)))


def upgraded(
    pool: StrategySet,
    plan: np.ndarray,
    constraints: Constraints,
    prices: np.ndarray,
    offers: np.ndarray,
    progress: Progress = SILENT,
) -> np.ndarray:
    """Move roads on to better `offers`, most added benefit for the added cost first, while any fits."""
    plan, years = plan.copy(), constraints.years
    left = pool.left(plan, constraints).clip(0)
    held, parts = pool.uses(plan, constraints), np.array_split(offers, len(offers) // IN_CACHE + 1)

    def best_in(part: np.ndarray, now: np.ndarray, paid: np.ndarray, room: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each stretch's best offer in this part that fits, and its ratio."""
        part = _fitting(pool, part, constraints, room)
        own = pool.stretch.take(part)
        ratios = (pool.benefit.take(part) - now.take(own)) / np.maximum(
            pool.charged(part, prices) - paid.take(own), 1e-12
        )
        first = best_of(own, ratios)
        return part[first], ratios[first]

    while True:
        progress.report(1 - left[:years].sum() / max(constraints.most[:years].sum(), 1) / 2)
        now, paid, room = pool.benefit[plan], pool.charged(plan, prices), left + held
        parts = [part.compress(pool.benefit.take(part) > now.take(pool.stretch.take(part))) for part in parts]
        fitting, ratio = map(np.concatenate, zip(*(best_in(part, now, paid, room) for part in parts), strict=True))
        stretch = pool.stretch[fitting]
        best = best_of(stretch, ratio)
        best = best[np.argsort(-ratio[best], kind="stable")][: int(np.ceil(_TAKEN_PER_ROUND * len(best)))]
        more = pool.uses(fitting[best], constraints) - held[stretch[best]]
        if not len(taken := fitting[best[funded(more, left)]]):
            return plan
        plan[pool.stretch[taken]], held[pool.stretch[taken]] = taken, pool.uses(taken, constraints)


def _fitting(pool: StrategySet, offers: np.ndarray, constraints: Constraints, room: np.ndarray) -> np.ndarray:
    """Those of the offers that fit into `room` [stretch, row]."""
    for year, cost in zip(pool.year, pool.cost, strict=True):
        cells = pool.stretch.take(offers) * room.shape[1] + year.take(offers)
        offers = offers.compress(cost[offers] <= room.take(cells))
    for row in range(constraints.years, room.shape[1]):
        offers = offers.compress(pool.charged(offers, constraints.use[row]) <= room[pool.stretch[offers], row])
    return offers


def repaired(pool: StrategySet, plan: np.ndarray, constraints: Constraints, offers: np.ndarray) -> np.ndarray:
    """Move roads to other `offers`, least benefit lost for the excess removed first, until no row is broken.

    A year's budget that holds is never broken for it. Where no move helps any more, some excess remains.
    """
    plan, years = plan.copy(), constraints.years
    if (left := pool.left(plan, constraints)).min() >= 0:
        return plan
    uses, stretch = pool.uses(offers, constraints), pool.stretch[offers]
    more = uses - pool.uses(plan, constraints)[stretch]
    while (excess := -left.clip(max=0).sum()) > 0:
        removed = excess - (more - left).clip(0).sum(axis=1)
        helps = np.flatnonzero((removed > 1e-6 * excess) & (more[:, :years] <= left[:years].clip(0)).all(axis=1))
        if not len(helps):
            break
        best = helps[((pool.benefit[plan[stretch[helps]]] - pool.benefit[offers[helps]]) / removed[helps]).argmin()]
        plan[stretch[best]], same = offers[best], stretch == stretch[best]
        left, more[same] = pool.left(plan, constraints), uses[same] - uses[best]
    return plan

"""The prices of money at which the best strategies of all stretches fit the budgets, by column generation."""

from dataclasses import replace

import numpy as np

from pavedesk.programme.solver.constraints import Constraints
from pavedesk.programme.solver.knapsack import Knapsack
from pavedesk.programme.solver.strategy_set import StrategySet, best_of
from pavedesk.runtime.progress import SILENT, Part, Progress

_GROUPS = 48  # of stretches that share a column
_MAX_ROUNDS = 400
_PRICED_WITHIN = 1e-6
_PRIMAL = 4  # HiGHS's code for that simplex method
_SAMPLE = 1500  # stretches
_WORTH_SAMPLING = 1_000_000  # strategies
_FIRST_STEP, _STEP_GROWTH = 0.05, 1.1  # of a price, away from a guess
_GUESSED_WITHIN = 0.1  # of a price. A worse guess takes longer, and ends as well


def money_prices(pool: StrategySet, constraints: Constraints, progress: Progress = SILENT) -> np.ndarray:
    """For each account, the benefit that one more unit of its money would buy."""
    pool = pool.only(np.flatnonzero(pool.affordable(constraints)))
    constraints = replace(constraints, most=constraints.most.clip(0))
    return np.asarray(row_prices(pool, constraints, pool.nothing, progress)[0] @ constraints.use)


def sampled_prices(
    pool: StrategySet, constraints: Constraints, start: np.ndarray, among: np.ndarray, progress: Progress
) -> np.ndarray | None:
    """A guess at `row_prices`, from some of the stretches with their share of the money. None for a small pool."""
    if len(pool) < _WORTH_SAMPLING or (step := len(start) // _SAMPLE) < 3:
        return None
    own, chosen = start[::step], among & (pool.stretch % step == 0) & pool.affordable(constraints)
    chosen[own] = True
    used, sample = constraints.most - pool.left(own, constraints), np.flatnonzero(chosen)
    smaller = replace(constraints, most=used + pool.left(start, constraints) / step)
    return row_prices(pool.only(sample), smaller, np.searchsorted(sample, own), Part(progress, 0, 0))[0]


def row_prices(
    pool: StrategySet, constraints: Constraints, start: np.ndarray, progress: Progress, guess: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The price of each row that gives the lowest bound, and the strategies that the best fractional plan mixes.

    With a `guess`, only the strategies that can be best near it are priced, until no other turns out to be better.
    """
    if guess is None:
        return _generated(pool, constraints, start, progress, None)
    weighed, mixed = np.zeros(len(pool), dtype=bool), start[:0]
    weighed[start] = True
    while True:
        prices = guess @ constraints.use
        net = pool.benefit - pool.priced(prices)
        best = best_of(pool.stretch, net, pool.nothing)
        missed = (net[best] - np.maximum.reduceat(np.where(weighed, net, -np.inf), pool.nothing)).sum()
        if len(mixed) and missed <= _PRICED_WITHIN * abs(net[best].sum() + guess @ constraints.most):
            return guess, mixed
        doubt = pool.priced(_GUESSED_WITHIN * np.abs(prices))
        weighed |= net + doubt >= (net[best] - doubt[best]).take(pool.stretch)
        kept = np.flatnonzero(weighed)
        guess, mixed = _generated(pool.only(kept), constraints, np.searchsorted(kept, start), progress, guess)
        mixed = kept[mixed]


def _generated(
    pool: StrategySet, constraints: Constraints, start: np.ndarray, progress: Progress, guess: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """As `row_prices`, weighing every strategy."""
    accounts, groups = constraints.use.shape[1], min(_GROUPS, len(start))
    group, plans = np.arange(len(start)) % groups, []
    master = Knapsack(constraints, groups, float(np.abs(np.maximum.reduceat(pool.benefit, pool.nothing)).sum()) / 1e4)

    # New columns leave the last solution feasible, so the primal simplex goes on from it.
    master.highs.setOptionValue("simplex_strategy", _PRIMAL)

    def add(plan: np.ndarray) -> None:
        plans.append(plan)
        account, cost = (each.T.take(plan, axis=0) for each in (pool.account, pool.cost))
        cells = (group[:, None] * accounts + account).ravel()
        spending = np.bincount(cells, cost.ravel(), groups * accounts).reshape(groups, accounts)
        master.add(np.arange(groups), np.bincount(group, pool.benefit[plan]), spending @ constraints.use.T)

    add(start)
    trial = np.zeros(len(constraints.most)) if guess is None else guess
    prices, lowest = trial, np.inf
    for number in range(_MAX_ROUNDS):
        progress.report(number / (number + 20), "Pricing each year's money")
        net = pool.priced(-trial @ constraints.use)
        net += pool.benefit
        add(plan := best_of(pool.stretch, net, pool.nothing))
        if (bound := net[plan].sum() + trial @ constraints.most) < lowest:
            prices, lowest = trial, bound
        shares, duals, reached = master.solve()
        if lowest - reached <= _PRICED_WITHIN * abs(lowest):
            break
        # Half a step from the best prices so far damps the swings that column generation is known for.
        trial = duals if number % 4 == 3 else (prices + duals) / 2
        if guess is not None and guess.any():
            step = _FIRST_STEP * _STEP_GROWTH**number * np.maximum(guess, guess.mean() / 4)
            trial = trial.clip(prices - step, prices + step)
    used = shares.reshape(len(plans), groups) > 0
    mixed = np.unique(np.concatenate([plan[mask[group]] for plan, mask in zip(plans, used, strict=True)]))
    return prices, mixed

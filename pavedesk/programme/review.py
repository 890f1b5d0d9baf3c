"""A plan's account of itself: why money is left, what each policy cost, and which poor roads wait."""

from itertools import combinations

import numpy as np

from pavedesk.programme.inputs.policies import Fund, Policy, Share, Standard
from pavedesk.programme.measures.condition import SectionWorks
from pavedesk.programme.measures.score import AT_LIMIT
from pavedesk.programme.planner import Plan, Planner
from pavedesk.programme.problem.problem import Problem
from pavedesk.programme.problem.standards import stop_gap_in
from pavedesk.programme.results import FundResult, PoorRoads, ShareResult, StandardResult, Unspent
from pavedesk.programme.solver.strategy_set import IN_CACHE
from pavedesk.runtime.progress import Progress, share


def unspent(planner: Planner, plan: Plan) -> Unspent:
    """Each year's rest is put down to the best case that could be made for spending more in that year."""
    pool, problem, span = planner.pool, planner.problem, len(plan.budgets)
    later = pool.spent(plan.strategies, problem.horizon)[span:]
    left = problem.extended(plan.budgets) - np.append(plan.spent, later)
    spent = np.zeros((len(plan.strategies), len(left)))
    np.add.at(spent, (np.arange(len(spent)), pool.year[:, plan.strategies]), pool.cost[:, plan.strategies])
    better = np.flatnonzero(pool.benefit > pool.benefit[plan.strategies][pool.stretch])
    applies = {name: np.zeros(len(left), dtype=bool) for name in ("ruled_out", "too_dear", "poor_value")}
    for others in np.array_split(better, len(better) // IN_CACHE + 1):
        stretch, year = pool.stretch[others], pool.year.take(others, axis=1)
        more = pool.cost.T.take(others, axis=0).T.copy() - spent.take(stretch * len(left) + year)
        worthwhile, over = planner.net[others] > planner.net[plan.strategies[stretch]], more > left.take(year)
        fits = ~over.any(axis=0)
        # What is worth its price and fits, yet was not bought, was ruled out by a policy or by the method's order.
        for years, case in zip(applies.values(), (worthwhile & fits, worthwhile & over, fits), strict=True):
            years[year[case & (more > 0)]] = True
    reasons = np.select(list(applies.values()), list(applies), "no_gain")[:span]
    return Unspent(**{name: float(left[:span][reasons == name].sum()) for name in set(reasons.tolist())})


def poor_roads(problem: Problem, works: SectionWorks) -> PoorRoads:
    """`works` are by calendar year."""
    if problem.divided:
        works, problem = works.assign(section=problem.divided[1].section[works["section"]]), problem.whole
    poor = np.flatnonzero(problem.worst_score(problem.years[0]) < AT_LIMIT)
    repairs = works[~stop_gap_in(problem.catalogue)[works["option"]]]
    first = repairs.groupby("section")["year"].min().reindex(poor)
    return PoorRoads(len(poor), later=int((first > problem.years[0]).sum()), never=int(first.isna().sum()))


def approved_kept(problem: Problem, works: SectionWorks) -> float | None:
    """Of the area of the works that were approved for these years, the part that `works` keep."""
    approved, area = problem.approved[problem.approved["year"].isin(problem.years)], problem.roads.lane_km
    if approved.empty:
        return None
    return float(area[approved.merge(works[list(approved)])["section"]].sum() / area[approved["section"]].sum())


def policy_results(
    planner: Planner, plan: Plan, progress: Progress
) -> tuple[ShareResult | FundResult | StandardResult, ...]:
    """What a policy costs is the benefit that the same method gains when it alone is waived."""
    problem, policies = planner.problem, planner.problem.settings.policies
    results: list[ShareResult | FundResult | StandardResult] = []
    for number, policy in enumerate(policies):
        step = share(progress, number, len(policies))
        free = planner.without(policy).solve(plan.budgets, problem.settings.method, step, quick=True, start=plan)
        lost = max(free.benefit - plan.benefit, 0) / free.benefit if free.benefit > 0 else 0.0
        match policy:
            case Standard():
                results.append(_standard(planner, plan, policy, lost))
            case Share():
                part = _spent_on(planner, plan, (policy,)).sum() / max((plan.spent - plan.mobilisation).sum(), 1)
                results.append(ShareResult(policy, lost, float(part)))
            case Fund():
                funds = [each for each in policies[: number + 1] if isinstance(each, Fund)]
                results.append(
                    FundResult(policy, lost, _drawn(planner, plan, funds) - _drawn(planner, plan, funds[:-1]))
                )
    return tuple(results)


def _spent_on(planner: Planner, plan: Plan, policies: tuple[Policy, ...]) -> np.ndarray:
    """In each year, on the works that any of them covers."""
    kinds, pool = planner.problem.kinds, planner.pool
    accounts, costs = (each[:, plan.strategies].ravel() for each in (pool.account, pool.cost))
    spent = (kinds.committed + np.bincount(accounts, costs, len(kinds.committed))).reshape(kinds.count, -1)
    covered = kinds.covers[[policy in policies for policy in kinds.policies]].any(axis=0)
    return np.asarray(spent[covered].sum(axis=0)[: len(plan.budgets)])


def _drawn(planner: Planner, plan: Plan, funds: list[Fund]) -> float:
    """The most of the plan that these funds can pay between them: in each year, the least cut of that flow."""
    cuts = [
        _spent_on(planner, plan, spare) + sum(fund.amount for fund in funds if fund not in spare)
        for count in range(len(funds) + 1)
        for spare in combinations(funds, count)
    ]
    return float(np.min(cuts, axis=0).sum())


def _standard(planner: Planner, plan: Plan, standard: Standard, lost: float) -> StandardResult:
    problem, pool, chosen = planner.problem, planner.pool, plan.strategies
    number = problem.settings.policies.index(standard)
    shortfall, cost = pool.shortfall[number], pool.cost.sum(axis=0)
    least = np.minimum.reduceat(shortfall, pool.nothing)
    cheapest = np.minimum.reduceat(np.where(shortfall == least[pool.stretch], cost, np.inf), pool.nothing)
    length = problem.stretches.total(problem.roads.centre_line_m)
    short = shortfall[chosen] > least
    return StandardResult(
        standard,
        lost,
        failing_m=float(length[shortfall[chosen] > 0].sum()),
        beyond_help_m=float(length[least > 0].sum()),
        patched_m=float(length[pool.patched[number, chosen] > 0].sum()),
        needs=float(cheapest[short].sum()),
    )

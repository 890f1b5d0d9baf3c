"""One problem, searched once, that can then be solved quickly for any budget and by any method."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pavedesk.programme.inputs.policies import Policy
from pavedesk.programme.measures.condition import SectionWorks
from pavedesk.programme.problem.problem import Problem
from pavedesk.programme.projects.contracts import (
    StretchWorks,
    ordered_works,
    packaged,
    with_mobilisation,
    yearly_mobilisation,
)
from pavedesk.programme.projects.ranking import section_works
from pavedesk.programme.solver.constraints import Constraints, constraints_for
from pavedesk.programme.solver.lots import without_small_lots
from pavedesk.programme.solver.optimal import optimal
from pavedesk.programme.solver.paths import NOTHING
from pavedesk.programme.solver.prices import money_prices, sampled_prices
from pavedesk.programme.solver.rules import benefit_cost, repaired, upgraded, worst_first
from pavedesk.programme.solver.strategies import strategies_of
from pavedesk.programme.solver.strategy_set import StrategySet, best_of
from pavedesk.runtime.caching import cached_property
from pavedesk.runtime.progress import SILENT, Part, Progress

_STANDARDS_FIRST = 1000  # a lane-km that fails a standard for a year, against the most that one can gain in all


@dataclass(frozen=True, eq=False)
class Plan:
    strategies: np.ndarray  # one of the pool's for each stretch, with its works of the look-ahead
    budgets: np.ndarray
    spent: np.ndarray  # in each year, with pinned and committed works, and mobilisation
    benefit: float  # with that of the look-ahead, less the value of the money that the plan is free to spend
    upper_bound: float | None  # from the optimiser
    shortfall: float  # lane-km × the years in which a standard is failed
    mobilisation: np.ndarray | float = 0.0  # in each year


@dataclass(frozen=True, eq=False)
class Planner:
    problem: Problem
    pool: StrategySet
    complete: bool  # whether the pool has every strategy that the constraints allow
    waived: tuple[Policy, ...] = ()

    @classmethod
    def of(cls, problem: Problem, progress: Progress = SILENT) -> "Planner":
        return cls(problem, *strategies_of(problem, progress))

    def with_settings(self, *, least_value: float) -> "Planner":
        """With another value of money, which needs no new search."""
        settings = replace(self.problem.settings, least_value=least_value)
        return replace(self, problem=replace(self.problem, settings=settings))

    def for_problem(self, problem: Problem, progress: Progress = SILENT) -> "Planner":
        """For one that differs only in budgets or the value of money. Other stretches need a new search."""
        own = self.problem
        same = np.array_equal(problem.stretches.starts, own.stretches.starts) and np.array_equal(
            problem.phases, own.phases
        )
        return replace(self, problem=problem) if same else Planner.of(problem, progress)

    def without(self, *policies: Policy) -> "Planner":
        return replace(self, waived=(*self.waived, *policies))

    @cached_property
    def net(self) -> np.ndarray:
        """Each strategy's benefit, less the value of its money."""
        return np.asarray(self.pool.benefit - self.problem.value_of_money * self.pool.priced(self._present_worth))

    @cached_property
    def shortfall(self) -> np.ndarray:
        """Each strategy's, over the standards that hold. A year under a stop-gap repair counts half."""
        held = np.array([each.standard not in self.waived for each in self.problem.minimums], dtype=bool)
        return np.asarray((self.pool.shortfall[held] - self.pool.patched[held] / 2).sum(axis=0))

    @cached_property
    def _present_worth(self) -> np.ndarray:
        """Of each account's money."""
        settings, years = self.problem.settings, np.arange(self.problem.horizon)
        return np.tile(settings.present_worth(years) / settings.price_level(years), self.problem.kinds.count)

    @cached_property
    def _preferred(self) -> StrategySet:
        """The pool, with the net benefit and a premium on every work that is as it was approved."""
        pool, problem = self.pool, self.problem
        if problem.approved.empty:
            return replace(pool, benefit=self.net)
        every = np.arange(len(pool))
        slot = pool.last_work(every)
        kept = problem.as_approved[pool.stretch, pool.year[slot, every], pool.option[slot, every]]
        own = problem.settings.keep_approved * (pool.benefit - pool.benefit[pool.parent]).clip(0) * kept
        premium = own
        for _ in range(len(pool.cost) - 1):
            premium = own + premium[pool.parent]
        return replace(pool, benefit=self.net + premium)

    @cached_property
    def _standards_first(self) -> StrategySet:
        pool, problem = self._preferred, self.problem
        if not self.shortfall.any():
            return pool
        most = (np.abs(pool.benefit) / problem.stretches.total(problem.roads.lane_km)[pool.stretch]).max()
        made_good = self.shortfall[pool.nothing][pool.stretch] - self.shortfall
        return replace(pool, benefit=pool.benefit + _STANDARDS_FIRST * (most or 1.0) * made_good)

    def constraints(self, budgets: np.ndarray, *, set_aside: bool = False) -> Constraints:
        kinds, dearest = self.problem.kinds, np.maximum.reduceat(self.pool.dearest, self.pool.nothing).sum()
        held = [place for place, policy in enumerate(kinds.policies) if policy not in self.waived]
        budgets = np.where(np.isinf(budgets), 100 * (dearest + self.problem.committed.max()), budgets)
        policies = [kinds.policies[place] for place in held]
        rules = self.problem.extended(budgets), policies, kinds.covers[held], kinds.committed
        return constraints_for(*rules, look_ahead=self.problem.settings.look_ahead, set_aside=set_aside)

    def prices(self, budgets: np.ndarray, progress: Progress = SILENT) -> np.ndarray:
        """For each account, the benefit that one more unit of its money would buy under these budgets."""
        return money_prices(self._standards_first, self.constraints(budgets), progress)

    def best_at(self, prices: np.ndarray, budgets: np.ndarray) -> np.ndarray:
        """The strategy that each stretch would choose by itself, with money at these prices."""
        pool = self._standards_first
        net = np.where(pool.affordable(self.constraints(budgets)), pool.benefit - pool.priced(prices), -np.inf)
        return best_of(pool.stretch, net, pool.nothing)

    def listed(self, strategies: np.ndarray) -> np.ndarray:
        """Each without its works of the look-ahead."""
        pool = self.pool
        for _ in pool.cost:
            later = pool.year[:, strategies].max(axis=0) >= len(self.problem.years)
            strategies = np.where(later, pool.parent[strategies], strategies)
        return strategies

    def _spent(self, strategies: np.ndarray) -> np.ndarray:
        """In each of the programme's years, with pinned and committed works."""
        return np.asarray(self.pool.spent(self.listed(strategies), len(self.problem.years)) + self.problem.committed)

    def solve(
        self,
        budgets: np.ndarray | float,
        method: str = "optimal",
        progress: Progress = SILENT,
        *,
        quick: bool = False,
        start: Plan | None = None,
    ) -> Plan:
        """Pinned and committed works stand under every budget, even one that is too small for them.

        `quick` leaves out the optimiser's last search. The plan is no worse than `start`, if that fits the budgets.
        The bound is that of plans with no minimum contract and no mobilisation, so it holds for those with them.
        """
        budgets = np.floor(np.broadcast_to(budgets, len(self.problem.years))).astype("float64")
        plan = first = self._solve(budgets, method, progress, quick=quick, start=start)
        held_back, late = np.zeros(len(budgets)), Part(progress, 1, 1)
        while True:
            mobilisation = self._mobilisation(plan.strategies)
            over = (plan.spent + mobilisation > budgets) & (plan.spent > self.problem.committed)
            if not over.any():
                break
            # Fewer works need fewer contracts, so both are cut in proportion.
            due = np.ceil(budgets[over] * mobilisation[over] / (plan.spent + mobilisation)[over])
            held_back[over] = np.maximum(due, held_back[over] + np.ceil(self.problem.settings.mobilisation / 2))
            plan = self._solve(budgets - held_back, method, late, quick=True, start=None)
        chosen = [plan.strategies]
        if start and (start.spent <= budgets).all():
            chosen += [start.strategies] * bool(self.pool.left(start.strategies, self.constraints(budgets)).min() >= 0)
        best = max(chosen, key=lambda each: self._standards_first.benefit[each].sum() - self._mobilisation_worth(each))
        mobilisation, benefit = self._mobilisation(best), float(self.net[best].sum()) - self._mobilisation_worth(best)
        spent = self._spent(best) + mobilisation
        bound = None if first.upper_bound is None else max(first.upper_bound, benefit)
        return Plan(best, budgets, spent, benefit, bound, float(self.pool.shortfall[:, best].sum()), mobilisation)

    def _mobilisation(self, strategies: np.ndarray) -> np.ndarray:
        if not self.problem.settings.mobilisation:
            return np.zeros(len(self.problem.years))
        return yearly_mobilisation(self.problem, self._stretch_works(strategies))

    def _stretch_works(self, strategies: np.ndarray) -> StretchWorks:
        strategies = self.listed(strategies)
        slot, stretch = np.nonzero(self.pool.option[:, strategies] != NOTHING)
        free = {name: getattr(self.pool, name)[slot, strategies[stretch]] for name in ("year", "option", "cost")}
        works = pd.concat([pd.DataFrame({"stretch": stretch, "choice": -1, **free}), ordered_works(self.problem)])
        return works.astype("int64").reset_index(drop=True)

    def _mobilisation_worth(self, strategies: np.ndarray) -> float:
        """The benefit that its money must buy."""
        worth = self._present_worth[: len(self.problem.years)]
        return self.problem.value_of_money * float(self._mobilisation(strategies) @ worth)

    def _lettable(
        self,
        plan: np.ndarray,
        constraints: Constraints,
        first: np.ndarray,
        among: np.ndarray | None = None,
        guess: np.ndarray | None = None,
    ) -> tuple[np.ndarray, np.ndarray]:
        """As `without_small_lots`. `first` is a plan that keeps to the constraints.

        The money that is freed is spent by the optimiser `among` these strategies, or else down a list.
        """
        pool = self._standards_first

        def spend_again(rest: np.ndarray, is_open: np.ndarray) -> np.ndarray:
            fits = pool.left(rest, constraints).min() >= 0
            if fits and among is None:
                return upgraded(pool, rest, constraints, self._present_worth, np.flatnonzero(is_open))
            if not fits and not is_open[rest := first].all() and constraints.most.min() >= 0:
                rest = pool.nothing
            offers = is_open if among is None else is_open & among
            return optimal(pool, constraints, rest, among=offers, quick=True, guess=guess).plan

        return without_small_lots(self.problem, pool, self.shortfall, plan, spend_again)

    def _solve(self, budgets: np.ndarray, method: str, progress: Progress, *, quick: bool, start: Plan | None) -> Plan:
        """With nothing held back for mobilisation."""
        pool, bound = self._standards_first, None
        constraints = self.constraints(budgets)
        # Committed works can break a share by themselves. It then holds as far as other works can make it.
        first = pool.nothing
        if constraints.most.min() < 0:
            first = repaired(pool, first, constraints, np.flatnonzero(pool.parent == pool.nothing[pool.stretch]))
            constraints = replace(constraints, most=constraints.most - pool.left(first, constraints).clip(max=0))
        if start and pool.left(start.strategies, constraints).min() >= 0:
            first = start.strategies
        if method == "optimal":
            chosen, bound = self._optimal(constraints, first, progress, quick=quick)
        else:
            chosen = self._by_rule(method, self.constraints(budgets, set_aside=True), progress)
            if pool.left(chosen, constraints).min() < 0:
                chosen = self._cut_back(chosen, constraints, first, progress)
            chosen = max(chosen, first, key=lambda each: pool.benefit[each].sum())
            chosen = self._lettable(chosen, constraints, first)[0]
        benefit, shortfall = float(self.net[chosen].sum()), float(pool.shortfall[:, chosen].sum())
        return Plan(chosen, budgets, self._spent(chosen), benefit, bound, shortfall)

    def _optimal(
        self, constraints: Constraints, first: np.ndarray, progress: Progress, *, quick: bool
    ) -> tuple[np.ndarray, float]:
        """A plan that can be let, and a bound on those that meet the standards as well.

        Small lots are closed on the rounded plan, so that the slow search is made once, among the lots that stay.
        """
        pool, among, start = self._preferred, np.ones(len(self.pool), dtype=bool), first
        if self.shortfall.any():
            guess = sampled_prices(self._standards_first, constraints, start, among, progress)
            start = optimal(
                self._standards_first, constraints, start, Part(progress, 0, 0.3), wide=False, guess=guess
            ).plan
            among, progress = self.shortfall <= self.shortfall[start][pool.stretch], Part(progress, 0.3, 1)
        guess = sampled_prices(pool, constraints, start, among, progress)
        solution = optimal(pool, constraints, start, Part(progress, 0, 0.5), among=among, quick=True, guess=guess)
        promising = solution.promising
        guess = solution.prices if quick or guess is not None else None
        # These prices say nothing of those with the standards first.
        again = None if self.shortfall.any() else guess
        chosen, is_open = self._lettable(solution.plan, constraints, first, promising, again)
        if not quick:
            offers = among & promising & is_open
            searched = optimal(pool, constraints, chosen, Part(progress, 0.5, 1), among=offers, guess=guess)
            solution = searched if np.array_equal(offers, among) else solution
            better = self._lettable(searched.plan, constraints, first, promising, again)[0]
            chosen = max(chosen, better, key=lambda each: self._standards_first.benefit[each].sum())
        return chosen, solution.upper_bound - float((pool.benefit - self.net)[solution.plan].sum())

    def _by_rule(self, method: str, constraints: Constraints, progress: Progress) -> np.ndarray:
        if method == "benefit-cost":
            return benefit_cost(self._standards_first, constraints, self._present_worth, progress)
        traffic = self.problem.stretches.reduce(np.maximum, self.problem.roads.traffic)
        return worst_first(self._standards_first, constraints, traffic)

    def _cut_back(
        self, plan: np.ndarray, constraints: Constraints, start: np.ndarray, progress: Progress
    ) -> np.ndarray:
        """Where a group did not spend what was set aside for it, others give up works until the shares hold."""
        among = np.zeros(len(self.pool), dtype=bool)
        for _ in range(len(self.pool.cost) + 1):
            among[plan], plan = True, self.pool.parent[plan]
        return optimal(self._standards_first, constraints, start, progress, among=among, wide=False).plan

    def works(self, plan: Plan) -> SectionWorks:
        """By calendar year, with their `cost` and mobilisation, and with the pinned and committed works."""
        problem, pool, chosen = self.problem, self.pool, self.listed(plan.strategies)
        if problem.settings.mobilisation:
            lines = self._stretch_works(chosen)
            rows = with_mobilisation(section_works(problem, lines), packaged(problem, lines))
            return rows[["section", "year", "option", "cost"]].assign(year=rows["year"] + problem.years[0])
        slot, stretch = np.nonzero(pool.option[:, chosen] != NOTHING)
        sections, line = problem.stretches.members(stretch)
        year, option = (each[slot, chosen[stretch]][line].astype("int64") for each in (pool.year, pool.option))
        free = {"section": sections, "year": year, "option": option, "cost": problem.cost(sections, option, year)}
        works = pd.concat([pd.DataFrame(free), problem.fixed[list(free)]], ignore_index=True)
        return works.assign(year=works["year"] + problem.years[0])

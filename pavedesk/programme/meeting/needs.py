"""The least even budget with which the programme meets a target."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pavedesk.domain.schema import AnyTable
from pavedesk.programme.inputs.policies import Fund
from pavedesk.programme.inputs.targets import Need, Target
from pavedesk.programme.outlook import condition_in
from pavedesk.programme.planner import Plan, Planner
from pavedesk.programme.solver.constraints import overdrawn
from pavedesk.runtime.caching import cached_property
from pavedesk.runtime.progress import SILENT, LabelledPart, Progress

LESS = 0.95  # of a need: so much is tried too, and does not meet the target
WITHIN = 0.03
_PARTS_OF_THE_MEAN = (1.5, 1, 0.85, 0.7)  # of what unlimited money spends in a year
_CLEARED = 0.05  # of the backlog with no works
_NEARLY = 0.99


def planner_for(planner: Planner, budgets: np.ndarray | float) -> Planner:
    """With a stretch that is too dear for these budgets split into phases, as planning with them would split it."""
    problem = planner.problem
    most = problem.dearest_phase_under(budgets)
    if np.isinf(problem.dearest_phase) and problem.stretches.total(problem.repair_due).max(initial=0) <= most:
        return planner
    return planner.for_problem(problem.in_phases(most))


@dataclass(frozen=True, eq=False)
class Trials:
    """Plans under even budgets, each made once. A trial that is not `quick` is the very plan that planning makes."""

    planner: Planner
    years: Sequence[int]  # for which the condition is wanted
    progress: Progress = SILENT
    pause: int = 0  # years at the start in which only pinned and committed works are paid for
    _made: dict[tuple[float, bool], tuple[Plan, AnyTable]] = field(default_factory=dict, init=False)

    def outcome(self, budget: float, *, quick: bool = True) -> tuple[Plan, AnyTable]:
        """The plan, and the condition by year."""
        if (budget, quick) not in self._made:
            problem, done = self.planner.problem, len(self._made) / (len(self._made) + 6)
            step = LabelledPart(self.progress, done, done, "Trying budgets")
            step.report(0)
            budgets = np.where(np.arange(len(problem.years)) < self.pause, problem.committed, budget)
            planner = planner_for(self.planner, budgets)
            plan = planner.solve(budgets, problem.settings.method, step, quick=quick)
            self._made[budget, quick] = plan, condition_in(planner.problem, planner.works(plan), self.years)
        return self._made[budget, quick]

    def margin(self, targets: Sequence[Target], budget: float, *, quick: bool = True) -> float:
        """Of the target that is worst met, as a part of its level."""
        return min(each.margin(self.outcome(budget, quick=quick)[1]) / (abs(each.level) or 1) for each in targets)

    @cached_property
    def least(self) -> float:
        """The budget that holds the funds, and pays for pinned and committed works."""
        problem, kinds = self.planner.problem, self.planner.problem.kinds
        funds = sum(policy.amount for policy in kinds.policies if isinstance(policy, Fund))
        fixed = float(self.outcome(0)[0].spent[self.pause :].max())
        budgets = np.full(problem.horizon, max(funds, problem.committed.max()))
        both = overdrawn(budgets, kinds.policies, kinds.covers, kinds.committed)
        return float(math.ceil(fixed + funds if both else max(fixed, funds)))

    @cached_property
    def ample(self) -> list[float]:
        """Falling from that of unlimited money's dearest year. Less may end better, since its works come later."""
        spent = self.outcome(np.inf)[0].spent[self.pause :]
        peak, means = float(spent.max()), [part * float(spent.mean()) for part in _PARTS_OF_THE_MEAN]
        budgets = peak, math.sqrt(peak * means[0]), *means
        return [max(rounded_up(min(each, peak)), self.least) for each in budgets]

    def best(self, target: Target) -> float:
        """The budget that comes nearest to the target, or passes it by most."""
        return max(reversed(self.ample), key=lambda budget: self.margin([target], budget))

    def nearest(self, target: Target) -> Target:
        """Nearly all the way from no works to the best. The rest would take far more money for next to nothing."""
        best, alone = (target.worst(self.outcome(each)[1]) for each in (self.best(target), self.least))
        return replace(target, level=alone + _NEARLY * (best - alone))

    def least_for(self, *targets: Target) -> float | None:
        """A budget that was tried and met the targets, where `LESS` of it did not. None if none was found."""

        def meets(budget: float, *, quick: bool = False) -> bool:
            return self.margin(targets, budget, quick=quick) >= 0

        if meets(self.least, quick=True) and meets(self.least):
            return self.least
        ample = self.ample[::-1]
        if (high := next((each for each in ample if meets(each, quick=True)), None)) is None:
            return None
        low = max(each for each in (self.least, *ample) if each < high or each == self.least)
        while high - low > WITHIN * high:
            below, above = (self.margin(targets, each) for each in (low, high))
            # Money buys ever less, so the margin is nearly straight against its root.
            along = below / (below - above or 1)
            if above and _between(low, high, along) > (1 - WITHIN) * high:
                break
            # Aim a little high, to end on a budget that meets them. Keep off the ends, to close in.
            guess = min(
                max((1 + WITHIN / 3) * _between(low, high, along), _between(low, high, 0.1)), _between(low, high, 0.9)
            )
            if (trial := rounded_up(guess)) >= high:
                break
            low, high = (low, trial) if meets(trial, quick=True) else (trial, high)
        while not meets(high):
            if high >= ample[-1]:
                return None
            high = min(rounded_up((1 + WITHIN) * high + 1), ample[-1])
        # Projects are whole, so less money now and then does better.
        while (less := float(math.floor(LESS * high))) >= self.least and less < high and meets(less):
            high = less
        return high


def need_for(planner: Planner, target: Target, progress: Progress = SILENT) -> Need:
    return need_with_plan(planner, target, progress)[0]


def need_with_plan(planner: Planner, target: Target, progress: Progress = SILENT) -> tuple[Need, Planner, Plan]:
    """By the project's own aim, method and policies. Its least value for money is waived where that needs less."""
    planner = planner_for(planner, np.inf)
    own = trials = Trials(planner, target.years, progress)
    waivable = planner.problem.settings.least_value > 0 and planner.problem.aim.usual_value is not None
    free = Trials(planner.with_settings(least_value=0), target.years, progress) if waivable else own
    clears = False
    if (target.column, target.level) == ("backlog", 0):
        # Any road may fail sooner than forecast, so some backlog is always expected.
        left, alone = (target.worst(free.outcome(each)[1]) for each in (free.best(target), free.least))
        if clears := 0 < left <= _CLEARED * alone:
            target = replace(target, level=_CLEARED * alone)
    budget = own.least_for(target)
    if waivable and (budget is None or (budget > own.least and free.margin([target], LESS * budget) >= 0)):
        other = free.least_for(target)
        if budget is None or (other is not None and other < budget):
            trials, budget = free, other
    tried = trials.least_for(trials.nearest(target)) if budget is None else budget
    tried = trials.best(target) if tried is None else tried
    plan, by_year = trials.outcome(tried, quick=False)
    need = Need(target, tried, target.margin(by_year) >= 0, target.worst(by_year), trials is not own, clears)
    return need, planner_for(trials.planner, tried), plan


def _between(low: float, high: float, along: float) -> float:
    return (math.sqrt(low) + along * (math.sqrt(high) - math.sqrt(low))) ** 2


def rounded_up(amount: float) -> float:
    """To three figures."""
    step = 10 ** max(math.floor(math.log10(max(amount, 1))) - 2, 0)
    return float(math.ceil(amount / step) * step)

"""From a problem to a programme, by any of the methods."""

import numpy as np
import pandas as pd

from pavedesk.domain.network import PLACE
from pavedesk.programme.inputs.policies import Fund
from pavedesk.programme.measures.condition import SectionWorks
from pavedesk.programme.outlook import condition_in
from pavedesk.programme.pavements.road_users import ROUGHNESS
from pavedesk.programme.planner import Plan, Planner
from pavedesk.programme.problem.carbon import works_carbon
from pavedesk.programme.problem.problem import Problem
from pavedesk.programme.projects.contracts import ordered_works, yearly_mobilisation
from pavedesk.programme.projects.evidence import evidence_for
from pavedesk.programme.projects.left_out import why_not
from pavedesk.programme.projects.ranking import ranked
from pavedesk.programme.results import PER, FundResult, Gaps, Programme, ShareResult, StandardResult
from pavedesk.programme.review import approved_kept, policy_results, poor_roads, unspent
from pavedesk.programme.solver.constraints import overdrawn
from pavedesk.runtime.errors import Action, Refusal, Remedy
from pavedesk.runtime.progress import SILENT, Part, Progress, share


def check_budgets(problem: Problem) -> None:
    """Refuse budgets that cannot hold their funds, or pay for their pinned and committed works."""
    if not problem.settings.budgets:
        raise Refusal("There is no budget yet.", Remedy(Action.SET_BUDGET))
    budgets, currency = problem.settings.yearly_budgets, problem.catalogue.currency
    fixed = problem.committed + yearly_mobilisation(problem, ordered_works(problem))
    over = [
        f"in {year} by {cost - budget:,.0f} {currency} ({cost:,.0f} against {budget:,.0f})"
        for year, cost, budget in zip(problem.years, fixed, budgets, strict=True)
        if cost > budget
    ]
    if over:
        raise Refusal(
            f"Committed and pinned works alone exceed the budget {', and '.join(over)}.",
            "Raise that budget, or move or remove some of those works.",
        )
    funds = [policy for policy in problem.kinds.policies if isinstance(policy, Fund)]
    if (held := sum(fund.amount for fund in funds)) > budgets.min():
        raise Refusal(
            f"The funds hold {held:,.0f} {currency} a year, which is more than the budget that they are part of.",
            "Give the whole budget, with the funds in it.",
        )
    if overdrawn(problem.extended(budgets), problem.kinds.policies, problem.kinds.covers, problem.kinds.committed):
        raise Refusal(
            "Committed and pinned works need more than the money that may pay for them, once the funds are set aside.",
            "Raise the budget, widen a fund, or move or remove some of those works.",
        )


def planner_of(problem: Problem, progress: Progress = SILENT, searched: Planner | None = None) -> Planner:
    """For budgets that pass `check_budgets`. One that was `searched` under other budgets may save the search."""
    check_budgets(problem)
    return searched.for_problem(problem, progress) if searched else Planner.of(problem, progress)


def planned_by(planner: Planner, progress: Progress = SILENT) -> Programme:
    """Under the budgets and by the method of its settings."""
    settings = planner.problem.settings
    plan = planner.solve(settings.yearly_budgets, settings.method, Part(progress, 0, 0.4))
    return programme_of(planner, plan, Part(progress, 0.4, 1))


def programme_of(planner: Planner, plan: Plan, progress: Progress = SILENT) -> Programme:
    """The plan as projects with their reasons. The planner's settings must hold the plan's budgets and method."""
    problem, planned = planner.problem, planner.works(plan)
    evidence = evidence_for(problem, planner.pool, plan.strategies, Part(progress, 0, 0.3))
    projects, works = ranked(problem, evidence)
    policies = policy_results(planner, plan, Part(progress, 0.3, 0.6))
    return Programme(
        problem.settings,
        problem.catalogue,
        tuple(problem.choices),
        problem.years[0],
        {each.forecast.indicator.name: each.response for each in problem.rated},
        projects,
        works,
        why_not(problem, planner.pool, planner.net, plan.strategies, evidence, projects),
        _by_year(problem, projects, planned, Part(progress, 0.6, 1)),
        plan.benefit,
        plan.upper_bound,
        _gaps(problem),
        _earlier_works(problem),
        benefit_unit=problem.aim.unit,
        least_value=PER * problem.value_of_money,
        complete=planner.complete,
        unspent=unspent(planner, plan),
        poor_roads=poor_roads(problem, planned),
        shares=tuple(each for each in policies if isinstance(each, ShareResult)),
        funds=tuple(each for each in policies if isinstance(each, FundResult)),
        standards=tuple(each for each in policies if isinstance(each, StandardResult)),
        approved_kept=approved_kept(problem, planned),
        survey_year=problem.network.latest_year,
        minimum_contract=problem.minimum_contract,
        median_survey_year=int(np.quantile(problem.survey_year[problem.survey_year > 0], 0.5, method="higher")),
    )


def _earlier_works(problem: Problem) -> pd.DataFrame:
    works, treatments = problem.earlier.reset_index(drop=True), problem.catalogue.treatments
    classes = pd.array([each.treatment_class for each in treatments], dtype="str").take(works["option"])
    table = works.join(problem.network.sections[PLACE], on="section")[["year", "option", "cost", *PLACE]]
    return table.assign(rank=0, length_m=problem.roads.length_m[works["section"]], treatment_class=classes)


def _by_year(problem: Problem, projects: pd.DataFrame, works: SectionWorks, progress: Progress) -> pd.DataFrame:
    years = problem.years
    alone = condition_in(problem, works[:0], [problem.start_year, *years], share(progress, 0, 2), bands=True)
    sums = {"cost": ("cost", "sum"), "projects": ("cost", "size"), "length_m": ("length_m", "sum")}
    planned = projects.groupby("year").agg(**sums).reindex(years, fill_value=0)
    planned = planned.assign(budget=problem.settings.yearly_budgets, committed=problem.committed)
    carbon = np.bincount(works["year"] - years[0], works_carbon(problem, works), len(years))
    planned = planned.assign(unspent=planned["budget"] - planned["cost"], works_co2_t=carbon)
    planned = planned.join(condition_in(problem, works, years, share(progress, 1, 2), bands=True))
    table = pd.concat([alone[:1], planned]).rename_axis("year").reset_index()
    return table.join(alone.add_suffix("_untreated").reset_index(drop=True))


def _gaps(problem: Problem) -> Gaps:
    stretches, problem = len(problem.stretches), problem.whole
    roads, sections = problem.roads, problem.network.sections
    scored = {each.forecast.indicator.name for each in problem.rated}
    rough = [each.forecast.sections for each in problem.rated if each.forecast.indicator.name == ROUGHNESS]
    placed = list(zip(problem.choices, problem.chosen_sections, strict=True))
    return Gaps(
        sections=len(sections),
        stretches=stretches,
        no_forecast=int((problem.survey_year == 0).sum()),
        no_length=int(roads.length_assumed.sum()),
        assumed_length_m=float(roads.length_m[roads.length_assumed].max(initial=0)),
        no_lanes=int(roads.lanes_assumed.sum()),
        no_traffic=int(roads.traffic_assumed.sum()),
        no_chainage=int(sections["from_m"].isna().sum()),
        recorded=int((roads.paved >= problem.years[0]).sum()),
        surfaces={name: problem.catalogue.surface(name) for name in sorted(sections["pavement_type"].unique())},
        untested=tuple(each.forecast.indicator.label for each in problem.rated if not each.tested),
        no_user_cost=len(sections) - sum(int(np.isfinite(problem.users.fuel[at]).sum()) for at in rough),
        both_ways=int((roads.carriageways.share < 1).sum()),
        unscored=tuple(name for name in problem.network.measured if name not in scored),
        lost_choices=tuple(choice for choice, found in placed if not len(found)),
        untimely_choices=tuple(c for c, found in placed if len(found) and c.is_works and c.year not in problem.years),
    )

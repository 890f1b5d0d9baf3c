"""The questions that a budget meeting asks. None changes the project, and `settings` hold for one question only."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pavedesk.programme.inputs.catalogue import Catalogue
from pavedesk.programme.inputs.targets import main_indicator
from pavedesk.programme.meeting.assets import life_counted
from pavedesk.programme.meeting.curve import Curve, curve_of
from pavedesk.programme.meeting.holding import asked_of
from pavedesk.programme.meeting.needs import need_for, need_with_plan, planner_for
from pavedesk.programme.meeting.replay import forecast_then, replayed
from pavedesk.programme.meeting.side_by_side import groups_by, halfway, results_of
from pavedesk.programme.meeting.targets import HOLD, target_of
from pavedesk.programme.meeting.waiting import network_delay, project_delays
from pavedesk.programme.pavements.quantities import quantities
from pavedesk.programme.planner import Plan, Planner
from pavedesk.programme.planning import check_budgets
from pavedesk.reports.programme import answers
from pavedesk.reports.programme.answers import Answer, with_notes
from pavedesk.reports.programme.summary import cautions
from pavedesk.reports.programme.wording import Wording
from pavedesk.reports.tables import format_of, write_table
from pavedesk.runtime.errors import Action, Refusal, Remedy
from pavedesk.runtime.progress import SILENT, Part, Progress, share
from pavedesk.workspace.filter import column_named
from pavedesk.workspace.forecasts.models import current_forecasts
from pavedesk.workspace.programme import named_plans
from pavedesk.workspace.programme.exports import FORMATS
from pavedesk.workspace.programme.inputs import set_settings
from pavedesk.workspace.programme.named_plans import NAMED
from pavedesk.workspace.programme.planning import make_plan
from pavedesk.workspace.programme.plans import (
    PROGRAMME,
    current_programme,
    holding_of,
    problem_in,
    programme_is_stale,
    project_works,
)
from pavedesk.workspace.state.letterhead import letterhead_of
from pavedesk.workspace.state.provenance import SYNTHETIC, about
from pavedesk.workspace.state.slots import CATALOGUE, LIMITS, NETWORK, PREFERENCES, SETTINGS, indicators_of, model_slot
from pavedesk.workspace.state.snapshot import Snapshot

_UNPLANNED = "These figures rest on the catalogue's prices. Plan once to see what else had to be assumed."


def wording_of(snapshot: Snapshot, catalogue: Catalogue | None = None) -> Wording:
    """In the currency of this catalogue, or of the project's."""
    catalogue = catalogue or snapshot.get(CATALOGUE)
    return Wording(indicators_of(snapshot), snapshot.get(PREFERENCES).units, catalogue.currency)


def _labelled(snapshot: Snapshot, answer: Answer) -> Answer:
    return with_notes(answer, [SYNTHETIC] * snapshot.get(PREFERENCES).synthetic)


def _priced(snapshot: Snapshot, answer: Answer) -> Answer:
    """With the current programme's cautions, since the same prices and assumptions lie behind it."""
    programme = None if programme_is_stale(snapshot) else snapshot.find(PROGRAMME)
    notes = cautions(programme, snapshot.get(PREFERENCES).units) if programme else [_UNPLANNED]
    return _labelled(snapshot, with_notes(answer, notes))


def _asked(snapshot: Snapshot, settings: dict[str, Any]) -> Snapshot:
    """With these settings. Budgets that each belong to a year are dropped where the years change."""
    network, stored = snapshot.get(NETWORK), snapshot.get(SETTINGS)
    asked = replace(replace(stored, budgets=()).as_of(network.latest_year), **settings)
    if len(stored.budgets) == 1 or asked.span_for(network) == stored.span_for(network):
        asked = replace(asked, budgets=stored.budgets)
    return set_settings(snapshot, asked)


def needs(
    snapshot: Snapshot,
    progress: Progress = SILENT,
    *,
    target: str = HOLD,
    by: int | None = None,
    output: Path | None = None,
    **settings: Any,
) -> Answer:
    """Refuses a target that no budget meets, and says what can be reached. `output` gets the plan that meets it."""
    if output:
        format_of(output, FORMATS)
    problem, words = problem_in(asked := _asked(snapshot, settings)), wording_of(snapshot)
    wanted = target_of(target, problem, by)
    planner = Planner.of(problem, Part(progress, 0, 0.1))
    kept = holding_of(snapshot)
    is_kept = kept and (kept.need.target, kept.settings) == (wanted, asked_of(problem))
    if not (need := kept.need if kept and is_kept else need_for(planner, wanted, Part(progress, 0.1, 0.7))).met:
        raise Refusal(
            words.need(need), "Ease the target, allow more years, choose another aim, or widen the catalogue."
        )
    waived: dict[str, Any] = {"least_value": 0.0} if need.any_value else {}
    draft, remarks = make_plan(
        asked, Part(progress, 0.7, 1), output=output, searched=planner, budgets=(need.budget,), **waived
    )
    programme = current_programme(draft)
    answer = answers.need_answer(words, need, programme, planner_for(planner, np.inf).solve(np.inf, quick=True).spent)
    return _labelled(snapshot, with_notes(answer, [*cautions(programme, words.units), *remarks]))


def side_by_side(
    snapshot: Snapshot, progress: Progress = SILENT, *, group: str = "", improve: str = "", **settings: Any
) -> Answer:
    """The usual four plans and the named ones, for each group of a column. `improve` is a target."""
    sections = snapshot.get(NETWORK).sections
    with suppress(Refusal):  # it is refused below, in the user's word and with the columns that can be used here
        groups_by(sections, column := column_named(group, snapshot.get(NETWORK)))
        group = column
    groups_by(sections, group)
    lines: list[str] = []
    plans = list(_usual_plans(_asked(snapshot, settings), improve, lines, Part(progress, 0, 0.6)))
    named = named_plans.replanned(snapshot, lines, Part(progress, 0.6, 0.7))
    # A plan of the user's takes the place of a usual one of its name.
    plans = [each for each in plans if all(each[0].casefold() != own[0].casefold() for own in named)] + named
    longest, tables = min(life_counted(planner.problem) for _, planner, _ in plans), []
    for number, (name, planner, plan) in enumerate(plans):
        progress.report(0.7 + 0.3 * number / len(plans), "Adding up each plan")
        table = results_of(planner.problem, planner.works(plan), group, longest)
        budgets = table["year"].map(dict(zip(planner.problem.years, plan.budgets, strict=True)))
        tables.append(pd.concat([pd.DataFrame({"plan": name, "budget": budgets}), table], axis=1))
    table = pd.concat(tables, ignore_index=True)
    return _priced(snapshot, answers.plans_answer(wording_of(snapshot), table, group, lines, longest))


def _usual_plans(
    snapshot: Snapshot, improve: str, lines: list[str], progress: Progress
) -> Iterator[tuple[str, Planner, Plan]]:
    """Adds to `lines` what each aims for, or why there is none. Pinned and committed works stand in all."""
    problem, words = problem_in(snapshot), wording_of(snapshot)
    hold, better = target_of(HOLD, problem), target_of(improve, problem) if improve else None
    planner, settings = Planner.of(problem, Part(progress, 0, 0.1)), problem.settings
    yield named_plans.DO_NOTHING, planner, planner.solve(0, quick=True)
    if settings.budgets:
        check_budgets(problem)
        yield named_plans.TODAYS_MONEY, planner, planner.solve(settings.yearly_budgets, settings.method)
    else:
        lines.append(f"{named_plans.TODAYS_MONEY} is left out, as these years have no budget yet.")
    targets = {named_plans.HOLD: hold, named_plans.IMPROVE: better or halfway(planner, hold)}
    taken = {each.name.casefold() for each in snapshot.get(NAMED)}
    for number, (name, target) in enumerate(targets.items()):
        if target is None:
            lines.append(f"{name}: no budget was found that ends better than today.")
        elif name.casefold() not in taken:
            need, own, plan = need_with_plan(planner, target, share(Part(progress, 0.2, 1), number, len(targets)))
            lines.append(f"{name}: {words.need(need)}")
            if need.met:
                yield name, own, plan


def budget_curve(snapshot: Snapshot, progress: Progress = SILENT, **settings: Any) -> Curve:
    planner = Planner.of(problem_in(_asked(snapshot, settings)), Part(progress, 0, 0.1))
    return curve_of(planner, Part(progress, 0.1, 1))


def curve(snapshot: Snapshot, progress: Progress = SILENT, **settings: Any) -> Answer:
    return curve_answer(snapshot, budget_curve(snapshot, progress, **settings))


def curve_answer(snapshot: Snapshot, found: Curve) -> Answer:
    return _priced(snapshot, answers.curve_answer(wording_of(snapshot), found))


def waiting(snapshot: Snapshot, progress: Progress = SILENT, *, years: int = 1, project: str = "") -> Answer:
    """For the current programme: the network's wait of so many years, and each project's of one. Or one project's."""
    programme = current_programme(snapshot)
    if "user_cost" not in programme.by_year:
        raise Refusal("The programme was made by an earlier version.", Remedy(Action.PLAN))
    problem, delay = problem_in(snapshot, first_year=programme.first_year), None
    if project:
        project = project_works(programme, project)["project_id"].iat[0]
        if years != 1:
            raise Refusal("A project's wait is priced for one year.", "Leave out the years, or the project.")
    elif (years, len(problem.years)) != (1, 1):
        delay = network_delay(Planner.of(problem, Part(progress, 0, 0.1)), programme, years, Part(progress, 0.1, 0.8))
    table = project_delays(problem, programme, Part(progress, 0.8, 1))
    table = table[table["project_id"] == project] if project else table
    return _priced(snapshot, answers.waiting_answer(wording_of(snapshot), programme, table, delay))


def replay(snapshot: Snapshot, progress: Progress = SILENT, *, year: int, indicator: str = "") -> Answer:
    """Of one indicator, by the recipe of its model in use."""
    network, known = snapshot.get(NETWORK), snapshot.get(CATALOGUE).specifications
    trained = current_forecasts(snapshot)
    if (name := network.indicator(indicator).name if indicator else main_indicator(trained)) not in trained:
        raise Refusal(f"{network.indicators[name].label} has no forecast yet.", Remedy(Action.TRAIN))
    first = network.readings["date"].min().year
    if not first <= year < network.latest_year:
        raise Refusal(
            f"A replay needs surveys up to {year} and after it, and yours run from {first} to {network.latest_year}.",
            "Give a year between them.",
        )
    forecast = forecast_then(network, name, snapshot.get(model_slot(name)).recipe, year, known, progress)
    area = quantities(network.sections, snapshot.get(SETTINGS)).lane_km
    table = replayed(network, forecast, year, known, snapshot.get(LIMITS), area)
    return _labelled(snapshot, answers.replay_answer(wording_of(snapshot), table, name, year))


def write_answer(snapshot: Snapshot, path: Path, progress: Progress = SILENT, *, answer: Answer) -> None:
    sheet = replace(answer.sheet, title=f"{snapshot.name}: {answer.sheet.name}", notes=answer.lines)
    write_table(path, sheet, about(snapshot, snapshot.get(LIMITS)), progress, letterhead_of(snapshot))

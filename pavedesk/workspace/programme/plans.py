"""Making the project's programme, and reading it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

import pandas as pd

from pavedesk.domain.forecast import Forecast
from pavedesk.domain.schema import (
    INTEGER,
    Schema,
    conform,
)
from pavedesk.programme.budgets import study_budgets
from pavedesk.programme.comparison import completing, laid_on
from pavedesk.programme.inputs.choices import Choice, Kind, place_of_works
from pavedesk.programme.inputs.settings import ProgrammeSettings
from pavedesk.programme.measures.condition import SectionWorks, under_works
from pavedesk.programme.meeting.holding import Holding, holding_for
from pavedesk.programme.planner import Planner
from pavedesk.programme.planning import planned_by, planner_of
from pavedesk.programme.problem.problem import Problem
from pavedesk.programme.problem.setup import problem_of
from pavedesk.programme.results import PLANNED_WORKS, BudgetStudy, LaidWorks, PlannedWorks, Programme
from pavedesk.referencing.locator import Locator
from pavedesk.referencing.place import Place
from pavedesk.runtime.errors import Action, Refusal, Remedy
from pavedesk.runtime.progress import SILENT, Part, Progress
from pavedesk.workspace.cache import cached_by
from pavedesk.workspace.forecasts.drivers import with_changes
from pavedesk.workspace.forecasts.models import current_forecasts, forecasts
from pavedesk.workspace.programme.inputs import CHOICES
from pavedesk.workspace.state.slots import CATALOGUE, LIMITS, NETWORK, SETTINGS, model_slot
from pavedesk.workspace.state.snapshot import Slot, Snapshot


@dataclass(frozen=True, eq=False)
class Approved:
    """Nothing that changes later reaches it, but for the projects that are marked as done."""

    name: str
    on: date
    programme: Programme
    study: BudgetStudy
    about: dict[str, str]  # the data and models that made it
    done: dict[str, date] = field(default_factory=dict)  # by project id


APPROVED: Slot[tuple[Approved, ...]] = Slot("programme/approved", tuple[Approved, ...], tuple)
PROGRAMME = Slot("programme/plan", Programme, undoable=False)
STUDY = Slot("programme/budgets", BudgetStudy, undoable=False)
HOLDING = Slot("programme/holding", Holding, undoable=False)

STALE = "The programme is out of date: the data, forecast, limits, catalogue, settings or choices have changed since."


def problem_in(snapshot: Snapshot, **changes: Any) -> Problem:
    """With these changes to the settings. It stays near what is left to do of the latest approved programme."""
    settings, kept = replace(snapshot.get(SETTINGS), **changes), None
    for latest in snapshot.get(APPROVED)[-1:]:
        works = latest.programme.works
        kept = replace(latest.programme, works=works[~works["project_id"].isin(latest.done)])
    inputs = snapshot.get(LIMITS), snapshot.get(CATALOGUE), settings, snapshot.get(CHOICES), kept
    current = with_changes(snapshot.get(NETWORK), current_forecasts(snapshot), settings)
    untested = [name for name in current if not snapshot.get(model_slot(name)).scorecard.tested]
    return problem_of(snapshot.get(NETWORK), current, *inputs, untested)


def _sources(snapshot: Snapshot) -> list[str]:
    """The keys of what a plan is made from, besides the settings."""
    # Untrained indicators are named too, so that training one puts the programme out of date.
    models = [model_slot(name).key for name in snapshot.get(NETWORK).measured]
    return [NETWORK.key, LIMITS.key, CATALOGUE.key, CHOICES.key, *models]


def plan(
    draft: Snapshot, progress: Progress = SILENT, *, with_study: bool = False, searched: Planner | None = None
) -> Snapshot:
    """Make the programme from the forecasts and settings as they stand.

    A planner that was `searched` for them under any budgets may save the search.
    """
    planned = 0.4 if with_study else 1
    planner = planner_of(problem_in(draft), Part(progress, 0, planned / 2), searched)
    programme = planned_by(planner, Part(progress, planned / 2, planned))
    draft = draft.put(PROGRAMME, programme, made_from=[*_sources(draft), SETTINGS])
    return study(draft, Part(progress, planned, 1), planner) if with_study else draft


def _asked_of_holding(snapshot: Snapshot) -> ProgrammeSettings:
    """The settings that the answer rests on: all but the budget, and the first year of any current programme."""
    network, programme = snapshot.get(NETWORK), snapshot.find(PROGRAMME)
    settings = replace(snapshot.get(SETTINGS), budgets=()).as_of(network.latest_year)
    first = programme.first_year if programme and not programme_is_stale(snapshot) else settings.span_for(network)[0]
    return replace(settings, first_year=first)


def holding_of(snapshot: Snapshot) -> Holding | None:
    """The kept answer, unless anything that it was made from has changed."""
    kept = None if snapshot.is_out_of_date(HOLDING) else snapshot.find(HOLDING)
    return kept if kept and kept.settings == _asked_of_holding(snapshot) else None


def with_holding(draft: Snapshot, progress: Progress = SILENT, planner: Planner | None = None) -> Snapshot:
    """Work it out and keep it, unless that is done. A `planner` for the project as it stands saves the search."""
    if holding_of(draft):
        return draft
    settings = _asked_of_holding(draft)
    planner = planner or Planner.of(problem_in(draft, **vars(settings)), Part(progress, 0, 0.2))
    found = holding_for(planner, Part(progress, 0.2, 1))
    return draft.put(HOLDING, found, made_from=[*_sources(draft), APPROVED])


def study(draft: Snapshot, progress: Progress = SILENT, planner: Planner | None = None) -> Snapshot:
    """Try other budgets and methods, unless that is done for this programme. Its own `planner` saves the search."""
    programme = current_programme(draft)
    if study_of(draft):
        return draft
    planner = planner or Planner.of(problem_in(draft, first_year=programme.first_year), Part(progress, 0, 0.1))
    draft = with_holding(draft, Part(progress, 0.1, 0.5), planner)
    found = study_budgets(planner, programme, draft.get(HOLDING).need, Part(progress, 0.5, 1))
    return draft.put(STUDY, found, made_from=[PROGRAMME, APPROVED])


def study_of(snapshot: Snapshot) -> BudgetStudy | None:
    return None if snapshot.is_out_of_date(STUDY) else snapshot.find(STUDY)


def programme_is_stale(snapshot: Snapshot) -> bool:
    return snapshot.is_out_of_date(PROGRAMME)


def stored_programme(snapshot: Snapshot) -> Programme:
    if (programme := snapshot.find(PROGRAMME)) is None:
        raise Refusal("There is no programme yet.", Remedy(Action.PLAN))
    return programme


def current_programme(snapshot: Snapshot) -> Programme:
    """For anything that leaves the program: refuses one that is missing or out of date."""
    if programme_is_stale(snapshot):
        raise Refusal(STALE, Remedy(Action.PLAN))
    return stored_programme(snapshot)


def project_works(programme: Programme, project_id: str) -> PlannedWorks:
    works = programme.works[programme.works["project_id"] == project_id.strip().upper()]
    if works.empty:
        example = "".join(f", such as {first}" for first in programme.projects["project_id"][:1])
        raise Refusal(f"The programme has no project '{project_id}'.", f"Give its id as the list shows it{example}.")
    return works


def project_choices(snapshot: Snapshot, kind: Kind, project_ids: Iterable[str]) -> list[Choice]:
    """For each of the stored programme's projects, the choice that keeps its works, or defers them by a year."""
    programme, locator, choices = stored_programme(snapshot), Locator(snapshot.get(NETWORK).sections), []
    for works in (project_works(programme, each) for each in project_ids):
        if (works["phases"] > 1).any():
            if kind in ("pin", "commit"):
                raise Refusal("A phase cannot be fixed by itself.", "Cut its section into shorter ones first.")
            place = Place(tuple(works["section_id"].unique()))
        else:
            place = place_of_works(locator, works)
        year = None if kind == "exclude" else int(works["year"].iat[0]) + (kind == "defer")
        choices.append(Choice(kind, place, year, works["treatment"].iat[0]))
    return choices


def section_reasons(snapshot: Snapshot, section_id: str) -> list[str]:
    """Why a section gets each of its works in the current programme, or why it gets none."""
    programme, sections = current_programme(snapshot), snapshot.get(NETWORK).sections
    ids = sections["section_id"].take(Locator(sections).require(Place((section_id,))))
    works, left_out = (table[table["section_id"].isin(ids)] for table in (programme.works, programme.left_out))
    lines = [f"{row.treatment} in {row.year} ({row.project_id}). {row.reason}" for row in works.itertuples()]
    return lines + [f"No works. {reason}" for reason in left_out["reason"]]


@cached_by(PROGRAMME)
def planned_works(snapshot: Snapshot) -> LaidWorks:
    """For showing: the stored programme's works, with today's `section`. Whoever shows them marks them if stale."""
    if (programme := snapshot.find(PROGRAMME)) is None:
        return conform(pd.DataFrame(), Schema(**PLANNED_WORKS, section=INTEGER))
    return laid_on(snapshot.get(NETWORK), programme.works)


@cached_by(PROGRAMME)
def works_taken_as_done(snapshot: Snapshot) -> SectionWorks:
    """The planned works, with `treatment_class` and `project_id`, and those ordered for earlier years, in none."""
    parts = [completing(planned_works(snapshot))]
    if (programme := snapshot.find(PROGRAMME)) and len(programme.earlier_works):
        parts.append(laid_on(snapshot.get(NETWORK), programme.earlier_works).assign(project_id=""))
    columns = ["section", "year", "option", "treatment_class", "project_id"]
    return pd.concat([part[columns] for part in parts], ignore_index=True)


def forecasts_under_programme(snapshot: Snapshot, years: Sequence[int]) -> dict[str, Forecast]:
    """For showing: the forecasts for these years if the stored programme is carried out."""
    if (programme := snapshot.find(PROGRAMME)) is None:
        return forecasts(snapshot)
    works, responses = works_taken_as_done(snapshot), programme.responses
    return {
        name: under_works(forecast, responses[name], works, years) if name in responses else forecast
        for name, forecast in with_changes(snapshot.get(NETWORK), forecasts(snapshot), programme.settings).items()
    }

"""Planning as one job, from the budget to the file."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from pavedesk.programme.inputs.settings import ProgrammeSettings
from pavedesk.programme.planner import Planner
from pavedesk.reports.tables import format_of
from pavedesk.runtime.errors import Action, Refusal, Remedy
from pavedesk.runtime.progress import SILENT, Part, Progress
from pavedesk.workspace.forecasts.models import bring_up_to_date
from pavedesk.workspace.programme.commitments import offers, uncommitted
from pavedesk.workspace.programme.exports import FORMATS, WITH_STUDY, export_programme
from pavedesk.workspace.programme.inputs import set_settings
from pavedesk.workspace.programme.plans import plan
from pavedesk.workspace.state.slots import NETWORK, SETTINGS
from pavedesk.workspace.state.snapshot import Snapshot


def make_plan(
    draft: Snapshot,
    progress: Progress = SILENT,
    *,
    with_study: bool = False,
    output: Path | None = None,
    searched: Planner | None = None,
    **named: Any,
) -> tuple[Snapshot, list[str]]:
    """Change the `named` fields of ProgrammeSettings, bring the forecasts up to date, plan, and write `output`.

    Gives the draft, and remarks for the user. `searched` is as for `plan`.
    """
    with_study |= bool(output and format_of(output, FORMATS) in WITH_STUDY)
    draft = set_settings(draft, _settings(draft.get(SETTINGS), named, draft.get(NETWORK).latest_year))
    draft, planned = bring_up_to_date(draft, Part(progress, 0, 0.1)), 0.8 if output else 1
    draft = plan(draft, Part(progress, 0.1, planned), with_study=with_study, searched=searched)
    draft, remarks = export_programme(draft, output, Part(progress, planned, 1)) if output else (draft, [])
    return draft, [*uncommitted(len(offers(draft))), *remarks]


def update_results(draft: Snapshot, progress: Progress = SILENT) -> Snapshot:
    """Forecast whatever is missing or out of date, and plan if there is a budget."""
    if not draft.get(SETTINGS).budgets:
        return bring_up_to_date(draft, progress, untrained=True)
    return make_plan(bring_up_to_date(draft, Part(progress, 0, 0.5), untrained=True), Part(progress, 0.5, 1))[0]


def _settings(stored: ProgrammeSettings, named: dict[str, Any], surveyed: int) -> ProgrammeSettings:
    if "budgets" in named:
        count = len(named["budgets"])
        stored = replace(stored, budgets=(), years=count if count > 1 else stored.years)
    settings = replace(stored.as_of(surveyed), **named)
    if not settings.budgets:
        raise Refusal("There is no budget yet.", Remedy(Action.SET_BUDGET))
    settings.check()
    if settings.span(surveyed).start < surveyed:
        raise Refusal(
            f"The programme would start in {settings.first_year}, before the latest survey, in {surveyed}.",
            "Give a later first year, and the budget from then on.",
        )
    return settings

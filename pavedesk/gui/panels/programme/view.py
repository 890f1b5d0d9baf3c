"""What the programme panel shows, prepared on a worker."""

from dataclasses import dataclass, replace

import pandas as pd

from pavedesk.domain.forecast import Forecast
from pavedesk.programme.measures.condition import SectionWorks
from pavedesk.programme.meeting.side_by_side import grouping_columns
from pavedesk.programme.results import BudgetStudy, Programme
from pavedesk.reports.programme.contracts import contract_sheet
from pavedesk.reports.programme.sheets import left_out_sheet, project_sheet
from pavedesk.reports.programme.summary import cautions
from pavedesk.reports.workbook import Sheet
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.forecasts.models import forecasts
from pavedesk.workspace.programme.commitments import offer_sheet, uncommitted
from pavedesk.workspace.programme.exports import shown_projects
from pavedesk.workspace.programme.plans import (
    PROGRAMME,
    programme_is_stale,
    study_of,
    works_taken_as_done,
)
from pavedesk.workspace.state.provenance import SYNTHETIC
from pavedesk.workspace.state.section_filter import Filter
from pavedesk.workspace.state.slots import NETWORK, PREFERENCES
from pavedesk.workspace.state.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class ProgrammeView:
    snapshot: Snapshot
    programme: Programme | None
    stale: bool
    study: BudgetStudy | None
    works: SectionWorks  # as `works_taken_as_done` gives them
    projects: Sheet
    left_out: Sheet
    offers: Sheet
    cautions: list[str]
    forecasts: dict[str, Forecast]
    groupings: list[str]  # the columns by which results can be given
    first_survey: int
    contracts: Sheet
    whole: "ProgrammeView | None" = None  # the same without the filter

    @property
    def is_current(self) -> bool:
        return self.programme is not None and not self.stale


def load(whole: ProgrammeView | None, snapshot: Snapshot, _: Progress) -> ProgrammeView:
    """`whole` is the view of this very project without a filter, if there is one already."""
    whole = whole or _unfiltered(snapshot.filtered(Filter()))
    if not (snapshot.filter and whole.programme):
        return replace(whole, snapshot=snapshot, whole=whole)
    projects, contracts = whole.projects.table, whole.contracts.table
    projects = projects[projects["project_id"].isin(shown_projects(snapshot, whole.programme))]
    contracts = contracts[contracts["contract_id"].isin(projects["contract_id"].unique())]
    return replace(
        whole,
        snapshot=snapshot,
        whole=whole,
        projects=replace(whole.projects, table=projects),
        contracts=replace(whole.contracts, table=contracts),
        cautions=["The lists follow the filter. All other figures are for the whole network.", *whole.cautions],
    )


def _unfiltered(snapshot: Snapshot) -> ProgrammeView:
    programme, preferences = snapshot.find(PROGRAMME), snapshot.get(PREFERENCES)
    projects = left_out = contracts = Sheet("", pd.DataFrame())
    notes = [SYNTHETIC] if preferences.synthetic else []
    offers = offer_sheet(snapshot)
    notes += uncommitted(len(offers.table))
    if programme:
        projects, left_out = project_sheet(programme, preferences.units), left_out_sheet(programme, preferences.units)
        sections = snapshot.get(NETWORK).positions(left_out.table["section_id"])
        left_out = Sheet(left_out.name, left_out.table.assign(section=sections), left_out.columns)
        contracts = contract_sheet(programme, preferences.units)
        notes += cautions(programme, preferences.units)
    stale, study, works = programme_is_stale(snapshot), study_of(snapshot), works_taken_as_done(snapshot)
    network = snapshot.get(NETWORK)
    groupings, first = grouping_columns(network.sections), network.readings["date"].min().year
    return ProgrammeView(
        snapshot,
        programme,
        stale,
        study,
        works,
        projects,
        left_out,
        offers,
        notes,
        forecasts(snapshot),
        groupings,
        first,
        contracts,
    )

"""The current programme, or an approved one, as a file."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import pandas as pd

from pavedesk.domain.geometry import outlines
from pavedesk.domain.streets import STREETS
from pavedesk.programme.comparison import UNCHANGED, laid_on
from pavedesk.programme.results import IN_CONTRACT, WORKS_COLUMNS, BudgetStudy, Programme
from pavedesk.reports.csv_file import csv_table
from pavedesk.reports.document.blocks import Document
from pavedesk.reports.document.output import write_pdf
from pavedesk.reports.geojson import write_geojson
from pavedesk.reports.programme.assumptions import assumptions
from pavedesk.reports.programme.pack import council_pack
from pavedesk.reports.programme.report import Context, Report
from pavedesk.reports.programme.sheets import plain_works
from pavedesk.reports.programme.workbook import write_workbook
from pavedesk.reports.tables import format_of, write_table
from pavedesk.runtime.progress import SILENT, Part, Progress
from pavedesk.workspace.filter import about_filter, filter_note, labelled_sheet, shown
from pavedesk.workspace.programme.approvals import approved, compare
from pavedesk.workspace.programme.plans import APPROVED, Approved, current_programme, study, study_of
from pavedesk.workspace.programme.report_context import current_context, frozen_context
from pavedesk.workspace.state.letterhead import letterhead_of
from pavedesk.workspace.state.provenance import about
from pavedesk.workspace.state.slots import LIMITS, NETWORK, PREFERENCES, indicators_of
from pavedesk.workspace.state.snapshot import Snapshot

WITH_STUDY = (".xlsx", ".pdf")  # the formats that show other budgets
FORMATS = (*WITH_STUDY, ".geojson", ".csv")


def report_of(snapshot: Snapshot, frozen: Approved | None = None) -> Report:
    """What every format shows of the current programme, or of an approved one."""
    letterhead, units = letterhead_of(snapshot), snapshot.get(PREFERENCES).units
    made: tuple[Programme, BudgetStudy | None, dict[str, str]]
    if frozen:
        status = f"Approved on {letterhead.locale.date(frozen.on)} as “{frozen.name}”"
        made = frozen.programme, frozen.study, frozen.about
    else:
        status = "Proposed, not yet approved"
        made = current_programme(snapshot), study_of(snapshot), about(snapshot, snapshot.get(LIMITS))
    done = frozen.done if frozen else {}
    report = _filtered(snapshot, Report(snapshot.name, status, *made, indicators_of(snapshot), units, letterhead, done))
    if frozen or not snapshot.get(APPROVED):
        return report
    changes = compare(snapshot, approved(snapshot), report.programme)
    moved = changes[~changes["change"].isin([UNCHANGED, "Done"])]
    return replace(report, changes=moved) if len(moved) else report


def shown_projects(snapshot: Snapshot, programme: Programme) -> frozenset[str]:
    """Their ids. A project is listed whole if the filter shows any of it, so that it has one cost everywhere."""
    works = laid_on(snapshot.get(NETWORK), programme.works)
    return frozenset(works.loc[shown(snapshot)[works["section"]], "project_id"])


def _filtered(snapshot: Snapshot, report: Report) -> Report:
    if not snapshot.filter:
        return report
    network, is_shown = snapshot.get(NETWORK), shown(snapshot)
    return replace(
        report,
        filter_note=f"The lists and the maps of works are filtered. {filter_note(snapshot)} A project that touches "
        "those is listed whole. All other figures are for the whole network.",
        listed_projects=shown_projects(snapshot, report.programme),
        listed_sections=frozenset(network.sections.loc[is_shown, "section_id"]),
    )


def programme_table(snapshot: Snapshot, frozen: Approved | None = None) -> Annotated[pd.DataFrame, WORKS_COLUMNS]:
    """The rows of the CSV file."""
    return csv_table(plain_works(report_of(snapshot, frozen)))


def _studied(draft: Snapshot, frozen: Approved | None, progress: Progress) -> tuple[Snapshot, Report, Context]:
    if frozen:
        return draft, (report := report_of(draft, frozen)), frozen_context(draft, report)
    draft = study(draft, Part(progress, 0, 0.7))
    return draft, (report := report_of(draft)), current_context(draft, report, Part(progress, 0.7, 1))


def pack_document(snapshot: Snapshot, progress: Progress = SILENT, *, frozen: Approved | None = None) -> Document:
    """The council pack."""
    return council_pack(*_studied(snapshot, frozen, progress)[1:])


def export_programme(
    draft: Snapshot, path: Path, progress: Progress = SILENT, *, frozen: Approved | None = None
) -> tuple[Snapshot, list[str]]:
    """Write the file. Gives the draft, with the budget study if the format shows one, and remarks for the user."""
    suffix = format_of(path, FORMATS)
    if suffix in WITH_STUDY:
        draft, report, context = _studied(draft, frozen, Part(progress, 0, 0.8))
        if suffix == ".pdf":
            write_pdf(path, council_pack(report, context), Part(progress, 0.8, 1))
        else:
            write_workbook(path, report, context, Part(progress, 0.8, 1))
        return draft, []
    report, network = report_of(draft, frozen), draft.get(NETWORK)
    if suffix == ".csv":
        write_table(path, labelled_sheet(draft, plain_works(report)), {}, progress)
        return draft, []
    works = laid_on(network, report.listed.works)
    rows = works[[*WORKS_COLUMNS, *STREETS, *IN_CONTRACT]]
    record = {"Status": report.status, **assumptions(report), **report.about, **about_filter(draft)}
    sections, vertices = works["section"].to_numpy(), outlines(network)
    return draft, write_geojson(path, rows, sections, vertices, progress, title=report.title, about=record)

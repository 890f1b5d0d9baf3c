"""A study to a file: its scores as CSV, all its tables as a workbook, or its charts and tables as one PDF report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from pavedesk.domain.schema import AnyTable
from pavedesk.reports import table_study
from pavedesk.reports.columns import Column
from pavedesk.reports.letterhead import Letterhead
from pavedesk.reports.scenarios import classes_sheet, confusion_sheet, methods_sheet, structures_sheet
from pavedesk.reports.sequence_study import sequence_sheets
from pavedesk.reports.study_report import CHART_PIXELS, write_study_report
from pavedesk.reports.tables import format_of, write_table
from pavedesk.reports.workbook import Sheet, add_about, add_sheet, new_workbook
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import SILENT, Progress
from pavedesk.scenarios.scores import verdict
from pavedesk.studies.sequence_study import SequenceStudy
from pavedesk.studies.table_effects import table_effects
from pavedesk.studies.table_study import TableStudy
from pavedesk.workspace.scenarios.networks import net_slot, validation_slot
from pavedesk.workspace.state.letterhead import letterhead_of
from pavedesk.workspace.state.slots import PREFERENCES
from pavedesk.workspace.state.snapshot import Snapshot
from pavedesk.workspace.studies.history import history_sheet, history_slot

if TYPE_CHECKING:
    from pavedesk.charts.drawing import Drawing

STUDY_FORMATS = (".pdf", ".xlsx", ".csv")

_Charts = Callable[[], Mapping[str, "Drawing"]]  # called for a PDF file alone, since it loads Qt


def export_table_study(
    study: TableStudy, path: Path, progress: Progress = SILENT, snapshot: Snapshot | None = None
) -> None:
    """With a project, the report has its paper and spelling."""
    suffix = format_of(path, STUDY_FORMATS)
    sheets = [table_study.score_sheet(study), table_study.statistics_sheet(study), table_study.screening_sheet(study)]
    sheets += table_study.search_sheets(study)
    if suffix == ".xlsx":
        sheets += [table_study.prediction_sheet(study), table_study.effect_sheet(study, table_effects(study, progress))]

    def charts() -> Mapping[str, "Drawing"]:
        from pavedesk.charts.studies.table_study import report_charts

        return report_charts(study, table_effects(study, progress))

    letterhead = Letterhead(locale=snapshot.get(PREFERENCES).locale) if snapshot else Letterhead()
    _write(path, study.scores, sheets, charts, letterhead, progress)


def export_history_study(snapshot: Snapshot, name: str, path: Path, progress: Progress = SILENT) -> None:
    if snapshot.is_out_of_date(slot := history_slot(name)):
        raise Refusal("The study is out of date, because the project's data has changed since.", "Run it again.")
    study, units = snapshot.get(slot), snapshot.get(PREFERENCES).units

    def charts() -> Mapping[str, "Drawing"]:
        from pavedesk.charts.studies.history_study import history_charts

        return history_charts(study, units)

    _write(path, study.table, [history_sheet(study, units)], charts, letterhead_of(snapshot), progress)


def export_sequence_study(snapshot: Snapshot, study: SequenceStudy, path: Path, progress: Progress = SILENT) -> None:
    units = snapshot.get(PREFERENCES).units

    def charts() -> Mapping[str, "Drawing"]:
        from pavedesk.charts.studies.sequence_study import sequence_charts

        return sequence_charts(study, units)

    _write(path, study.scores, sequence_sheets(study, units), charts, letterhead_of(snapshot), progress)


def export_network_study(snapshot: Snapshot, path: Path, progress: Progress = SILENT, *, name: str) -> None:
    """The tests of an indicator's Bayesian network, after `with_validation`."""
    net, units = snapshot.get(net_slot(name)), snapshot.get(PREFERENCES).units
    if not (checks := snapshot.get(validation_slot(name)).checks()):
        raise Refusal("The project has too few surveys or sites to test the network.", "Import more surveys.")
    scores = pd.concat([check.methods.assign(test=title) for title, check in checks.items()], ignore_index=True)
    columns = [Column("test", "Tested on"), *methods_sheet(next(iter(checks.values()))).columns]
    title, notes = f"The Bayesian network of {net.indicator.label}", [verdict(check) for check in checks.values()]
    sheets = [Sheet("Scores", scores, columns, title, notes), structures_sheet(net), classes_sheet(net, units)]
    sheets += [replace(confusion_sheet(check, units), name=title) for title, check in checks.items()]

    def charts() -> Mapping[str, "Drawing"]:
        from pavedesk.charts.scenarios import roc_charts

        return {
            f"{test}: {title.lower()}": chart
            for test, check in checks.items()
            for title, chart in roc_charts(check, units).items()
        }

    _write(path, scores, sheets, charts, letterhead_of(snapshot), progress)


def _write(
    path: Path, scores: AnyTable, sheets: Sequence[Sheet], charts: _Charts, letterhead: Letterhead, progress: Progress
) -> None:
    suffix = format_of(path, STUDY_FORMATS)
    if suffix == ".csv":
        write_table(path, replace(sheets[0], table=scores), {})
    elif suffix == ".pdf":
        from pavedesk.charts.pictures import pictures

        drawn = progress.in_subprocess(partial(pictures, charts(), CHART_PIXELS))
        write_study_report(path, sheets, drawn, letterhead, progress)
    else:
        about = {"Project": letterhead.name, "Note": " ".join(letterhead.cautions)}
        with new_workbook(path, letterhead) as book:
            for sheet in sheets:
                add_sheet(book, sheet)
            if about := {topic: text for topic, text in about.items() if text}:
                add_about(book, about)

"""A road's raw measurements: its profile with IRI and rough spots, or its deflection bowls."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QComboBox, QStackedWidget, QTabWidget

from pavedesk.charts.condition.measurements import (
    ProfileLines,
    draw_bowls,
    draw_deflections,
    draw_profile,
    draw_roughness,
)
from pavedesk.domain.settings import settings_of
from pavedesk.domain.units import distance_unit, shown_unit
from pavedesk.domain.wording import counted
from pavedesk.gui.panel import Loader, Panel
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.chart import Chart
from pavedesk.gui.widgets.controls import fill
from pavedesk.gui.widgets.layout import boxed, column, labelled, row, split
from pavedesk.gui.widgets.settings import number_for
from pavedesk.gui.widgets.table import Table
from pavedesk.gui.widgets.text import label
from pavedesk.measurements.profiles.rough_spots import SpotSettings
from pavedesk.reports.workbook import Sheet
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.data.measurement_tables import (
    MEASUREMENT_TABLES,
    bowls_sheet,
    measurement_sheet,
    spots_sheet,
    wheel_paths_sheet,
)
from pavedesk.workspace.data.measurements import ProfileSurvey, Survey, raw_surveys
from pavedesk.workspace.data.tables import export_sheet
from pavedesk.workspace.filter import shown_rows
from pavedesk.workspace.state.slots import LIMITS, NETWORK
from pavedesk.workspace.state.snapshot import Snapshot

_AROUND_M = 50  # of a chosen spot or section
_CORRECTED = {"none": "not corrected for temperature", "dutch": "20 °C (Dutch method)", "fhwa": "20 °C (FHWA method)"}


@dataclass(frozen=True, eq=False)
class _ProfileView:
    lines: ProfileLines
    spots: Sheet
    sections: Sheet


@dataclass(frozen=True, eq=False)
class _TestsView:
    tests: Sheet
    limits: np.ndarray  # of each station's section


def _load(snapshot: Snapshot, progress: Progress) -> dict[str, Survey]:
    """By the name under which each is offered."""
    surveys = [each for each in raw_surveys(snapshot, progress) if len(shown_rows(snapshot, each.rows))]
    if not surveys:
        raise Refusal(
            f"There are no profiles or deflectometer files{' on the sections shown' * bool(snapshot.filter)}.",
            "Drop an ERD file, a file of distance and elevation, or a Dynatest F25 file on the window.",
        )
    named: dict[str, Survey] = {}
    for each in surveys:
        road = "/".join(each.rows[name].iat[0] for name in ("route", "direction", "lane") if _is_one(each, name))
        kind = "profile" if isinstance(each, ProfileSurvey) else "deflections"
        name = f"{road}: {kind} of {each.rows['date'].max().date()} ({each.delivery.file})"
        named[f"{name} #{len(named) + 1}" if name in named else name] = each
    return named


def _is_one(survey: Survey, name: str) -> bool:
    return bool(survey.rows[name].nunique() == 1 and survey.rows[name].iat[0])


def _detail(survey: Survey, spots: SpotSettings, snapshot: Snapshot, _: Progress) -> _ProfileView | _TestsView:
    if isinstance(survey, ProfileSurvey):
        in_trace, relief = survey.trace.relief()
        lines = ProfileLines(survey.chainage(in_trace), relief)
        return _ProfileView(lines, spots_sheet(snapshot, [survey], spots), wheel_paths_sheet(snapshot, [survey]))
    limits = snapshot.get(LIMITS).of("deflection", snapshot.get(NETWORK).sections)[0]
    return _TestsView(bowls_sheet(snapshot, [survey]), np.append(limits, np.nan)[survey.rows["section"]])


def _export(snapshot: Snapshot, path: Path, progress: Progress, *, name: str, spots: SpotSettings) -> None:
    export_sheet(snapshot, measurement_sheet(snapshot, name, spots, progress), path, progress)


class MeasurementsPanel(Panel[dict[str, Survey]]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown: _ProfileView | _TestsView | None = None
        self._wanted: Survey | None = None
        self.survey, self.headline = QComboBox(), label(wrap=True)
        self.export_button = self.exporter(
            "measurements", _export, lambda: {"name": self._table(), "spots": self._rule()}
        )
        self.export_button.setToolTip("The table on show, for all of the project's files")

        self.profile_chart, self.iri_chart = Chart("Road profile"), Chart("IRI by wheel path")
        self.spots, self.sections = Table(session, empty="No stretch is that rough."), Table(session)
        self.threshold, self.base = (number_for(each, session.units) for each in settings_of(SpotSettings).values())
        self.spots.tools.addLayout(row(*labelled(self.threshold), *labelled(self.base)))
        self.tabs = QTabWidget()
        self.tabs.addTab(self.spots, MEASUREMENT_TABLES["rough-spots"])
        self.tabs.addTab(self.sections, MEASUREMENT_TABLES["wheel-paths"])

        self.along_chart, self.bowl_chart = Chart("Deflection along the road"), Chart("Deflection bowls")
        self.tests, self.method = Table(session), label(wrap=True, scale=0.9)
        charts, table = (
            split((self.along_chart, 3), (self.bowl_chart, 2)),
            column(self.tests, self.method, grow=self.tests),
        )

        self.pages = QStackedWidget()
        self.pages.addWidget(split((self.profile_chart, 3), (self.iri_chart, 4), (self.tabs, 4), vertical=True))
        self.pages.addWidget(split((charts, 1), (boxed(table), 1), vertical=True))
        top = row("Survey", self.survey, None, self.export_button)
        self.body.setLayout(column(top, self.headline, self.pages, grow=self.pages, margin=8))

        self.survey.activated.connect(self._choose)
        for editor in (self.threshold, self.base):
            editor.valueChanged.connect(self._choose)
        for each in (self.spots, self.sections, self.tests):
            each.view.selectionModel().selectionChanged.connect(self._draw)

    def loader(self) -> Loader[dict[str, Survey]]:
        return _load

    def display(self, view: dict[str, Survey]) -> None:
        fill(self.survey, {name: name for name in view})

    def show_selection(self, view: dict[str, Survey]) -> None:
        """A section that the survey on show does not reach brings up its own latest."""
        reaching = [name for name, each in view.items() if (each.rows["section"] == self.session.section).any()]
        if reaching and self.survey.currentData() not in reaching:
            self.survey.setCurrentIndex(self.survey.findData(reaching[0]))
        if view[self.survey.currentData()] is not self._wanted:
            self._choose()

    def _rule(self) -> SpotSettings:
        return SpotSettings(self.threshold.get(), self.base.get())

    def _table(self) -> str:
        """The name of the one on show."""
        if isinstance(self._shown, _TestsView):
            return "bowls"
        return "rough-spots" if self.tabs.currentWidget() is self.spots else "wheel-paths"

    def _choose(self) -> None:
        if self.view is not None:
            self._wanted = self.view[self.survey.currentData()]
            self.follow_up(partial(_detail, self._wanted, self._rule()), self._show)

    def _show(self, shown: _ProfileView | _TestsView) -> None:
        self._shown = None  # so that nothing is drawn while the tables change
        self.pages.setCurrentIndex(isinstance(shown, _TestsView))
        if isinstance(shown, _ProfileView):
            sheets = {self.spots: shown.spots, self.sections: shown.sections}
            sections, (unit, factor) = shown.sections.table, shown_unit("m/km", self.session.units)
            weights = (sections["to_m"] - sections["from_m"]) * sections["coverage"]
            mean = (
                f"Mean IRI {np.average(sections['iri'], weights=weights) * factor:.3g} {unit}" if len(sections) else ""
            )
            mean += f" over {counted(len(sections), 'section')}. " if mean else "It covers no section by half. "
            rule = shown.spots.notes[0].removeprefix("Stretches")
            self.headline.setText(f"{mean}{counted(len(shown.spots.table), 'rough spot')},{rule}")
        else:
            sheets, tests = {self.tests: shown.tests}, shown.tests.table
            weak = counted(tests.loc[tests["structurally_weak"], "section"].nunique(), "structurally weak section")
            how = f"{tests['load_kn'].iat[0]:.4g} kN, {_CORRECTED[tests['correction'].iat[0]]}"
            self.headline.setText(f"{counted(len(tests), 'station')} at {how}. {weak}.")
            self.method.setText(" ".join(shown.tests.notes))
        for table, sheet in sheets.items():
            table.set_table(sheet.table, [each for each in sheet.columns if each.key != "file"])
        self._shown = shown
        self._draw()

    def _draw(self) -> None:
        shown, units = self._shown, self.session.units
        if isinstance(shown, _ProfileView):
            span = first, last = shown.lines.chainage_m[0], shown.lines.chainage_m[-1]
            if (chosen := (self.spots if self._table() == "rough-spots" else self.sections).focused()) is not None:
                span = max(chosen["from_m"].iat[0] - _AROUND_M, first), min(chosen["to_m"].iat[0] + _AROUND_M, last)
            tables = {"sections": shown.sections.table, "spots": shown.spots.table}
            self.profile_chart.draw(partial(draw_profile, lines=shown.lines, span_m=span, units=units))
            self.iri_chart.draw(partial(draw_roughness, **tables, span_m=span, units=units))
            self.profile_chart.plot.setXLink(self.iri_chart.plot.getViewBox())
        elif shown:
            tests, (unit, factor) = shown.tests.table, distance_unit(units)
            focused = self.tests.focused()
            at = int(tests["deflection"].argmax() if focused is None else focused.index[0])
            title = f"Bowl at {tests['chainage_m'].iat[at] * factor:.3f} {unit}{', the deepest' * (focused is None)}"
            self.along_chart.draw(partial(draw_deflections, tests=tests, limits=shown.limits, chosen=at, units=units))
            self.bowl_chart.draw(partial(draw_bowls, tests=tests, chosen=at, title=title, units=units))

"""Why a section is forecast as it is, and what the network's forecast rests on."""

from dataclasses import dataclass, replace
from functools import partial

import pandas as pd
from PySide6.QtWidgets import QComboBox, QPushButton, QTabWidget

from pavedesk.domain.forecast import P50, YEARS_AHEAD
from pavedesk.domain.streets import section_name
from pavedesk.forecasting.explanation.explainer import CAUTION, Overview, Waterfall
from pavedesk.forecasting.registry import MODELS
from pavedesk.gui.jobs import Job
from pavedesk.gui.panel import Loader, Panel
from pavedesk.gui.panels.explain.pages import HistoryPage, NetworkPage, SectionPage
from pavedesk.gui.remedies import refusal_text
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.controls import fill, whole_number
from pavedesk.gui.widgets.dialogs import export
from pavedesk.gui.widgets.layout import column, row, split
from pavedesk.gui.widgets.table import Table
from pavedesk.gui.widgets.text import Banner, label
from pavedesk.reports.columns import Column
from pavedesk.reports.tables import TABLE_FORMATS
from pavedesk.reports.workbook import Sheet
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.forecasts.explanations import Explained, current_model, explained, export_explanation, in_memory
from pavedesk.workspace.forecasts.value_classes import value_classes
from pavedesk.workspace.state.slots import NETWORK, PREFERENCES, model_slot, trained_indicators
from pavedesk.workspace.state.snapshot import Snapshot

_PREPARING = "Preparing the model, to see inside it…"


@dataclass(frozen=True, eq=False)
class ExplainView:
    name: str
    year: int
    method: str
    sections: Sheet
    model: Explained | None  # None until it is in memory
    lengths: pd.DataFrame | None


def _load(name: str, ahead: int, snapshot: Snapshot, _: Progress) -> ExplainView:
    trained, model = current_model(snapshot, name), in_memory(snapshot, name)
    forecast, year = trained.forecast, trained.forecast.years[0] + ahead
    table = forecast.starts[["section", "section_id", "last_value", "last_date"]].assign(
        p50=forecast.quantiles(year)[P50]
    )
    table = table.join(snapshot.get(NETWORK).sections["street"], on="section")
    for key in ("last_value", "p50"):
        table[f"{key}_class"] = value_classes(snapshot, name, forecast.sections, table[key].to_numpy())
    unit, factor, decimals = snapshot.get(NETWORK).indicators[name].shown(snapshot.get(PREFERENCES).units)
    figures = [
        Column(key, f"{text} ({unit})" if unit else str(text), decimals, factor, class_key=f"{key}_class")
        for key, text in (("last_value", "Last"), ("p50", year))
    ]
    sections = Sheet("Sections", table, [Column("section_id", "Section"), Column("street", "Street"), *figures])
    return ExplainView(name, year, MODELS[trained.recipe.model].label, sections, model, model and model.lengths)


class ExplainPanel(Panel[ExplainView]):
    needs_forecast, loads_filtered = True, False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._preparing: tuple[str, Job] | None = None  # the model's version, and the job that fits it
        self._surveying: Job | None = None
        self.waterfall: Waterfall | None = None
        self.overview: Overview | None = None
        self.indicator, self.years = QComboBox(), whole_number(1, YEARS_AHEAD[-1], " years", 5)
        self.method, self.export_button = label(), QPushButton("E&xport…")
        self.banner, self.table, self.tabs = Banner("Explain"), Table(session), QTabWidget()
        self.section_page, self.history_page, self.network_page = SectionPage(), HistoryPage(), NetworkPage()
        self.tabs.addTab(self.section_page, "This section")
        self.tabs.addTab(self.history_page, "Its drivers and history")
        self.tabs.addTab(self.network_page, "The network")
        controls = row("Indicator", self.indicator, "Look ahead", self.years, self.method, None, self.export_button)
        parts = split((self.table, 1), (self.tabs, 2))
        self.body.setLayout(column(self.banner, controls, parts, label(CAUTION, wrap=True), grow=parts, margin=8))

        self.indicator.currentIndexChanged.connect(self.reload)
        self.years.valueChanged.connect(self.reload)
        self.banner.pressed.connect(self.reload)
        self.tabs.currentChanged.connect(self._turn_page)
        self.export_button.clicked.connect(self._export)

    def loader(self) -> Loader[ExplainView]:
        indicators = self.session.network.indicators
        fill(self.indicator, {name: indicators[name].label for name in trained_indicators(self.session.snapshot)})
        return partial(_load, self.indicator.currentData(), self.years.value())

    def reload(self) -> None:
        if self._surveying:
            self._surveying.cancel()
        self.waterfall = self.overview = self._surveying = None
        super().reload()

    def display(self, view: ExplainView) -> None:
        self.banner.say("")
        self.method.setText(f"Model: {view.method}")
        self.table.set_table(view.sections.table, view.sections.columns)
        self.history_page.show_lengths(view.lengths)
        self._tell("Working it out…" if view.model else _PREPARING)
        if view.model is None:
            self._prepare(view.name)

    def show_filter(self, view: ExplainView) -> None:
        """Only the table follows it, and with it the section that is shown while none is selected."""

    def show_selection(self, view: ExplainView) -> None:
        if (model := view.model) is None:
            return
        section = self.table.last_surveyed() if self.session.section is None else self.session.section
        section, self.waterfall = int(model.forecast.sections[0]) if section is None else section, None
        self.follow_up(
            lambda *_: (model.of_year(view.year).section(section), model.correlations(section)),
            self._show_section,
            self._no_section,
        )
        self._turn_page()

    def _tell(self, text: str) -> None:
        for page in (self.section_page, self.history_page, self.network_page):
            page.say(text)
        self.export_button.setEnabled(False)

    def _prepare(self, name: str) -> None:
        """Unlike a loader, this shows its progress, and outlives changes that leave the model as it is."""
        version = self.session.snapshot.version(model_slot(name))
        if self._preparing and self._preparing[1] in self.session.foreground:
            if self._preparing[0] == version:
                return
            self._preparing[1].cancel()
        job = self.session.compute(
            "Preparing the explanation",
            lambda snapshot, progress: explained(snapshot, name, progress),
            lambda _: self.reload(),
        )
        job.ended.connect(self._stopped)
        self._preparing = version, job

    def _stopped(self) -> None:
        """A job that was cancelled or refused leaves a way to start it again."""
        if (view := self.view) is None:
            return
        if view.model is None and self._preparing and self._preparing[1] is self.sender():
            self._tell("")
            self.banner.say("The explanation was not finished.")
        elif self._surveying is self.sender() and self.overview is None:
            self.network_page.say("")
            self.banner.say("The network's explanation was not finished.")

    def _show_section(self, found: tuple[Waterfall, pd.DataFrame]) -> None:
        self.waterfall = found[0]
        named, network = found[0], self.session.network
        if network.sections["street"].iat[section := int(network.positions(pd.Series([named.section_id]))[0])]:
            named = replace(named, section_id=section_name(network.sections, section))
        self.section_page.show_waterfall(named, self.session.units)
        self.history_page.show_section(named, found[1])
        self._turn_page()

    def _no_section(self, refusal: Refusal) -> None:
        self.section_page.say(refusal_text(refusal))
        self.history_page.say(refusal_text(refusal))

    def _show_overview(self, overview: Overview) -> None:
        self.overview = overview
        self.network_page.show_overview(overview, self.session.units)
        self._turn_page()

    def _turn_page(self) -> None:
        self.export_button.setEnabled(self._shown() is not None)
        view = self.view
        if self.tabs.currentWidget() is self.network_page and view and (model := view.model) and not self._surveying:
            self._surveying = self.session.compute(
                "Explaining the network", lambda _, progress: model.overview(view.year, progress), self._show_overview
            )
            self._surveying.ended.connect(self._stopped)

    def _shown(self) -> Overview | Waterfall | None:
        return self.overview if self.tabs.currentWidget() is self.network_page else self.waterfall

    def _export(self) -> None:
        if shown := self._shown():
            export(
                self.session,
                self,
                "explanation",
                TABLE_FORMATS,
                lambda snapshot, path, progress: export_explanation(snapshot, shown, path, progress),
            )

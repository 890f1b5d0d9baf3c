"""The leaderboard: which method to believe on these roads."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QComboBox, QPushButton

from pavedesk.charts.forecasts.leaderboard import draw_gaps
from pavedesk.charts.forecasts.scorecard import draw_errors
from pavedesk.domain.indicators import Indicator
from pavedesk.forecasting.leaderboard import Leaderboard
from pavedesk.forecasting.registry import MODELS, SIMPLE
from pavedesk.gui.panel import Loader, Panel
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.chart import Chart
from pavedesk.gui.widgets.controls import fill, primary
from pavedesk.gui.widgets.dialogs import export
from pavedesk.gui.widgets.layout import boxed, column, row, split
from pavedesk.gui.widgets.table import Table
from pavedesk.gui.widgets.text import Banner, label, tooltip
from pavedesk.gui.widgets.tick_list import TickList
from pavedesk.reports.leaderboard import leaderboard_sheet
from pavedesk.reports.tables import TABLE_FORMATS
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.forecasts.leaderboard import (
    compare,
    comparison_slot,
    export_leaderboard,
    leaderboard,
    recipe_in_use,
    use_model,
)
from pavedesk.workspace.state.slots import NETWORK
from pavedesk.workspace.state.snapshot import Snapshot

_INVITATION = (
    "Tick the models to test, and press Compare.\n\nEach forecasts your own past surveys from the years before them. "
    "That takes about as long as training each of them once."
)


@dataclass(frozen=True, eq=False)
class CompareView:
    indicator: Indicator
    board: Leaderboard | None
    out_of_date: bool
    in_use: str


def _load(name: str, snapshot: Snapshot, _: Progress) -> CompareView:
    network = snapshot.get(NETWORK)
    network.require_readings()
    recipe, stale = recipe_in_use(snapshot, name), snapshot.is_out_of_date(comparison_slot(name))
    return CompareView(network.indicators[name], leaderboard(snapshot, name), stale, recipe.model if recipe else "")


class ComparePanel(Panel[CompareView]):
    loads_filtered = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.indicator, self.models = QComboBox(), TickList("Models to compare")
        self._offer(MODELS)
        self._ticked_for = ""  # the comparison whose models were last ticked
        self.compare_button, self.use_button = primary("&Compare"), QPushButton("&Use this model")
        self.export_button = QPushButton("E&xport…")
        self.banner = Banner("Compare again")
        self.verdict, self.about, self.notes = label(wrap=True, bold=True), label(wrap=True), label(wrap=True)
        self.table = Table(searchable=False)
        self.gaps, self.by_year = Chart("Models against the best"), Chart("Error by years ahead")

        simple = label("The simple methods are always tested too.", wrap=True)
        left = column(
            row("Indicator", self.indicator), self.models, simple, self.compare_button, self.notes, grow=self.models
        )
        actions = row(self.about, self.use_button, self.export_button)
        actions.setStretchFactor(self.about, 1)
        upper = boxed(column(self.table, actions, grow=self.table))
        self.results = split((upper, 1), (split((self.gaps, 6), (self.by_year, 5)), 1), vertical=True)
        self.invitation = label(_INVITATION, wrap=True, centred=True)
        self.invitation.setMargin(80)
        right = boxed(column(self.banner, self.verdict, self.results, self.invitation, grow=self.results))
        parts = split((boxed(left), 1), (right, 5))
        self.body.setLayout(column(parts, margin=8))

        self.indicator.currentIndexChanged.connect(self.reload)
        self.compare_button.clicked.connect(self._compare)
        self.banner.pressed.connect(self._compare)
        self.use_button.clicked.connect(self._use)
        self.export_button.clicked.connect(self._export)
        self.table.chosen.connect(self._show_model)

    def _offer(self, ticked: Collection[str]) -> None:
        labels = {name: model.label for name, model in MODELS.items() if not model.simple}
        self.models.offer(labels, labels.keys() - ticked)
        for name, item in self.models.ticks.items():
            item.setToolTip(tooltip(MODELS[name].summary))

    def loader(self) -> Loader[CompareView]:
        fill(self.indicator, {name: known.label for name, known in self.session.network.measured.items()})
        return partial(_load, self.indicator.currentData())

    def display(self, view: CompareView) -> None:
        board, indicator = view.board, view.indicator
        self.banner.say("Out of date: the project's data has changed since this comparison." * view.out_of_date)
        for widget in (self.verdict, self.results, self.notes):
            widget.setVisible(board is not None)
        self.invitation.setVisible(board is None)
        self.notes.setText(" ".join(board.notes) if board else "")
        if board is None:
            return
        if self._ticked_for != (version := self.session.snapshot.version(comparison_slot(indicator.name))):
            self._ticked_for = version
            self._offer(set(board.standings["model"]))
        sheet = leaderboard_sheet(board, indicator, self.session.units, view.in_use)
        self.verdict.setText(sheet.title)
        self.table.set_table(sheet.table, sheet.columns)
        self.export_button.setEnabled(not view.out_of_date)
        unit, factor, _ = indicator.shown(self.session.units)
        self.gaps.draw(partial(draw_gaps, standings=board.standings, factor=factor, unit=unit))

    def show_filter(self, view: CompareView) -> None:
        """Models are compared on the whole network."""

    def show_selection(self, view: CompareView) -> None:
        self._show_model()

    def _show_model(self) -> None:
        if (view := self.view) is None or view.board is None:
            return
        standings, chosen = view.board.standings, self.table.focused()
        line = (standings if chosen is None else chosen).iloc[0]
        model, ranked = MODELS[line["model"]], not line["reason"]
        about = model.summary if ranked else f"{line['standing']}. {line['reason']}"
        self.about.setText(
            "Choose a row to see why, or to use that model." if chosen is None else f"{model.label}: {about}"
        )
        self.use_button.setEnabled(chosen is not None and ranked and model.name != view.in_use)
        beside = [standings["model"].iat[0], *standings.loc[standings["against_simple"] == "best simple", "model"]]
        labels = {name: MODELS[name].label for name in ([model.name] if ranked else []) + beside}
        unit, factor, _ = view.indicator.shown(self.session.units)
        self.by_year.draw(partial(draw_errors, errors=view.board.errors, labels=labels, factor=factor, unit=unit))

    def _compare(self) -> None:
        names, models = [self.indicator.currentData()], [*SIMPLE, *self.models.values(ticked=True)]
        self.session.run("Compare models", lambda snapshot, progress: compare(snapshot, names, models, progress).draft)

    def _use(self) -> None:
        if (chosen := self.table.focused()) is not None:
            name, model = self.indicator.currentData(), chosen["model"].iat[0]
            self.session.run(
                "Forecast",
                lambda snapshot, progress: use_model(snapshot, [name], model, progress),
                lambda: self.session.said.emit(f"{MODELS[model].label} is now the model in use."),
            )

    def _export(self) -> None:
        name = self.indicator.currentData()
        export(
            self.session,
            self,
            "model comparison",
            TABLE_FORMATS,
            lambda snapshot, path, progress: export_leaderboard(snapshot, name, path, progress),
        )

"""How far to trust the models in use, the wizard that changes them, and the family curves."""

from dataclasses import dataclass

from PySide6.QtWidgets import QStackedWidget, QTabWidget

from pavedesk.forecasting.results import Trained
from pavedesk.gui.panel import Loader, Panel
from pavedesk.gui.panels.model.curves import CurvesPage
from pavedesk.gui.panels.model.result import Result
from pavedesk.gui.panels.model.wizard import ModelWizard
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.controls import primary
from pavedesk.gui.widgets.layout import boxed, column, row
from pavedesk.gui.widgets.lazy_tab import LazyTab
from pavedesk.gui.widgets.text import label
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.forecasts.models import optional_inputs, out_of_date
from pavedesk.workspace.state.slots import NETWORK, models_in_use
from pavedesk.workspace.state.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class ModelView:
    models: dict[str, Trained]
    inputs: dict[str, dict[str, str]]  # by indicator


def _load(snapshot: Snapshot, _: Progress) -> ModelView:
    network = snapshot.get(NETWORK)
    network.require_readings()
    return ModelView(models_in_use(snapshot), {name: optional_inputs(snapshot, [name]) for name in network.measured})


class ModelPanel(Panel[ModelView]):
    loads_filtered = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.result, self.change_button = Result(), primary("Change the &model…")
        self._wizard = LazyTab(self._new_wizard)
        heading = row(label("How far to trust the forecast", bold=True, scale=1.4), None, self.change_button)
        self._in_use = boxed(column(heading, self.result, grow=self.result, margin=9))
        self._stages = QStackedWidget()
        self._stages.addWidget(self._in_use)
        self._stages.addWidget(self._wizard)
        self._changing = False
        self.curves, self.tabs = LazyTab(lambda: CurvesPage(self)), QTabWidget(documentMode=True)
        self.tabs.addTab(self._stages, "Model")
        self.tabs.addTab(self.curves, "Family curves")
        self.body.setLayout(column(self.tabs))
        self.tabs.currentChanged.connect(self._show_curves)
        self.change_button.clicked.connect(self._open_wizard)

    @property
    def wizard(self) -> ModelWizard:
        return self._wizard.page

    def _new_wizard(self) -> ModelWizard:
        (wizard := ModelWizard(self.session)).closed.connect(self._wizard_closed)
        return wizard

    def loader(self) -> Loader[ModelView]:
        return _load

    def display(self, view: ModelView) -> None:
        session = self.session
        measured = session.network.measured
        self._wizard.when_seen(lambda wizard: wizard.steps.offer(measured, view.inputs))
        self.result.show_models(view.models, out_of_date(session.snapshot), session.units)
        self._stages.setCurrentWidget(self._wizard if self._changing or not view.models else self._in_use)
        self._show_curves()

    def show_filter(self, view: ModelView) -> None:
        """Models are of the whole network."""

    def _open_wizard(self) -> None:
        self._changing = True
        self._stages.setCurrentWidget(self._wizard)
        self.wizard.turn_to(0)

    def _wizard_closed(self, indicator: str) -> None:
        self._changing = False
        if indicator:
            self.result.prefer(indicator)
        elif self.view and self.view.models:
            self._stages.setCurrentWidget(self._in_use)
        self.change_button.setFocus()

    def _show_curves(self) -> None:
        if self.tabs.currentWidget() is self.curves:
            self.curves.page.refresh()

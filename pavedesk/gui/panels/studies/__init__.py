"""Studies of method: regressors on any table, the history that a forecast needs, and the rutting formula."""

from PySide6.QtWidgets import QTabWidget

from pavedesk.gui.panel import Loader, Panel
from pavedesk.gui.panels.studies.any_table import TableStudyTab
from pavedesk.gui.panels.studies.formula import Formula
from pavedesk.gui.panels.studies.history import Studied, YearsOfHistory, studied
from pavedesk.gui.panels.studies.sequences import SequenceTab
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.layout import column
from pavedesk.gui.widgets.lazy_tab import LazyTab
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.state.slots import model_slot
from pavedesk.workspace.state.snapshot import Snapshot


def _load(snapshot: Snapshot, _: Progress) -> Studied:
    # Read here, on the worker, so that the formula's tab finds it in memory.
    snapshot.find(model_slot("rut"))
    return studied(snapshot)


class StudiesPanel(Panel[Studied]):
    loads_filtered = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table, self.history = TableStudyTab(session), LazyTab(self._new_history)
        self.sequences, self.formula = LazyTab(lambda: SequenceTab(session)), LazyTab(lambda: Formula(session))
        self.tabs = QTabWidget(documentMode=True)
        self.body.setLayout(column(self.tabs))
        self.tabs.addTab(self.table, "Any table")
        self.tabs.addTab(self.history, "Years of history")
        self.tabs.addTab(self.sequences, "Sequence lengths")
        self.tabs.addTab(self.formula, "Rutting formula")
        self.tabs.currentChanged.connect(self._overlay)

    def _new_history(self) -> YearsOfHistory:
        (page := YearsOfHistory(self.session)).overlay_wanted.connect(self._overlay)
        return page

    def loader(self) -> Loader[Studied]:
        return _load

    def display(self, view: Studied) -> None:
        self.table.choices.offer_project(self.session.network.measured)
        self.sequences.when_seen(lambda page: page.offer(self.session.network.measured))
        self.history.when_seen(lambda page: page.display(view))
        self.formula.when_seen(Formula.follow_project)

    def show_filter(self, view: Studied) -> None:
        """Studies are of the whole network."""

    def show_selection(self, view: Studied) -> None:
        self._overlay()

    def _overlay(self) -> None:
        if self.view and self.tabs.currentWidget() is self.history and (work := self.history.page.overlay_work()):
            self.follow_up(work, self.history.page.overlay.draw)

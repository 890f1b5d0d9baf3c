"""What happens to these roads if: the scenario editor, and the Bayesian network behind it."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QComboBox, QPushButton, QStackedWidget, QTabWidget

from pavedesk.domain.settings import settings_of
from pavedesk.gui.panel import Loader, Panel
from pavedesk.gui.panels.scenarios.accuracy import AccuracyTab
from pavedesk.gui.panels.scenarios.classes import ClassesTab
from pavedesk.gui.panels.scenarios.comparison import ComparisonTab
from pavedesk.gui.panels.scenarios.editor import EditorTab
from pavedesk.gui.panels.scenarios.evidence import EvidenceTab
from pavedesk.gui.panels.scenarios.judgement import JudgementTab
from pavedesk.gui.panels.scenarios.structure import StructureTab
from pavedesk.gui.panels.scenarios.view import ScenariosView, load
from pavedesk.gui.remedies import refusal_text
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.controls import fill
from pavedesk.gui.widgets.layout import boxed, column, labelled, row
from pavedesk.gui.widgets.settings import number_for
from pavedesk.gui.widgets.text import label
from pavedesk.runtime.errors import Refusal
from pavedesk.scenarios.evidence import NO_NETWORK
from pavedesk.scenarios.scenario import ScenarioSettings
from pavedesk.workspace.filter import filter_note, shown
from pavedesk.workspace.scenarios.answers import ScenarioQuestion
from pavedesk.workspace.scenarios.networks import settings_slot, with_sources
from pavedesk.workspace.state.slots import LIMITS, NETWORK, model_slot

_STARTS = {"network": "The whole network", "selection": "The selected sections", "section": "One section"}


class ScenariosPanel(Panel[tuple[ScenariosView | None]]):
    loads_filtered = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown: ScenariosView | None = None
        self._attempted: tuple[str, ...] = ()  # what the last network was to be learned from
        self.indicator, self.start, self.section = QComboBox(), QComboBox(), QComboBox(editable=True)
        fill(self.start, _STARTS)
        self.section.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.section.setAccessibleName("Section id")
        self.section.setMinimumContentsLength(18)
        self.years = number_for(settings_of(ScenarioSettings)["years"])

        self.editor = EditorTab(session)
        self.comparison = ComparisonTab(session, self.editor)
        self.classes, self.structure = ClassesTab(session), StructureTab(session)
        self.judgement, self.accuracy = JudgementTab(session), AccuracyTab(session)
        self.evidence, self.filter_note = EvidenceTab(session, self.editor), label()
        self.tabs, self.network_tabs = QTabWidget(), QTabWidget(documentMode=True)
        self.no_network = label(f"{NO_NETWORK} Until then, scenarios rest on the forecast alone.", wrap=True)

        self.waiting, self.learn_button = label(wrap=True, centred=True), QPushButton("Learn from the surveys")
        self.pages = QStackedWidget()
        self.pages.addWidget(boxed(column(None, self.waiting, row(None, self.learn_button, None), None)))
        self.pages.addWidget(self.tabs)
        top = row(
            "Indicator",
            self.indicator,
            "Start from",
            self.start,
            self.section,
            *labelled(self.years),
            self.filter_note,
            None,
        )
        self.body.setLayout(column(top, self.pages, grow=self.pages, margin=6))
        # Last, so that they are styled once and not again for each parent.
        for tab, title in (
            (self.evidence, "Observe and set"),
            (self.judgement, "Your judgement"),
            (self.classes, "Classes"),
            (self.structure, "Structure"),
            (self.accuracy, "How far to trust it"),
        ):
            self.network_tabs.addTab(tab, title)
        self.network_page = boxed(column(self.no_network, self.network_tabs, grow=self.network_tabs, margin=4))
        self.tabs.addTab(self.editor, "What if")
        self.tabs.addTab(self.comparison, "Compare scenarios")
        self.tabs.addTab(self.network_page, "Bayesian network")

        self.editor.years_wanted.connect(self.years.setValue)
        self.network_tabs.currentChanged.connect(self._show_tab)
        self.indicator.currentIndexChanged.connect(self.reload)
        for signal in (self.start.currentIndexChanged, self.years.valueChanged, self.tabs.currentChanged):
            signal.connect(self._show_tab)
        self.section.textActivated.connect(self._choose_section)
        if typed := self.section.lineEdit():
            typed.setPlaceholderText("Type a section's id")
            typed.editingFinished.connect(lambda: self._choose_section(typed.text()))
        self.learn_button.clicked.connect(self._learn)

    def loader(self) -> Loader[tuple[ScenariosView | None]]:
        fill(self.indicator, {name: indicator.label for name, indicator in self.session.network.measured.items()})
        work = partial(load, self.indicator.currentData(), self._shown)
        return lambda snapshot, progress: (work(snapshot, progress),)

    def display(self, view: tuple[ScenariosView | None]) -> None:
        self._shown = view[0]
        self.pages.setCurrentIndex(int(self._shown is not None))
        snapshot, name = self.session.snapshot, self.indicator.currentData()
        sources = (name, *(snapshot.version(slot) for slot in (NETWORK, LIMITS, settings_slot(name), model_slot(name))))
        if self._shown is not None:
            self._attempted = ()
        elif sources != self._attempted:
            self._attempted = sources
            self._learn()

    def show_selection(self, view: tuple[ScenariosView | None]) -> None:
        ids = self.session.network.sections["section_id"].take(self.session.selection[:50])
        fill(self.section, {text: text for text in ids})
        self.section.setCurrentIndex(0)
        self._show_tab()

    def _show_tab(self) -> None:
        self.section.setVisible(self.start.currentData() == "section")
        if (view := self._shown) is None:
            return
        self.no_network.setVisible(view.start.net is None)
        self.network_tabs.setVisible(view.start.net is not None)
        if (tab := self.tabs.currentWidget()) is self.network_page:
            tab = self.network_tabs.currentWidget() if view.start.net else tab
        if isinstance(tab, EditorTab | EvidenceTab | ComparisonTab):
            (tab if isinstance(tab, ComparisonTab) else self.editor).ask(self._question(view))
        elif isinstance(tab, AccuracyTab | JudgementTab | ClassesTab | StructureTab):
            tab.display(view)

    def _question(self, view: ScenariosView) -> ScenarioQuestion:
        """The whole network is as much of it as the filter shows."""
        snapshot, selection, start = self.session.snapshot, self.session.selection, self.start.currentData()
        note = filter_note(snapshot) if start == "network" else ""
        self.filter_note.setText(note)
        sections = {"selection": selection, "section": selection[:1]}.get(start)
        sections = np.flatnonzero(shown(snapshot)) if note else sections
        return ScenarioQuestion(view.start, sections, int(self.years.value()), note)

    def _choose_section(self, text: str) -> None:
        position = int(self.session.network.positions([text.strip()])[0])
        if position >= 0 and position != self.session.section:
            self.session.select([position])
        elif position < 0 and text.strip():
            self.session.said.emit(f"The project has no section '{text.strip()}'.")
            self.section.setEditText(self.section.itemText(0))

    def _learn(self) -> None:
        name = self.indicator.currentData()

        def refused(refusal: Refusal) -> None:
            if name == self.indicator.currentData():
                self.waiting.setText(refusal_text(refusal))

        self.waiting.setText(f"Learning how {self.indicator.currentText()} changes on your roads…")
        self.learn_button.hide()
        job = self.session.run(
            "Preparing scenarios",
            lambda draft, progress: with_sources(draft, name, progress),
            refused=refused,
        )
        job.ended.connect(self._learning_ended)

    def _learning_ended(self) -> None:
        self.learn_button.show()
        if self.waiting.text().endswith("…"):
            self.waiting.setText("Scenarios need a forecast from today's data.")

"""Reviewing inferred works, classing work types, and the list of the engineer's edits."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtWidgets import QComboBox, QMenu, QPushButton, QTabWidget

from pavedesk.domain.network import Network
from pavedesk.domain.ordering import natural_ranks
from pavedesk.domain.treatments import PAVING_CLASSES, TREATMENT_CLASSES
from pavedesk.gui.field import works_dialogs
from pavedesk.gui.panel import Loader, Panel
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.controls import fill
from pavedesk.gui.widgets.editing import ask_note, change_as_shown
from pavedesk.gui.widgets.layout import boxed, column, row, split
from pavedesk.gui.widgets.road_chart import RoadChart
from pavedesk.gui.widgets.table import Table
from pavedesk.gui.widgets.text import label
from pavedesk.reports.workbook import Sheet
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.data import edits, works
from pavedesk.workspace.data.tables import edits_sheet, stretches_sheet, work_types_sheet
from pavedesk.workspace.filter import shown_rows
from pavedesk.workspace.state.slots import NETWORK
from pavedesk.workspace.state.snapshot import Snapshot

_STATES = {
    "": "All works",
    "proposed": "To review",
    "recorded": "Recorded",
    "confirmed": "Confirmed",
    "dismissed": "Dismissed",
}


@dataclass(frozen=True, eq=False)
class WorksView:
    network: Network
    version: str
    stretches: Sheet
    stretch_of: np.ndarray  # for each of the network's works
    types: Sheet
    edits: Sheet


def _load(snapshot: Snapshot, progress: Progress) -> WorksView:
    network = snapshot.get(NETWORK)
    stretches, stretch_of = works.works_by_stretch(network)
    progress.report(0.5)
    stretches = stretches.assign(open=stretches["status"] == "proposed", route_rank=natural_ranks(stretches["route"]))
    stretches = stretches.sort_values(["open", "date", "route_rank", "section"], ascending=[False, False, True, True])
    sheets = stretches_sheet(snapshot, stretches), work_types_sheet(snapshot), edits_sheet(snapshot)
    return WorksView(network, snapshot.version(NETWORK), sheets[0], stretch_of, *sheets[1:])


class WorksPanel(Panel[WorksView]):
    loads_filtered = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.headline = label(bold=True, scale=1.15)
        self.table = Table(session, empty="No such works. Import a file of works, or press Add works.")
        self.types = Table(empty="The kinds of work in your files of works are listed here, each with its class.")
        self.edits = Table(empty="What you confirm, dismiss, add or leave out is listed here, to be taken back.")
        self.chart = RoadChart(session)
        self.state = QComboBox()
        self.state.setAccessibleName("Which works")
        fill(self.state, _STATES)
        self.confirm_button, self.dismiss_button = QPushButton("&Confirm"), QPushButton("&Dismiss…")
        self.confirm_as_button = self._class_button("Confirm a&s", PAVING_CLASSES[::-1], self.confirm_as)
        self.reopen_button, self.add_button = QPushButton("Re&open"), QPushButton("&Add works…")
        self.finish_button, self.prices_button = QPushButton("&Finished project…"), QPushButton("Real &prices…")
        self.class_button = self._class_button("Set &class", tuple(TREATMENT_CLASSES), self.set_class)
        self.take_back_button = QPushButton("&Take back")
        self.table.tools.insertWidget(0, self.state)
        self.table.tools.addLayout(
            row(self.confirm_button, self.confirm_as_button, self.dismiss_button, self.reopen_button)
        )
        self.types.tools.addWidget(self.class_button)
        self.edits.tools.addWidget(self.take_back_button)

        self.tabs = QTabWidget()
        for page in (split((self.table, 4), (self.chart, 5), vertical=True), self.types, self.edits):
            self.tabs.addTab(boxed(column(page, margin=6)), "Works")
        about = label(
            "Where readings improved and stayed better, PaveDesk proposes works. They count until you dismiss them. "
            "Their date is halfway between the two surveys.",
            wrap=True,
        )
        top = row(self.headline, None, self.add_button, self.finish_button, self.prices_button)
        self.body.setLayout(column(top, about, self.tabs, grow=self.tabs, margin=8))

        self.state.currentIndexChanged.connect(lambda: self._list(self.view) if self.view else None)
        self.confirm_button.clicked.connect(lambda: self.confirm_as(""))
        self.dismiss_button.clicked.connect(self._dismiss)
        self.reopen_button.clicked.connect(lambda: self._review("Reopen works", "proposed"))
        self.add_button.clicked.connect(lambda: works_dialogs.record_finished_works(session, self))
        self.finish_button.clicked.connect(lambda: works_dialogs.record_finished_project(session, self))
        self.prices_button.clicked.connect(lambda: works_dialogs.show_real_prices(session, self))
        self.take_back_button.clicked.connect(self._take_back)
        for table in (self.table, self.types, self.edits):
            table.chosen.connect(self._follow_selection)

    def loader(self) -> Loader[WorksView]:
        return _load

    def display(self, view: WorksView) -> None:
        states = shown_rows(self.session.snapshot, view.stretches.table)["state"]
        recorded, proposed = (int((states == state).sum()) for state in ("recorded", "proposed"))
        self.headline.setText(f"Stretches of works: {recorded:,} recorded, {proposed:,} inferred and not yet reviewed")
        self._list(view)
        self.types.set_table(view.types.table, view.types.columns)
        self.edits.set_table(view.edits.table, view.edits.columns)
        unclassed = int((view.types.table["treatment_class"] == "unknown").sum())
        self.tabs.setTabText(1, f"Work types ({unclassed:,} without a class)" if unclassed else "Work types")
        self.tabs.setTabText(2, f"Your edits ({len(view.edits.table):,})")
        self.add_button.setEnabled(len(view.network.sections) > 0)
        self.chart.set_network(view.network)

    def show_selection(self, view: WorksView) -> None:
        states = self.table.selected()["state"]
        for button in (self.confirm_button, self.confirm_as_button, self.dismiss_button):
            button.setEnabled(bool((states != "recorded").any()))
        self.reopen_button.setEnabled(bool(states.isin(["confirmed", "dismissed"]).any()))
        self.class_button.setEnabled(len(self.types.selected()) > 0)
        self.take_back_button.setEnabled(len(self.edits.selected()) > 0)
        focused = self.table.focused()
        if focused is None and self.session.section is None:
            focused = self.table.first()
        if focused is None or focused.empty:
            self.chart.point_at(self.session.section)
        else:
            stretch = focused.iloc[0]
            improved = stretch.get("improved", "").split(", ")
            keep = self.chart.indicator.currentData() in improved
            self.chart.point_at(int(stretch["section"]), stretch, "" if keep else improved[0])

    def confirm_as(self, treatment_class: str) -> None:
        self._review("Confirm works", "confirmed", treatment_class)

    def set_class(self, treatment_class: str) -> None:
        classes = dict.fromkeys(self.types.selected()["treatment"], treatment_class)
        self.session.run("Class work types", lambda draft, progress: works.set_classes(draft, classes, progress))

    def _class_button(self, text: str, classes: tuple[str, ...], chosen: Callable[[str], None]) -> QPushButton:
        button, menu = QPushButton(text), QMenu(self)
        for name in classes:
            menu.addAction(TREATMENT_CLASSES[name], partial(chosen, name))
        button.setMenu(menu)
        return button

    def _list(self, view: WorksView) -> None:
        table, state = view.stretches.table, self.state.currentData()
        self.table.set_table(table[table["state"] == state] if state else table, view.stretches.columns)

    def _dismiss(self) -> None:
        question = "Dismiss these works? The improvement then counts as survey noise."
        if (note := ask_note(self, "Dismiss works", question)) is not None:
            self._review("Dismiss works", "dismissed", note=note)

    def _review(self, text: str, status: str, treatment_class: str = "", note: str = "") -> None:
        if view := self.view:
            rows = view.network.works[np.isin(view.stretch_of, self.table.selected()["stretch"])]

            def change(draft: Snapshot, progress: Progress) -> Snapshot:
                return works.review_works(draft, rows, status, progress, treatment_class=treatment_class, note=note)

            change_as_shown(self.session, view.version, text, change)

    def _take_back(self) -> None:
        if view := self.view:
            positions = [number - 1 for number in self.edits.selected()["number"]]
            change_as_shown(
                self.session,
                view.version,
                "Take back edits",
                lambda draft, progress: edits.take_back(draft, positions, progress),
            )

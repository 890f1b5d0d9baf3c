"""The list of all roads, or of those that a figure or a search led to."""

from functools import partial

from PySide6.QtWidgets import QPushButton

from pavedesk.gui.panel import Loader, Panel
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.cards import quiet
from pavedesk.gui.widgets.dialogs import export
from pavedesk.gui.widgets.layout import column
from pavedesk.gui.widgets.table import Table
from pavedesk.gui.widgets.text import Banner
from pavedesk.reports.tables import TABLE_FORMATS
from pavedesk.workspace.programme.planning import update_results
from pavedesk.workspace.road_list import RoadList, export_roads, list_roads


class RoadsPanel(Panel[RoadList]):
    loads_filtered = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.caution, self.narrowed = Banner("&Update"), Banner("Show the whole list")
        self.narrowed.setProperty("plain", True)
        self.table = Table(session, empty="There are no such roads.", widest=124)
        self.export_button = QPushButton("E&xport…")
        self.table.tools.addWidget(self.export_button)
        self.note = quiet(wrap=True)
        self.body.setLayout(column(self.caution, self.narrowed, self.table, self.note, grow=self.table, margin=8))
        self.body.setFocusProxy(self.table.view)

        self.export_button.clicked.connect(self._export)
        self.caution.pressed.connect(lambda: session.run("Update", update_results))
        self.narrowed.pressed.connect(session.show_all_roads)
        session.listed_changed.connect(self._narrow)

    def loader(self) -> Loader[RoadList]:
        return list_roads

    def display(self, view: RoadList) -> None:
        self.caution.say(view.caution)
        self.export_button.setEnabled(not view.caution)
        self.note.setText(" ".join([*view.sheet.notes, "Enter opens a road."]))
        listed = self.session.listed
        self.narrowed.say(listed.title if listed else "")
        sheet = view.of(listed)
        self.table.set_table(sheet.table, sheet.columns)

    def _narrow(self) -> None:
        self.table.search.clear()
        if self.view:
            self.display(self.view)

    def _export(self) -> None:
        export(self.session, self, "roads", TABLE_FORMATS, partial(export_roads, roads=self.session.listed))

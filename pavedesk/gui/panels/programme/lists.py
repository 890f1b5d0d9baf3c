"""The ranked list with its reasons, the sections left out, and the engineer's choices."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFrame, QPushButton, QScrollArea, QWidget

from pavedesk.charts.programme import draw_section_with_works
from pavedesk.gui.panels.programme.choice_dialog import ChoiceDialog
from pavedesk.gui.panels.programme.view import ProgrammeView
from pavedesk.gui.printing import crew_sheet_button
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.chart import Chart
from pavedesk.gui.widgets.controls import fill
from pavedesk.gui.widgets.layout import boxed, column, row, split
from pavedesk.gui.widgets.table import Table
from pavedesk.gui.widgets.text import label
from pavedesk.programme.inputs.choices import Choice, Kind
from pavedesk.referencing.locator import Locator
from pavedesk.reports.programme.input_sheets import choice_sheet
from pavedesk.workspace.programme.crew_sheets import SheetsWanted
from pavedesk.workspace.programme.inputs import CHOICES, remove_choices
from pavedesk.workspace.programme.plans import project_choices
from pavedesk.workspace.state.slots import CATALOGUE, LIMITS, NETWORK

_TOPICS = {"why_this": "Why this: ", "why_now": "Why now: ", "delay": "If it waits: ", "caution": ""}
_BUTTONS: dict[Kind, str] = {"pin": "Pin…", "commit": "Commit…", "defer": "Defer…", "exclude": "Exclude…"}


def _wanted(table: Table, key: str) -> SheetsWanted:
    """Crew sheets for the selected rows, or with none for the first year."""
    chosen = table.selected()
    return SheetsWanted(chosen[key].tolist() if len(chosen) else (), contracts=key == "contract_id")


class ProjectsTab(QWidget):
    """A project holds many sections, and a section several projects, so this keeps the selection in step itself."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._following, self._explained = session, False, ""
        self._view: ProgrammeView | None = None
        self._drawn: object = None
        self.table = Table(empty="No projects. Type a budget above, and press Plan.")
        self.chart, self.indicator = Chart("Section under the programme"), QComboBox()
        self.indicator.setAccessibleName("Indicator in the chart")
        self.buttons = {kind: QPushButton(text) for kind, text in _BUTTONS.items()}
        self.crew_sheets = crew_sheet_button(session, lambda: _wanted(self.table, "project_id"))
        self.table.tools.addLayout(row(*self.buttons.values(), self.crew_sheets))
        self.title, self.reason = label(wrap=True, bold=True), label(wrap=True)
        words = QScrollArea(widgetResizable=True)
        words.setFrameShape(QFrame.Shape.NoFrame)
        words.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        words.setWidget(boxed(column(self.title, self.reason, None, row(self.indicator, None), margin=4)))
        self._details = split((self.chart, 1), (words, 1))
        self.setLayout(column(split((self.table, 5), (self._details, 4), vertical=True), margin=6))

        self.table.chosen.connect(self._chosen)
        self.indicator.activated.connect(self._explain)
        for kind, button in self.buttons.items():
            button.clicked.connect(partial(self._choose, kind))

    def display(self, view: ProgrammeView) -> None:
        self._view, before = view, self.table.model.table
        # The budget study arrives after the list, and must not take the engineer's selection away.
        if not before.equals(view.projects.table) or self.table.model.columns != view.projects.columns:
            self.table.set_table(view.projects.table, view.projects.columns)
        fill(self.indicator, {name: forecast.indicator.label for name, forecast in view.forecasts.items()})
        self.indicator.setVisible(len(view.forecasts) > 1)
        self._details.setVisible(view.programme is not None)

    def show_selection(self, view: ProgrammeView) -> None:
        if self._following:
            return
        if not np.array_equal(self._sections(), self._session.selection):
            ids = view.works.loc[view.works["section"] == self._session.section, "project_id"]
            model = self.table.model
            lines = (
                np.flatnonzero(model.table["project_id"].isin(ids).to_numpy()[model.rows]) if len(ids) else np.empty(0)
            )
            self._following = True
            self.table.view.clearSelection()
            if len(lines):
                self.table.view.selectRow(int(lines[0]))
                self.table.centre_on(int(lines[0]))
            self._following = False
        self._explain()

    def _sections(self) -> np.ndarray:
        if self._view is None or (chosen := self.table.selected()).empty:
            return np.empty(0, dtype="int64")
        works = self._view.works
        return np.asarray(works.loc[works["project_id"].isin(chosen["project_id"]), "section"].unique())

    def _chosen(self) -> None:
        if not self._following:
            self._following = True
            self._session.select(self._sections())
            self._following = False
            self._explain()

    def _explain(self) -> None:
        if (view := self._view) is None:
            return
        project, section = self.table.focused(), self._session.section
        for button in self.buttons.values():
            button.setEnabled(project is not None)
        if project is None and section is None and len(view.projects.table):
            project = view.projects.table[:1]
        title, lines = "", []
        if project is not None:
            one = project.iloc[0]
            own = view.works.loc[view.works["project_id"] == one["project_id"], "section"].to_numpy()
            section = section if section in own else next(iter(own.tolist()), None)
            if one["project_id"] != self._explained:
                self.indicator.setCurrentIndex(max(self.indicator.findData(one["indicator"]), 0))
            self._explained = one["project_id"]
            title = f"{one['project_id']}: {one['treatment']} in {one['year']}"
            lines = [topic + one[key] for key, topic in _TOPICS.items() if one[key]]
        elif section is not None and len(left_out := view.left_out.table):
            lines = left_out.loc[left_out["section"] == section, "reason"].tolist()
            title = "Why this section is left out" if lines else ""
        self.title.setText(title)
        self.reason.setText("\n\n".join(lines))
        self._draw(view, section)

    def _draw(self, view: ProgrammeView, section: int | None) -> None:
        if self._drawn == (wanted := (view.whole, section, self.indicator.currentData())):
            return
        self._drawn = wanted
        if section is None or view.programme is None:
            self.chart.draw(None)
            return
        network, forecast = view.snapshot.get(NETWORK), view.forecasts[self.indicator.currentData()]
        limit = view.snapshot.get(LIMITS).of(forecast.indicator.name, network.sections[section : section + 1])[0][0]
        road = {"network": network, "forecast": forecast, "section": section, "limit": limit}
        self.chart.draw(
            partial(
                draw_section_with_works, programme=view.programme, works=view.works, units=self._session.units, **road
            )
        )

    def _choose(self, kind: Kind) -> None:
        if len(chosen := self.table.selected()):
            drafts = project_choices(self._session.snapshot, kind, chosen["project_id"])
            ChoiceDialog(self._session, self, kind, drafts).open()


class ContractsTab(QWidget):
    """Choosing a contract selects its sections, so that the map shows where it lies."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.table = Table(empty="No contracts. Type a budget above, and press Plan.")
        self.crew_sheets = crew_sheet_button(session, lambda: _wanted(self.table, "contract_id"))
        self.table.tools.addWidget(self.crew_sheets)
        self.setLayout(column(self.table, margin=6))
        self.table.chosen.connect(self._chosen)

    def display(self, view: ProgrammeView) -> None:
        self._view = view
        if (
            not self.table.model.table.equals(view.contracts.table)
            or self.table.model.columns != view.contracts.columns
        ):
            self.table.set_table(view.contracts.table, view.contracts.columns)

    def _chosen(self) -> None:
        if len(chosen := self.table.selected()):
            projects, works = self._view.projects.table, self._view.works
            own = projects.loc[projects["contract_id"].isin(chosen["contract_id"]), "project_id"]
            self._session.select(works.loc[works["project_id"].isin(own), "section"].unique())


class LeftOutTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.table = Table(session, empty="Every section gets works in this programme.")
        self.pin = QPushButton(_BUTTONS["pin"])
        self.table.tools.addWidget(self.pin)
        self.setLayout(column(self.table, margin=6))
        session.selection_changed.connect(self._offer)
        self.pin.clicked.connect(self._pin)

    def display(self, view: ProgrammeView) -> None:
        self.table.set_table(view.left_out.table, view.left_out.columns)
        self._offer()

    def _offer(self) -> None:
        self.pin.setEnabled(len(self._session.selection) > 0)

    def _pin(self) -> None:
        places = Locator(self._session.network.sections).places_of(self._session.selection)
        ChoiceDialog(self._session, self, "pin", [Choice("pin", place) for place in places]).open()


class ChoicesTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.table = Table(empty="Pin, commit, defer or exclude roads with the buttons above, or from Projects.")
        self.remove = QPushButton("Remove")
        self.buttons = {kind: QPushButton(text) for kind, text in _BUTTONS.items()}
        self.table.tools.addLayout(row(*self.buttons.values(), self.remove))
        hint = label("These hold in every new programme, through new surveys, until you remove them.", wrap=True)
        self.setLayout(column(self.table, hint, grow=self.table, margin=6))
        self.table.chosen.connect(self._chosen)
        self.remove.clicked.connect(self._remove)
        for kind, button in self.buttons.items():
            button.clicked.connect(partial(self._add, kind))

    def display(self, view: ProgrammeView) -> None:
        choices, sections = view.snapshot.get(CHOICES), view.snapshot.get(NETWORK).sections
        sheet = choice_sheet(choices, view.snapshot.get(CATALOGUE), self._session.units, sections)
        self.table.set_table(sheet.table, sheet.columns)
        self.remove.setEnabled(False)

    def _add(self, kind: Kind) -> None:
        ChoiceDialog(self._session, self, kind, []).open()

    def _chosen(self) -> None:
        choices, numbers = self._session.snapshot.get(CHOICES), self.table.selected()["number"]
        self.remove.setEnabled(len(numbers) > 0)
        if len(numbers) == 1 and numbers.iat[0] <= len(choices):
            place = choices[numbers.iat[0] - 1].place
            self._session.select(Locator(self._session.network.sections).sections_at(place))

    def _remove(self) -> None:
        positions = set(self.table.selected()["number"] - 1)
        self._session.edit("Remove choices", lambda draft: remove_choices(draft, positions))

"""The page for one road: where it is, how it is, what is planned and why, and the buttons to act on it."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QStackedLayout,
    QTabWidget,
    QWidget,
)

from pavedesk.charts.condition.road_map import Style, draw_road_map
from pavedesk.charts.drawing import Colours
from pavedesk.domain.forecast import Forecast
from pavedesk.domain.geometry import MapGeometry
from pavedesk.domain.units import UnitSystem
from pavedesk.gui import commands
from pavedesk.gui.field.notes_dialog import show_notes
from pavedesk.gui.field.photos import picture
from pavedesk.gui.panel import Loader, Panel
from pavedesk.gui.panels.programme.choice_dialog import ChoiceDialog
from pavedesk.gui.printing import crew_sheet_button
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.cards import quiet
from pavedesk.gui.widgets.chart import Chart
from pavedesk.gui.widgets.class_icons import class_icon
from pavedesk.gui.widgets.controls import fill, primary
from pavedesk.gui.widgets.layout import boxed, column, row
from pavedesk.gui.widgets.section_chart import Planned, SectionChart, planned_in
from pavedesk.gui.widgets.table import Table
from pavedesk.gui.widgets.text import label
from pavedesk.programme.inputs.choices import Choice, Kind
from pavedesk.programme.inputs.targets import main_indicator
from pavedesk.referencing.locator import Locator
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.field.notes import photo_bytes
from pavedesk.workspace.forecasts.models import forecasts
from pavedesk.workspace.programme.crew_sheets import SheetsWanted
from pavedesk.workspace.road_list import horizon
from pavedesk.workspace.road_map import geometry_of, names_of
from pavedesk.workspace.road_page import RoadPage, road_page
from pavedesk.workspace.state.slots import PREFERENCES, trained_indicators
from pavedesk.workspace.state.snapshot import Snapshot

_PHOTO = QSize(160, 120)
_LEAST_REACH_KM = 0.25
_INVITATION = "Choose a road in the list or on the map, or press Ctrl+F to find one."


@dataclass(frozen=True, eq=False)
class RoadsView:
    geometry: MapGeometry
    forecasts: dict[str, Forecast]
    last_year: int
    planned: Planned | None
    names: pd.Series


def _load(snapshot: Snapshot, _: Progress) -> RoadsView:
    known, last_year = forecasts(snapshot), horizon(snapshot) if trained_indicators(snapshot) else 0
    return RoadsView(geometry_of(snapshot), known, last_year, planned_in(snapshot), names_of(snapshot))


def _page(section: int, snapshot: Snapshot, _: Progress) -> tuple[RoadPage, list[list[QImage]]]:
    page = road_page(snapshot, section)
    return page, [[picture(photo_bytes(snapshot, photo), _PHOTO) for photo in note.photos] for note in page.notes]


class RoadPanel(Panel[RoadsView]):
    loads_filtered = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.page: RoadPage | None = None
        self._page_of: RoadsView | None = None  # the view under which it was made
        self.name, self.facts = label(bold=True, scale=1.3, wrap=True), quiet(wrap=True)
        self.symbol, self.condition, self.plan = QLabel(), label(wrap=True), label(wrap=True, bold=True)
        self.chart, self.map, self.indicator = SectionChart(session), Chart("Where it lies"), QComboBox()
        self.indicator.setAccessibleName("Indicator")
        self.readings = Table(searchable=False, empty="It has not been surveyed.")
        self.works = Table(searchable=False, empty="No works are on record.")
        self.reasons, self.notes = label(wrap=True), QListWidget()
        self.reasons.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.reasons.setMargin(8)
        self.notes.setAccessibleName("Notes and photos")
        self.notes.setIconSize(_PHOTO)
        self.notes.setWordWrap(True)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.setCornerWidget(self.indicator)
        pages: dict[str, QWidget] = {
            "Forecast": self.chart,
            "Map": self.map,
            "Surveys": self.readings,
            "Works": self.works,
        }
        for title, page in (pages | {"Why": self.reasons, "Notes": self.notes}).items():
            self.tabs.addTab(page, title)

        self.inspect, record, self.copy = primary("&Inspect…"), QPushButton("Re&cord"), QPushButton("Cop&y")
        self.copy.setToolTip("Copy what this page says of the road, for a reply")
        record.setMenu(menu := QMenu(record))
        for command in (each for group in commands.RECORDS for each in group if each.of_a_section):
            menu.addAction(command.text, partial(self._open, command))
        self.pin, self.defer = QPushButton("&Pin…"), QPushButton("&Defer…")
        self.crew_sheet = crew_sheet_button(session, self._sheet_wanted)
        tools = row(self.inspect, record, self.pin, self.defer, self.crew_sheet, None, self.copy)
        condition = row(self.symbol, self.condition)
        condition.setStretchFactor(self.condition, 1)
        condition.setAlignment(self.symbol, Qt.AlignmentFlag.AlignTop)
        self._shown = QStackedLayout(self.body)
        self._shown.addWidget(label(_INVITATION, wrap=True, centred=True))
        self._page = boxed(
            column(self.name, self.facts, condition, self.plan, tools, self.tabs, grow=self.tabs, margin=8)
        )
        self._shown.addWidget(self._page)

        self.inspect.clicked.connect(self._inspect)
        self.pin.clicked.connect(lambda: self._choose("pin"))
        self.defer.clicked.connect(lambda: self._choose("defer"))
        self.copy.clicked.connect(self._copy)
        self.notes.itemActivated.connect(lambda: show_notes(session, self))
        self.indicator.activated.connect(self._draw_forecast)

    def loader(self) -> Loader[RoadsView]:
        return _load

    def display(self, view: RoadsView) -> None:
        indicators, is_new = {name: each.indicator for name, each in view.forecasts.items()}, not self.indicator.count()
        fill(self.indicator, {name: indicator.label for name, indicator in indicators.items()})
        if is_new and indicators:
            self.indicator.setCurrentIndex(self.indicator.findData(main_indicator(indicators)))
        self.indicator.setVisible(len(indicators) > 1)
        self.tabs.setTabVisible(self.tabs.indexOf(self.chart), bool(indicators))
        self.tabs.setTabVisible(self.tabs.indexOf(self.map), not view.geometry.is_diagram)

    def show_selection(self, view: RoadsView) -> None:
        # Until the new road's page has come, the buttons would act on one road under another's name.
        is_same = self.page is not None and self.page.section == self.session.section
        self._page.setEnabled(is_same)
        if (section := self.session.section) is None:
            self.page = None
            self._shown.setCurrentIndex(0)
        elif not (is_same and self._page_of is view):
            self.follow_up(partial(_page, section), lambda found: self._show(view, *found))

    def _show(self, view: RoadsView, page: RoadPage, photos: list[list[QImage]]) -> None:
        if page.section != self.session.section:
            return
        self.page, self._page_of = page, view
        self.name.setText(page.name)
        self.facts.setText(page.facts)
        self.symbol.setPixmap(class_icon(page.condition).pixmap(self.fontMetrics().height()))
        self.symbol.setVisible(bool(page.condition))
        self.condition.setText(f"{page.found} {page.expected}".strip())
        self.plan.setText(page.plan.sentence)
        self.reasons.setText("\n\n".join(page.plan.reasons) or page.plan.sentence)
        self.crew_sheet.setEnabled(len(page.plan.works) > 0)
        for table, sheet in ((self.readings, page.readings), (self.works, page.works)):
            table.set_table(sheet.table, sheet.columns)
        self._list_notes(page, photos)
        self._draw_forecast()
        self.map.draw(partial(_draw_surroundings, view.geometry, page.section, view.names, self.session.units))
        self._page.setEnabled(True)
        self._shown.setCurrentIndex(1)

    def _list_notes(self, page: RoadPage, photos: list[list[QImage]]) -> None:
        locale = self.session.snapshot.get(PREFERENCES).locale
        self.notes.clear()
        for note, images in zip(page.notes, photos, strict=True):
            heading = ", ".join(filter(None, (locale.date(note.day), note.inspector)))
            items = [QListWidgetItem(f"{heading}\n{note.text}".strip(), self.notes)]
            items += [QListWidgetItem(photo.name, self.notes) for photo in note.photos[1:]]
            for item, image in zip(items, images, strict=False):
                item.setIcon(QIcon(QPixmap.fromImage(image)))
        if not page.notes:
            self.notes.addItem("No notes yet. Double-click here to add a note or photos.")
        self.tabs.setTabText(self.tabs.indexOf(self.notes), f"Notes ({len(page.notes)})" if page.notes else "Notes")

    def _draw_forecast(self) -> None:
        if self.page and (view := self.view) and (forecast := view.forecasts.get(self.indicator.currentData())):
            self.chart.show_section(self.page.section, forecast, view.last_year, view.planned)

    def _open(self, command: commands.Command) -> None:
        command.function(self.session, self)

    def _inspect(self) -> None:
        """By distresses, unless the project's roads are rated some other way."""
        measured = self.session.network.measured
        self._open(commands.INSPECT if "pci" in measured or not measured else commands.ENTER_READING)

    def _choose(self, kind: Kind) -> None:
        if page := self.page:
            place = Locator(self.session.network.sections).places_of(np.array([page.section]))[0]
            draft = Choice(kind, place)
            for works in page.plan.works[:1].itertuples():
                draft = Choice(
                    kind, place, year=works.year + (kind == "defer"), treatment=works.treatment * (kind == "pin")
                )
            ChoiceDialog(self.session, self, kind, [draft]).open()

    def _sheet_wanted(self) -> SheetsWanted:
        return SheetsWanted(section=self.session.network.sections["section_id"].iat[self.session.section])

    def _copy(self) -> None:
        if self.page:
            QApplication.clipboard().setText(self.session.snapshot.get(PREFERENCES).locale.spelled(self.page.answer))
            self.session.said.emit("Copied. Paste it into your reply.")


def _draw_surroundings(
    geometry: MapGeometry, section: int, names: pd.Series, units: UnitSystem, plot: Any, colours: Colours
) -> None:
    own = geometry.section == section
    styles = Style("Other roads", colours.muted, 1.5), Style("This road", colours.accent, 6, "s")
    category = (np.arange(len(names)) == section).astype(int)
    draw_road_map(plot, colours, geometry=geometry, category=category, styles=styles, units=units, names=names)
    plot.setMouseEnabled(x=True, y=True)
    if own.any():
        ends = np.concatenate([geometry.start[own], geometry.end[own]])
        middle, reach = (ends.min(axis=0) + ends.max(axis=0)) / 2, max(np.ptp(ends, axis=0).max(), _LEAST_REACH_KM)
        plot.setRange(
            xRange=(middle[0] - reach, middle[0] + reach), yRange=(middle[1] - reach, middle[1] + reach), padding=0
        )

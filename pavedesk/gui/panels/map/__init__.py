"""The network on a map, year by year."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QAction, QHelpEvent
from PySide6.QtWidgets import QComboBox, QFileDialog, QMenu, QPushButton, QSlider, QToolTip

from pavedesk.charts.condition.road_map import RoadLayer, Style, add_layers, draw_road_map, recolour
from pavedesk.charts.drawing import LIGHT, Colours, caption, draw_message
from pavedesk.charts.maps.background import SUFFIXES
from pavedesk.domain.class_styles import CLASS_STYLES
from pavedesk.domain.geometry import MapGeometry
from pavedesk.domain.streets import section_name
from pavedesk.domain.wards import Ward, ward_outlines
from pavedesk.domain.wording import counted
from pavedesk.gui.panel import Loader, Panel
from pavedesk.gui.panels.data.exports import export_for_gis
from pavedesk.gui.panels.map.backdrop import Backdrop
from pavedesk.gui.panels.map.lasso import Lasso
from pavedesk.gui.remedies import refusal_text
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.chart import Chart
from pavedesk.gui.widgets.controls import fill
from pavedesk.gui.widgets.dialogs import last_folder
from pavedesk.gui.widgets.layout import column, row
from pavedesk.gui.widgets.text import Banner, label, tooltip
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.files import long_path
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.cache import cached_by
from pavedesk.workspace.filter import shown
from pavedesk.workspace.forecasts.models import out_of_date
from pavedesk.workspace.programme.plans import planned_works, programme_is_stale
from pavedesk.workspace.road_map import THEMES, Colouring, colouring, geometry_of, names_of
from pavedesk.workspace.state.slots import NETWORK
from pavedesk.workspace.state.snapshot import Snapshot

_FEWEST_YEARS = 10
_CLICK_PIXELS = 10
_HOW = "Click a road to select it, and Ctrl+click to add one. Shift+drag draws a lasso. Scroll to zoom."

_GREY, _BLUE, _PINK = "#a9b0b9", "#56b4e9", "#cc79a7"
_GOOD, _FAIR, _POOR = ((style.colour, 1.5 * style.line_width, style.marker) for style in CLASS_STYLES.values())
# Category -> colour, width and symbol. The more it matters, the wider it is.
_LOOKS = {
    "Filtered out": ("#50a9b0b9", 1.0, "x"),
    **dict.fromkeys(("Not rated", "No forecast", "No works"), (_GREY, 1.0, "o")),
    **dict.fromkeys(("Good", "No alert"), _GOOD),
    **dict.fromkeys(("Fair", "Passes a limit that year"), _FAIR),
    **dict.fromkeys(("Poor", "Passed it earlier"), _POOR),
    "Earlier": (LIGHT.muted, 2.0, "+"),
    "Routine": (_BLUE, 2.5, "o"),
    "Partial": (_PINK, 3.2, "d"),
    "Surface": ("#2f7fb5", 4.0, "s"),
    "Major": ("#8a4fbf", 5.0, "t1"),
}


@dataclass(frozen=True, eq=False)
class Ground:
    """What depends on the network alone."""

    geometry: MapGeometry
    names: pd.Series
    wards: list[Ward]
    unplaced: int


@dataclass(frozen=True, eq=False)
class MapView:
    ground: Ground
    years: range
    stale_forecast: bool
    stale_programme: bool


def _styles(found: Colouring) -> list[Style]:
    return [Style(name, *_LOOKS[name]) for name in found.names]


@cached_by()
def _ground(snapshot: Snapshot) -> Ground:
    sections, geometry = snapshot.get(NETWORK).sections, geometry_of(snapshot)
    unplaced = len(sections) - int(np.count_nonzero(np.bincount(geometry.section)))
    return Ground(geometry, names_of(snapshot), ward_outlines(geometry, sections["district"]), unplaced)


def _load(snapshot: Snapshot, _: Progress) -> MapView:
    network = snapshot.get(NETWORK)
    last = max([network.latest_year + _FEWEST_YEARS, *planned_works(snapshot)["year"].unique()])
    years = range(network.latest_year + 1, int(last) + 1)
    return MapView(_ground(snapshot), years, bool(out_of_date(snapshot)), programme_is_stale(snapshot))


class MapPanel(Panel[MapView]):
    loads_filtered = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.colouring: Colouring | None = None
        self._layers: list[RoadLayer] = []
        self._highlight: RoadLayer | None = None
        self._ring: Any = None
        self._ground: Ground | None = None  # that is drawn
        self._units = session.units  # of the scale that is drawn
        self.theme, self.indicator = QComboBox(), QComboBox()
        fill(self.theme, THEMES)
        self.theme.setAccessibleName("What the map shows")
        self.indicator.setAccessibleName("Indicator")
        self.year = QSlider(Qt.Orientation.Horizontal)
        self.year.setPageStep(1)
        self.year.setAccessibleName("Year")
        self.year_label, self.notice, self.credit = label(bold=True), Banner(), label(wrap=True, scale=0.85)
        self.map = Chart("Map")
        self.map.setAccessibleDescription(_HOW)
        self.backdrop, self.lasso = Backdrop(session, self), Lasso(self.map)
        self.lasso_button, whole, more = QPushButton("&Lasso"), QPushButton("Fit"), QPushButton("Map")
        self.lasso_button.setCheckable(True)
        self.lasso_button.setToolTip(_HOW)
        whole.setToolTip("Show the whole network")
        more.setMenu(menu := QMenu(more))
        self.names, self.wards = (QAction(text, menu, checkable=True, checked=True) for text in ("Names", "Wards"))
        menu.addActions([self.names, self.wards])
        menu.addSeparator()
        menu.addAction("Choose a background…", self._ask_for_background)
        menu.addAction("Remove the background", lambda: self.backdrop.choose(None))
        menu.addSeparator()
        menu.addAction("Save as a picture…", self.map.ask_to_save)
        menu.addAction("Export for GIS…", lambda: export_for_gis(session, self))
        for button in (self.lasso_button, whole, more):
            button.setMinimumWidth(button.fontMetrics().horizontalAdvance(button.text()) + 24)
        tools = row(self.year, self.year_label, None, self.lasso_button, whole, more)
        tools.setStretchFactor(self.year, 9)
        what = row(self.theme, self.indicator, None)
        self.body.setLayout(column(what, self.notice, self.map, self.credit, tools, grow=self.map, margin=6))
        self.credit.hide()

        for signal in (self.theme.currentIndexChanged, self.indicator.currentIndexChanged, self.year.valueChanged):
            signal.connect(self._colour)
        for layer in (self.names, self.wards):
            layer.toggled.connect(self._redraw_in_place)
        whole.clicked.connect(self.map.redraw)
        self.lasso_button.toggled.connect(self.lasso.arm)
        self.lasso.drawn.connect(self._lassoed)
        self.backdrop.said.connect(self.credit.setText)
        self.backdrop.said.connect(lambda text: self.credit.setVisible(bool(text)))
        self.map.scene().sigMouseClicked.connect(self._clicked)
        self.map.viewport().installEventFilter(self)

    def loader(self) -> Loader[MapView]:
        return _load

    def display(self, view: MapView) -> None:
        labels = {name: indicator.label for name, indicator in self.session.network.measured.items()}
        fill(self.indicator, ({"": "All indicators"} if len(labels) > 1 else {}) | labels)
        self.year.setRange(view.years[0], view.years[-1])
        self.wards.setEnabled(bool(view.ground.wards))
        self.view = view
        self._colour()

    def show_selection(self, view: MapView) -> None:
        """A road that was found elsewhere, and lies out of sight, is brought into it."""
        if self.colouring is None or self._ground is not view.ground:
            return
        box = self.map.plot.getViewBox()
        for x, y in self._mark_selection(view.ground.geometry):
            if not (seen := box.viewRect()).contains(x, y):
                box.translateBy(x=x - seen.center().x(), y=y - seen.center().y())

    def _mark_selection(self, geometry: MapGeometry) -> np.ndarray:
        """Gives the place of the ring, if there is one. It finds a section that is shorter than a pixel."""
        assert self._highlight
        self._highlight.show(np.flatnonzero(self.session.is_selected(geometry.section)))
        pieces = np.flatnonzero(np.isin(geometry.section, self.session.selection[:1], kind="sort"))
        middle = pieces[len(pieces) // 2 :][:1]
        self._ring.setData(pos=(place := (geometry.start[middle] + geometry.end[middle]) / 2))
        return np.asarray(place)

    def _colour(self) -> None:
        if (view := self.view) is None:
            return
        theme, indicator, year = self.theme.currentData(), self.indicator.currentData(), self.year.value()
        self.year_label.setText(str(year))
        for widget in (self.year, self.year_label):
            widget.setVisible(theme != "surveyed")
        self.indicator.setVisible(theme != "works" and self.indicator.count() > 1)
        notes = ["The forecast is out of date."] * (view.stale_forecast and theme != "surveyed")
        notes += ["The plan is out of date."] * (view.stale_programme and theme in ("planned", "works"))
        if unplaced := view.ground.unplaced:
            notes.append(f"Not shown, for want of coordinates: {counted(unplaced, 'section')}.")
        self.notice.say(" ".join(notes))
        self.follow_up(lambda s, _: colouring(s, theme, indicator, year), partial(self._coloured, view), self._refused)

    def _refused(self, refusal: Refusal) -> None:
        self.colouring = None
        self.map.draw(partial(draw_message, text=refusal_text(refusal)))

    def _coloured(self, view: MapView, found: Colouring) -> None:
        before, drawn, self.colouring, self._ground = self.colouring, self._ground, found, view.ground
        if before and drawn is view.ground and self._units == self.session.units:
            plot, geometry = self.map.plot, view.ground.geometry
            caption(plot, self.map.colours, title=found.title)
            if before.names == found.names:
                recolour(self._layers, geometry, found.category)
            else:
                for layer in self._layers:
                    layer.remove_from(plot)
                self._layers = add_layers(plot, self.map.colours, geometry, found.category, _styles(found))
        elif before and drawn and np.array_equal(drawn.geometry.start, view.ground.geometry.start):
            self._redraw_in_place()
        else:
            self.map.draw(self._draw)
        self.show_selection(view)

    def _redraw_in_place(self) -> None:
        if self.colouring:
            zoom = self.map.plot.viewRect()
            self.map.draw(self._draw)
            self.map.plot.setRange(zoom, padding=0)

    def _draw(self, plot: Any, colours: Colours) -> None:
        if (found := self.colouring) is None or (ground := self._ground) is None:
            return
        geometry, self._units = ground.geometry, self.session.units
        self._layers = draw_road_map(
            plot,
            colours,
            geometry=geometry,
            category=found.category,
            styles=_styles(found),
            title=found.title,
            units=self.session.units,
            names=ground.names if self.names.isChecked() else None,
            wards=ground.wards if self.wards.isChecked() else (),
        )
        selected = Style("Selected", colours.accent, 10)
        self._highlight = RoadLayer(plot, geometry, selected, depth=-1)
        self._ring = pg.ScatterPlotItem(size=26, brush=None, pen=pg.mkPen(colours.ink, width=2))
        self._ring.setZValue(len(_LOOKS))
        plot.addItem(self._ring, ignoreBounds=True)
        self._mark_selection(geometry)
        self.backdrop.lay_under(plot, geometry)
        plot.setMouseEnabled(x=True, y=True)

    def _ask_for_background(self) -> None:
        kinds = f"MBTiles or GeoTIFF ({' '.join('*' + suffix for suffix in SUFFIXES)})"
        if name := QFileDialog.getOpenFileName(self, "The map's background", str(last_folder()), kinds)[0]:
            self.backdrop.choose(long_path(name))

    def _lassoed(self, corners: np.ndarray, adding: bool) -> None:
        self.lasso_button.setChecked(False)
        if self.view and self.colouring:
            inside = self.view.ground.geometry.inside(corners)
            self._select(inside[shown(self.session.snapshot)[inside]], adding)
            self.session.said.emit(f"{counted(len(self.session.selection), 'section')} selected.")

    def _clicked(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.colouring:
            section = self._section_at(event.scenePos())
            if event.double() and section is not None:
                self.session.open_road(section)
            else:
                adding = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
                self._select(np.array([] if section is None else [section], dtype=int), adding)

    def _select(self, sections: np.ndarray, adding: bool) -> None:
        kept = self.session.selection
        self.session.select(np.append(sections, kept[~np.isin(kept, sections)]) if adding else sections)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The map's tip names the section under the pointer."""
        if isinstance(event, QHelpEvent):
            section = self._section_at(self.map.mapToScene(event.pos()))
            text = "" if section is None else section_name(self.session.network.sections, section)
            QToolTip.showText(event.globalPos(), tooltip(text), self.map)
            return True
        return super().eventFilter(watched, event)

    def _section_at(self, position: QPointF) -> int | None:
        if self.view is None or self.colouring is None:
            return None
        box = self.map.plot.getViewBox()
        point, pixel = box.mapSceneToView(position), np.array(box.viewPixelSize())
        section, pixels = self.view.ground.geometry.nearest(np.array([point.x(), point.y()]), pixel)
        return section if pixels <= _CLICK_PIXELS and shown(self.session.snapshot)[section] else None

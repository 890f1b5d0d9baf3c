"""The past of the section in focus: its whole road as a strip chart, or without chainage its own history."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QComboBox, QWidget

from pavedesk.charts.condition.history import draw_history
from pavedesk.charts.condition.strip import draw_strip
from pavedesk.charts.drawing import draw_message
from pavedesk.domain.network import Network
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.chart import Chart
from pavedesk.gui.widgets.controls import fill
from pavedesk.gui.widgets.layout import column, row
from pavedesk.referencing.roads import ROAD, numbered, road_names
from pavedesk.workspace.filter import shown


class RoadChart(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._network: Network | None = None
        self._road_of = np.zeros(0, dtype=int)  # by section; -1 without chainage
        self._roads = pd.DataFrame()
        self._section: int | None = None
        self._marked: tuple[float, float] | None = None
        self.road, self.indicator, self.kind = QComboBox(), QComboBox(), QComboBox()
        fill(self.kind, {"strip": "Along the road", "history": "This section over time"})
        self.road.setAccessibleName("Road")
        self.kind.setAccessibleName("Chart")
        self.chart = Chart("Surveys and works")
        self.setLayout(column(row("Show", self.indicator, self.kind, self.road, None), self.chart, grow=self.chart))
        self.road.activated.connect(self._choose_road)
        self.indicator.activated.connect(self._draw)
        self.kind.activated.connect(self._draw)

    def set_network(self, network: Network) -> None:
        if network is self._network:
            return
        self._network, self._section = network, None
        along = (network.sections["to_m"] > network.sections["from_m"]).to_numpy()
        self._road_of = np.full(len(along), -1)
        self._road_of[along], self._roads = numbered(network.sections[ROAD][along])
        fill(self.road, {str(number): name or "The road" for number, name in enumerate(road_names(self._roads))})
        fill(self.indicator, {name: indicator.label for name, indicator in network.measured.items()})
        self.kind.setVisible(len(self._roads) > 0)

    def point_at(self, section: int | None, place: pd.Series | None = None, indicator: str = "") -> None:
        """Show a section's road, and mark `place` (`from_m`, `to_m`) on it, or else the section.

        Without a section, `place` names the road too.
        """
        assert self._network
        self._section = section if section is not None and section >= 0 else None
        if place is not None and pd.isna(place["from_m"]):
            place = None
        if self._section is not None:
            place = self._network.sections.iloc[self._section] if place is None else place
            road = int(self._road_of[self._section])
        elif place is not None:
            road = next(iter(np.flatnonzero((self._roads == place[ROAD]).all(axis=1)).tolist()), -1)
        else:
            road = self._road_in_filter(max(self.road.currentIndex(), 0))
        self.road.setCurrentIndex(road)
        self._marked = None if place is None or road < 0 else (place["from_m"], place["to_m"])
        if self.indicator.findData(indicator) >= 0:
            self.indicator.setCurrentIndex(self.indicator.findData(indicator))
        self._draw()

    def _road_in_filter(self, road: int) -> int:
        """This road, or if the filter hides all of it, the first that it shows."""
        if not self._session.filter or self._session.network is not self._network:
            return road
        roads = self._road_of[shown(self._session.snapshot) & (self._road_of >= 0)]
        return road if road in roads or not len(roads) else int(roads.min())

    def _choose_road(self) -> None:
        self._section = self._marked = None
        self._draw()

    def _draw(self) -> None:
        if (network := self._network) is None:
            return
        section = self._section
        indicator = network.measured.get(self.indicator.currentData())
        strip = self.road.currentIndex() >= 0 and self.kind.currentData() == "strip"
        self.road.setVisible(self.road.count() > 0 and self.kind.currentData() == "strip")
        common: dict[str, Any] = {"network": network, "indicator": indicator, "units": self._session.units}
        if indicator is None:
            self.chart.draw(partial(draw_message, text="There are no readings yet"))
        elif strip:
            road = np.flatnonzero(self._road_of == self.road.currentIndex())
            self.chart.draw(
                partial(draw_strip, **common, road=road, title=self.road.currentText(), marked=self._marked)
            )
        elif section is None:
            self.chart.draw(partial(draw_message, text="Choose a row that names a section, to see its surveys"))
        else:
            self.chart.draw(partial(draw_history, **common, section=section))

"""One of several charts at a time."""

from collections.abc import Mapping

from PySide6.QtWidgets import QComboBox, QWidget

from pavedesk.charts.drawing import Drawing
from pavedesk.gui.widgets.chart import Chart
from pavedesk.gui.widgets.controls import fill
from pavedesk.gui.widgets.layout import column, row


class Gallery(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._charts: Mapping[str, Drawing] = {}
        self.which, self.chart = QComboBox(), Chart(name)
        self.setLayout(column(row("Show", self.which, None), self.chart, grow=self.chart, margin=4))
        self.which.currentIndexChanged.connect(self._draw)

    def offer(self, charts: Mapping[str, Drawing]) -> None:
        """By their titles."""
        self._charts = charts
        fill(self.which, {title: title for title in charts})
        self._draw()

    def _draw(self) -> None:
        if self._charts:
            self.chart.draw(self._charts[self.which.currentData()])
        else:
            self.chart.draw(None)

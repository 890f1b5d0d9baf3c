"""Naming a place: the selected sections, some section ids, or a range of a road."""

import pandas as pd
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QRadioButton, QWidget

from pavedesk.domain.units import distance_unit
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.controls import fill
from pavedesk.gui.widgets.form import Number
from pavedesk.gui.widgets.layout import row
from pavedesk.referencing.axis import MAX_CHAINAGE_M
from pavedesk.referencing.place import Place
from pavedesk.referencing.roads import ROAD, road_names
from pavedesk.runtime.errors import Refusal


class PlacePicker(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._network, self._selection = session.network, session.selection
        ends = {"from_m": "min", "to_m": "max"}
        ranged = self._network.sections[[*ROAD, *ends]].dropna().groupby(ROAD, as_index=False, sort=False).agg(ends)
        # Each lane, each direction and each route as a whole.
        roads = pd.concat([ranged, ranged.assign(lane=""), ranged.assign(direction="", lane="")])
        self.roads = roads.groupby(ROAD, as_index=False).agg(ends)
        unit, factor = distance_unit(session.units)

        self.on_selection = QRadioButton(f"The {len(self._selection):,} selected sections")
        self.on_ids, self.ids = QRadioButton("Sections"), QLineEdit(placeholderText="their ids, separated by commas")
        self.on_road, self.road = QRadioButton("Road"), QComboBox()
        self.ids.setAccessibleName("Section ids")
        self.road.setAccessibleName("Road")
        fill(self.road, {str(at): name or "The road" for at, name in enumerate(road_names(self.roads))})
        self.start, self.end = (Number(-MAX_CHAINAGE_M, MAX_CHAINAGE_M, unit, 3, factor) for _ in range(2))
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.addRow(self.on_selection)
        self._form.addRow(self.on_ids, self.ids)
        self._form.addRow(self.on_road, row(self.road, "from", self.start, "to", self.end))
        self._form.setRowVisible(0, False)
        self._form.setRowVisible(2, len(self.roads) > 0)

        (self.on_road if len(self.roads) else self.on_ids).setChecked(True)
        self.ids.textEdited.connect(lambda: self.on_ids.setChecked(True))
        for signal in (self.road.activated, self.start.valueChanged, self.end.valueChanged):
            signal.connect(lambda: self.on_road.setChecked(True))

    def offer_selection(self) -> None:
        """Start at the selected sections, if there are any."""
        if len(self._selection):
            first = self._network.sections.iloc[self._selection[0]]
            self.ids.setText(first["section_id"])
            if pd.notna(first["from_m"]):
                self.road.setCurrentIndex(int((self.roads[ROAD] == first[ROAD]).all(axis=1).argmax()))
                self._show_range(first)
            self._form.setRowVisible(0, len(self._selection) > 1)
            (self.on_selection if len(self._selection) > 1 else self.on_ids).setChecked(True)

    def offer_whole_roads(self) -> None:
        """Start at both ends of whichever road is chosen."""
        self.road.currentIndexChanged.connect(lambda at: self._show_range(self.roads.iloc[at]))
        self._show_range(self.roads.iloc[0])

    def _show_range(self, ends: pd.Series) -> None:
        self.start.put(float(ends["from_m"]))
        self.end.put(float(ends["to_m"]))

    def place(self) -> Place:
        if self.on_selection.isChecked():
            return Place(tuple(self._network.sections["section_id"].take(self._selection)))
        if self.on_road.isChecked():
            route, direction, lane = self.roads[ROAD].iloc[self.road.currentIndex()]
            start, end = sorted((self.start.get(), self.end.get()))
            return Place((), route, direction or None, lane or None, start, end)
        text = self.ids.text().strip()
        names = [text] if self._network.positions([text])[0] >= 0 else text.split(",")  # an id may hold a comma
        if not (ids := tuple(filter(None, map(str.strip, names)))):
            raise Refusal("No section is named.", "Give the id of at least one.")
        return Place(ids)

"""The one filter, above every page."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QPushButton

from pavedesk.gui.session import Session
from pavedesk.gui.widgets.text import caption, label, tooltip
from pavedesk.workspace.filter import filter_choices, shown
from pavedesk.workspace.state.section_filter import Filter, column_label
from pavedesk.workspace.state.slots import NETWORK

_WIDEST_BUTTON = 260


class FilterMenu(QMenu):
    """A submenu of ticks for each column that the sections can be filtered by."""

    def __init__(self, session: Session) -> None:
        super().__init__("&Filter")
        self._session = session
        self._version = ""
        self.choices: dict[str, dict[str, int]] = {}
        self.aboutToShow.connect(self.list_columns)
        session.changed.connect(self._find_choices)
        self._find_choices()

    def list_columns(self) -> None:
        for submenu in self.findChildren(QMenu):
            submenu.deleteLater()
        self.clear()
        for column in self.choices:
            self.list_values(column, self.addMenu(caption(column_label(column))))
        if not self.choices:
            self.addAction("Import wards, classes or surfaces to filter by").setEnabled(False)
        self.addSeparator()
        clear = self.addAction("Show &all roads")
        clear.setEnabled(bool(self._session.filter))
        clear.triggered.connect(lambda: self._session.set_filter(Filter()))

    def list_values(self, column: str, menu: QMenu) -> None:
        menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        for value, count in self.choices.get(column, {}).items():
            action = menu.addAction(f"{caption(value)}\t{count:,}")
            action.setCheckable(True)
            action.setChecked(value in self._session.filter.values.get(column, ()))
            action.toggled.connect(partial(self._tick, column, value))

    def _tick(self, column: str, value: str, ticked: bool) -> None:
        now = self._session.filter
        others = [each for each in now.values.get(column, ()) if each != value]
        self._session.set_filter(now.with_values(column, others + [value] * ticked))

    def _find_choices(self) -> None:
        if (version := self._session.snapshot.version(NETWORK)) != self._version:
            self._version, self.choices = version, {}
            self._session.compute("", lambda s, _: filter_choices(s.get(NETWORK)), partial(self._found, version))

    def _found(self, version: str, choices: dict[str, dict[str, int]]) -> None:
        if version == self._version:
            self.choices = choices


class FilterBar(QFrame):
    """In sight whenever a filter is set, so that nobody takes a part of the network for the whole."""

    def __init__(self, session: Session, menu: FilterMenu) -> None:
        super().__init__()
        self._session, self._menu = session, menu
        self.count, self.clear_button = label(bold=True), QPushButton("Show all roads")
        self._buttons = QHBoxLayout()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12, 3, 8, 3)
        layout.addWidget(self.count)
        layout.addLayout(self._buttons)
        layout.addStretch()
        layout.addWidget(self.clear_button)
        self.clear_button.clicked.connect(lambda: session.set_filter(Filter()))
        session.changed.connect(self._refresh)
        session.filter_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        now = self._session.filter
        self.setVisible(bool(now))
        while item := self._buttons.takeAt(0):
            if old := item.widget():
                old.hide()
                old.deleteLater()
        if now:
            mask = shown(self._session.snapshot)
            self.count.setText(f"Filter: {mask.sum():,} of {len(mask):,} sections")
        for column, values in now.values.items():
            text = Filter({column: values}).text
            button = QPushButton(
                caption(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, _WIDEST_BUTTON))
            )
            button.setToolTip(tooltip(text))
            button.setMenu(values_menu := QMenu(button))
            values_menu.aboutToShow.connect(partial(self._list, column, values_menu))
            self._buttons.addWidget(button)

    def _list(self, column: str, menu: QMenu) -> None:
        menu.clear()
        self._menu.list_values(column, menu)

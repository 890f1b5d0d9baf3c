"""The one table widget: it sorts, filters, copies into Excel, and can share the selection of sections."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QLineEdit, QTableView, QVBoxLayout, QWidget

from pavedesk.gui.session import Session
from pavedesk.gui.widgets.table_model import TableModel
from pavedesk.gui.widgets.text import label, row
from pavedesk.reports.columns import Column, as_text, is_number, plain_columns

_MOST_COPIED = 20_000
_MOST_HIGHLIGHTED_RUNS = 200  # Qt slows down sharply with many separate ranges
_WIDEST = 360


class Table(QWidget):
    """With a session, rows that have a `section` column take part in the shared selection.

    `tools` is the row above the table, for a panel's own buttons.
    """

    chosen = Signal()  # the user changed which rows are selected

    def __init__(self, session: Session | None = None, *, searchable: bool = True) -> None:
        super().__init__()
        self._session = session
        self._quiet = False
        self.model = TableModel()
        self.model.setParent(self)
        self.view = _view(self.model)
        self.search = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.search.setMaximumWidth(240)
        self.search.setAccessibleName("Filter the table")
        self.count = label()
        self.tools = row(self.search, self.count, None)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(self.tools)
        layout.addWidget(self.view)
        if not searchable:
            self.search.hide()
            self.count.hide()

        copy = QAction("Copy", self.view, shortcut=QKeySequence(QKeySequence.StandardKey.Copy))
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self.copy)
        self.view.addAction(copy)
        self.search.textChanged.connect(self.model.set_filter)
        self.model.modelReset.connect(self._rearranged)
        self.view.selectionModel().selectionChanged.connect(self._selected)
        if session:
            session.selection_changed.connect(self._follow_selection)

    def set_table(self, table: pd.DataFrame, columns: Sequence[Column] = ()) -> None:
        columns = columns or plain_columns(table)
        same_shape = list(columns) == list(self.model.columns) and len(self.model.table) > 0
        scrolled = self.view.verticalScrollBar().value()
        self.model.set_table(table, columns)
        if same_shape:
            self.view.verticalScrollBar().setValue(scrolled)
        else:
            self._fit_columns()

    def selected(self) -> pd.DataFrame:
        """The selected rows of the table that was set, from top to bottom."""
        return self.model.table.take(self.model.rows[self._selected_lines()])

    def focused(self) -> pd.DataFrame | None:
        """The one selected row that the user is on, else the first selected, as a table of one row."""
        lines, focus = self._selected_lines(), self.view.currentIndex().row()
        if not len(lines):
            return None
        return self.model.table.take(self.model.rows[[focus if focus in lines else lines[0]]])

    def copy(self) -> None:
        """The selected rows, or all, with their headings."""
        lines = self._selected_lines() if self.view.selectionModel().hasSelection() else np.arange(len(self.model.rows))
        part = self.model.table.take(self.model.rows[lines[:_MOST_COPIED]])
        cells = [_copied(part[column.key], column) for column in self.model.columns]
        headings = [as_text(column.heading) for column in self.model.columns]
        QGuiApplication.clipboard().setText(pd.concat(cells, axis=1).to_csv(sep="\t", header=headings, index=False))
        if self._session:
            more = f" That is the limit; export the table for all {len(lines):,}." if len(lines) > len(part) else ""
            self._session.said.emit(f"Copied {len(part):,} rows.{more}")

    def _selected_lines(self) -> np.ndarray:
        spans = self.view.selectionModel().selection()
        lines = np.zeros(len(self.model.rows), dtype=bool)
        for span in (spans.at(number) for number in range(spans.count())):
            lines[span.top() : span.bottom() + 1] = True
        return np.flatnonzero(lines)

    def _sections(self) -> np.ndarray | None:
        """The section of each line on display, if this table shares the selection."""
        if self._session is None or "section" not in self.model.table:
            return None
        return np.asarray(self.model.table["section"].to_numpy()[self.model.rows])

    def _selected(self) -> None:
        if self._quiet:
            return
        if self._session and (sections := self._sections()) is not None:
            lines, focus = self._selected_lines(), self.view.currentIndex().row()
            picked = pd.unique(sections[np.append(lines[lines == focus], lines)])
            self._quiet = True
            self._session.select(picked[picked >= 0])
            self._quiet = False
        self.chosen.emit()

    def _rearranged(self) -> None:
        shown, total = len(self.model.rows), len(self.model.table)
        self.count.setText(f"{total:,} row{'s' * (total != 1)}" if shown == total else f"{shown:,} of {total:,} rows")
        self._follow_selection(scroll=False)

    def _follow_selection(self, *, scroll: bool = True) -> None:
        if self._quiet or self._session is None or (sections := self._sections()) is None:
            return
        inside = np.isin(sections, self._session.selection)
        edges = np.flatnonzero(np.diff(inside, prepend=False, append=False)).reshape(-1, 2)[:_MOST_HIGHLIGHTED_RUNS]
        wanted = QItemSelection()
        for first, after in edges.tolist():
            wanted.select(self.model.index(first, 0), self.model.index(after - 1, len(self.model.columns) - 1))
        self._quiet = True
        self.view.selectionModel().select(wanted, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._quiet = False
        if len(edges) and scroll:
            self.view.scrollTo(self.model.index(int(edges[0, 0]), 0))

    def _fit_columns(self) -> None:
        # A stretched column of numbers would stand far from the rest of its row.
        ends_in_text = any(not is_number(self.model.table[column.key]) for column in self.model.columns[-1:])
        self.view.horizontalHeader().setStretchLastSection(ends_in_text)
        count, metrics = len(self.model.rows), self.view.fontMetrics()
        sample = np.unique(np.linspace(0, count - 1, min(count, 40)).astype(int))
        for place in range(len(self.model.columns)):
            widest = max((metrics.horizontalAdvance(self.model.text(line, place)) for line in sample), default=0)
            heading = metrics.horizontalAdvance(self.model.columns[place].heading) + 8
            self.view.setColumnWidth(place, min(max(widest, heading) + 14, _WIDEST))


def _view(model: TableModel) -> QTableView:
    view = QTableView(wordWrap=False)
    view.setAlternatingRowColors(True)
    view.setTabKeyNavigation(False)
    view.setModel(model)
    view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 8)
    header = view.horizontalHeader()
    # Otherwise painting the header asks about every row whenever a whole column is selected.
    header.setSelectionModel(QItemSelectionModel(model, header))
    header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
    header.setSortIndicatorClearable(True)
    view.setSortingEnabled(True)
    return view


def _copied(values: pd.Series, column: Column) -> pd.Series:
    texts = values.astype(object).map(column.text).astype("str")
    return texts.str.replace(",", "") if is_number(values) else texts.map(as_text)

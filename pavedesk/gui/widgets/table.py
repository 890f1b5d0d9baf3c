"""The one table widget: it sorts, filters, copies into Excel, and can share the selection of sections."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence, QPalette, QShowEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from pavedesk.domain.schema import AnyTable
from pavedesk.domain.wording import counted
from pavedesk.gui.session import Session
from pavedesk.gui.widgets import layout
from pavedesk.gui.widgets.table_model import TableModel
from pavedesk.gui.widgets.text import label
from pavedesk.reports.columns import Column, as_text, filled, is_number, plain_columns
from pavedesk.workspace.filter import is_shown

_MOST_COPIED = 20_000
_MOST_HIGHLIGHTED_RUNS = 200  # Qt slows down sharply with many separate ranges
_NEVER_CUT = "treatment"  # the key of a column that is as wide as its longest text
_WIDEST, _LAST_AT_LEAST, _PADDING, _SYMBOL = 360, 160, 22, 26


class _Cells(QStyledItemDelegate):
    """It reads a cell in one call to Python, where Qt's own makes seven."""

    def __init__(self, model: TableModel) -> None:
        super().__init__(model)
        self._model = model

    def initStyleOption(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> None:
        model, row, column = self._model, index.row(), index.column()
        option.text = model.text(row, column).replace("\n", "\N{LINE SEPARATOR}")
        option.displayAlignment = model.alignment(column)
        option.features |= QStyleOptionViewItem.ViewItemFeature.HasDisplay
        if icon := model.icon(row, column):
            option.icon = icon
            option.features |= QStyleOptionViewItem.ViewItemFeature.HasDecoration
            # At the left of its cell, a number's symbol would stand by the number of the column before.
            if model.is_numeric[column]:
                option.decorationPosition = QStyleOptionViewItem.Position.Right


class Table(QWidget):
    """With a session, rows that have a `section` column follow the filter and share the selection.

    Enter or a double click on such a row opens its road.

    `tools` is the row above the table, for a panel's own buttons. `empty` is what it says while it has no rows.
    """

    chosen = Signal()  # other rows are selected, and the shared selection does not tell of it

    def __init__(
        self, session: Session | None = None, *, searchable: bool = True, empty: str = "", widest: int = _WIDEST
    ) -> None:
        super().__init__()
        self._session = session
        self._quiet = False
        self._empty, self._widest = empty, widest
        self._selected_count = 0
        self._fitted: dict[int, int] = {}  # each column's width, unless the user has changed it
        self._picked: tuple[AnyTable, np.ndarray] | None = None  # a table, and the rows that were chosen in it
        self._needs_fitting = False
        self._sections: np.ndarray | None = None  # of each row, if this table shares the selection
        self.model = TableModel()
        self.model.setParent(self)
        self.view = _view(self.model)
        self.search = QLineEdit(placeholderText="Find in this table", clearButtonEnabled=True)
        self.search.setMaximumWidth(240)
        self.search.setAccessibleName("Find in this table")
        self.count = label()
        self.tools = layout.row(self.search, self.count, None)
        self.setLayout(layout.column(self.tools, self.view))
        self.notice = label(empty, wrap=True, centred=True)
        self.notice.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        QVBoxLayout(self.view.viewport()).addWidget(self.notice)
        if not searchable:
            self.search.hide()
            self.count.hide()

        copy = QAction("Copy", self.view, shortcut=QKeySequence(QKeySequence.StandardKey.Copy))
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self.copy)
        self.view.addAction(copy)
        sort = QAction("Sort by this column", self.view)
        sort.triggered.connect(self._sort_by_current)
        self.view.addAction(sort)
        self.search.textChanged.connect(self.model.set_filter)
        self.model.modelReset.connect(self._rearranged)
        self.view.selectionModel().selectionChanged.connect(self._selected)
        if session:
            session.selection_changed.connect(self._selected_elsewhere)
            session.filter_changed.connect(self._filter_changed)
            self.view.activated.connect(self._open_road)

    def set_table(self, table: AnyTable, columns: Sequence[Column] = ()) -> None:
        """Columns that hold nothing are hidden."""
        columns = columns or plain_columns(table)
        if table is self.model.table and columns == self.model.columns:
            return
        self.view.setAccessibleName(f"Table of {', '.join(column.heading for column in columns[:4])}")
        same_shape = list(columns) == list(self.model.columns) and len(self.model.table) > 0
        scrolled = self.view.verticalScrollBar().value()
        self._sections = table["section"].to_numpy() if self._session and "section" in table else None
        self.model.set_table(table, columns, self._passed(len(table)))
        shown = filled(table, list(columns)) if len(table) else columns
        for place, column in enumerate(columns):
            self.view.setColumnHidden(place, column not in shown)
        self._fitted, self._needs_fitting = self._fitted if same_shape else {}, True
        if self.isVisible():
            self._fit_columns()
        if same_shape:
            self.view.verticalScrollBar().setValue(scrolled)
        else:
            header = self.view.horizontalHeader()
            header.setSortIndicator(self.model.sort_column, header.sortIndicatorOrder())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._needs_fitting:
            self._fit_columns()

    def last_surveyed(self) -> int | None:
        """The section with the latest `last_date` among those that the filter shows."""
        table, rows = self.model.table, np.flatnonzero(self.model.passed)
        return int(table["section"].iat[rows[table["last_date"].take(rows).argmax()]]) if len(rows) else None

    def first(self) -> AnyTable:
        """The first row of the table that the filter shows, if there is one."""
        return self.model.table.take(np.flatnonzero(self.model.passed)[:1])

    def selected(self) -> AnyTable:
        """The selected rows of the table that was set, from top to bottom."""
        return self.model.table.take(self.model.rows[self._selected_lines()])

    def focused(self) -> AnyTable | None:
        """The one selected row that the user is on, else the first selected, as a table of one row."""
        lines, focus = self._selected_lines(), self.view.currentIndex().row()
        if not len(lines):
            return None
        return self.model.table.take(self.model.rows[[focus if focus in lines else lines[0]]])

    def centre_on(self, line: int) -> None:
        self.view.scrollTo(self.model.index(line, 0), QAbstractItemView.ScrollHint.PositionAtCenter)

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

    def _sort_by_current(self) -> None:
        """What a click on its heading does, for the keyboard."""
        place, up = max(self.view.currentIndex().column(), 0), Qt.SortOrder.AscendingOrder
        again = self.model.sort_column == place and self.view.horizontalHeader().sortIndicatorOrder() == up
        self.view.sortByColumn(place, Qt.SortOrder.DescendingOrder if again else up)

    def _passed(self, count: int) -> np.ndarray:
        if self._session and self._session.filter and self._sections is not None:
            return is_shown(self._session.snapshot, self._sections)
        return np.ones(count, dtype=bool)

    def _filter_changed(self) -> None:
        if self._sections is not None:
            self._picked = None
            self.model.set_passed(self._passed(len(self._sections)))

    def _open_road(self, index: QModelIndex) -> None:
        sections = self._sections
        if self._session and sections is not None and (section := sections[self.model.rows[index.row()]]) >= 0:
            self._session.open_road(int(section))

    def _selected_lines(self) -> np.ndarray:
        spans = self.view.selectionModel().selection()
        lines = np.zeros(len(self.model.rows), dtype=bool)
        for span in (spans.at(number) for number in range(spans.count())):
            lines[span.top() : span.bottom() + 1] = True
        return np.flatnonzero(lines)

    def _selected(self) -> None:
        if self._quiet:
            return
        lines, focus = self._selected_lines(), self.view.currentIndex().row()
        rows = self.model.rows[np.append(lines[lines == focus], lines)]
        self._picked, self._selected_count, told = (self.model.table, rows), len(lines), False
        if self._session and (sections := self._sections) is not None:
            picked = pd.unique(sections[rows])
            self._quiet = True
            try:
                told = self._session.select(picked[picked >= 0])
            finally:
                self._quiet = False
        if not told:
            self.chosen.emit()

    def _selected_elsewhere(self) -> None:
        if not self._quiet and self._sections is not None:
            self._picked = None
            if (first := self._highlight()) is not None:
                self.centre_on(first)

    def _rearranged(self) -> None:
        shown, total = len(self.model.rows), int(np.count_nonzero(self.model.passed))
        self.count.setText(counted(total, "row") if shown == total else f"{shown:,} of {total:,} rows")
        hidden = "The filter hides every row. Press Show all roads." if len(self.model.table) else self._empty
        self.notice.setText("No row has all of these words." if total else hidden)
        self.notice.setVisible(not shown)
        self.view.horizontalHeader().setVisible(total > 0)
        if self._picked and self._picked[0] is not self.model.table:
            self._picked = None
        before = self._selected_count
        self._highlight()
        if self._picked and self._selected_count != before:
            self.chosen.emit()

    def _highlight(self) -> int | None:
        """The very rows that the user chose here, else those of the selected sections. Gives the first line."""
        if self._picked:
            inside = np.isin(self.model.rows, self._picked[1])
        elif self._session and (sections := self._sections) is not None:
            inside = self._session.is_selected(sections).take(self.model.rows)
        else:
            return None
        self._selected_count = int(np.count_nonzero(inside))
        edges = np.flatnonzero(np.diff(inside, prepend=False, append=False)).reshape(-1, 2)[:_MOST_HIGHLIGHTED_RUNS]
        wanted = QItemSelection()
        for first, after in edges.tolist():
            wanted.select(self.model.index(first, 0), self.model.index(after - 1, len(self.model.columns) - 1))
        quiet, self._quiet = self._quiet, True
        self.view.selectionModel().select(wanted, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._quiet = quiet
        return int(edges[0, 0]) if len(edges) else None

    def _fit_columns(self) -> None:
        """While a table keeps its columns they only grow, and one that the user has dragged stays as it is."""
        fitted, self._fitted, self._needs_fitting = self._fitted, {}, False
        # A stretched column of numbers would stand far from the rest of its row.
        ends_in_text = any(not is_number(self.model.table[column.key]) for column in self.model.columns[-1:])
        header, count, metrics = self.view.horizontalHeader(), len(self.model.table), self.view.fontMetrics()
        header.setStretchLastSection(False)
        sample = np.union1d(self.model.rows[:15], np.linspace(0, count - 1, min(count, 30)).astype(int))
        for place, column in enumerate(self.model.columns):
            texts, values = self.model.texts(sample, place), self.model.table[column.key]
            # A number that is cut short would read as another.
            texts |= {column.text(values.min()), column.text(values.max())} if is_number(values) else set()
            texts |= set(map(column.text, values.unique())) if column.key == _NEVER_CUT else set()
            cells = [metrics.horizontalAdvance(text) for text in texts]
            # The last text takes the room that is left, so that it alone calls for no scroll bar.
            most = _LAST_AT_LEAST if ends_in_text and place == len(self.model.columns) - 1 else self._widest
            width = min(
                max(cells, default=0) + _PADDING + _SYMBOL * bool(column.class_key),
                _WIDEST if is_number(values) or column.key == _NEVER_CUT else most,
            )
            width = max(width, min(metrics.horizontalAdvance(column.heading) + _PADDING, _WIDEST), fitted.get(place, 0))
            if self.view.columnWidth(place) in (0, fitted.get(place)) or place not in fitted:
                self.view.setColumnWidth(place, width)
            self._fitted[place] = width
        header.setStretchLastSection(ends_in_text)


def _view(model: TableModel) -> QTableView:
    view = QTableView(wordWrap=False)
    view.setAccessibleName("Table")
    view.setAlternatingRowColors(True)
    view.setShowGrid(False)
    view.setTabKeyNavigation(False)
    view.setModel(model)
    view.setItemDelegate(_Cells(model))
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

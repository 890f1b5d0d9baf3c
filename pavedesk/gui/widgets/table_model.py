"""A Qt model over whole columns. Sorting and filtering only rearrange an array of row numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QIcon

from pavedesk.domain.ordering import natural_ranks
from pavedesk.domain.schema import AnyTable
from pavedesk.gui.spelling import shown_locale
from pavedesk.gui.widgets.class_icons import class_icon
from pavedesk.gui.widgets.text import tooltip
from pavedesk.reports.columns import Column, is_number

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_DISPLAY, _DECORATION, _TOOLTIP, _ALIGNMENT = (
    Qt.ItemDataRole.DisplayRole,
    Qt.ItemDataRole.DecorationRole,
    Qt.ItemDataRole.ToolTipRole,
    Qt.ItemDataRole.TextAlignmentRole,
)
_LEFT, _RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)


def _icons(classes: pd.Series) -> tuple[np.ndarray, list[QIcon]]:
    """Each row's place among the icons, and those. The last is blank."""
    coded = pd.Categorical(classes)
    return coded.codes, [class_icon(str(name).lower()) for name in (*coded.categories, "")]


class TableModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table = pd.DataFrame()
        self.columns: Sequence[Column] = ()
        self.rows = np.empty(0, dtype="int64")  # the rows of `table` that are shown, in their order
        self.passed = np.empty(0, dtype=bool)  # for each row of `table`, whether the project's filter shows it
        self._order = self.rows
        self._texts: dict[tuple[int, int], str] = {}  # of the cells that have been looked at
        self._sorted_by: tuple[str, bool] = ("", False)
        self._words: list[str] = []
        self._cells: list[Any] = []
        self.is_numeric: list[bool] = []
        self._classes: list[tuple[np.ndarray, list[QIcon]] | None] = []
        self._locale = shown_locale()
        self._coded: dict[str, tuple[np.ndarray, pa.Array]] = {}

    def set_table(self, table: AnyTable, columns: Sequence[Column], passed: np.ndarray) -> None:
        """Keeps the sort column and the words to find."""
        self.beginResetModel()
        self.table, self.columns, self.passed, self._coded, self._texts = table, columns, passed, {}, {}
        self._cells = [table[column.key].array for column in columns]
        self.is_numeric = [is_number(table[column.key]) for column in columns]
        self._classes = [_icons(table[column.class_key]) if column.class_key else None for column in columns]
        self._locale = shown_locale()
        self._order = self._ordered()
        self.rows = self._matching()
        self.endResetModel()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        key = self.columns[column].key if 0 <= column < len(self.columns) else ""
        # Qt asks twice for one sort.
        if (wanted := (key, order == Qt.SortOrder.DescendingOrder)) != self._sorted_by:
            self.beginResetModel()
            self._sorted_by = wanted
            self._order = self._ordered()
            self.rows = self._matching()
            self.endResetModel()

    @property
    def sort_column(self) -> int:
        """-1 while the rows are in the table's own order."""
        return next((place for place, column in enumerate(self.columns) if column.key == self._sorted_by[0]), -1)

    def set_filter(self, text: str) -> None:
        """Show the rows in which every word stands in some column of text or of whole numbers."""
        self.beginResetModel()
        self._words = text.split()
        self.rows = self._matching()
        self.endResetModel()

    def set_passed(self, passed: np.ndarray) -> None:
        self.beginResetModel()
        self.passed = passed
        self.rows = self._matching()
        self.endResetModel()

    def text(self, row: int, column: int) -> str:
        if (cell := (self.rows.item(row), column)) not in self._texts:
            self._texts[cell] = self._text_of(self._cells[column][cell[0]], self.columns[column])
        return self._texts[cell]

    def texts(self, rows: np.ndarray, column: int) -> set[str]:
        """The distinct texts that a column has in these rows of `table`."""
        return {self._text_of(value, self.columns[column]) for value in set(self._cells[column].take(rows).tolist())}

    def icon(self, row: int, column: int) -> QIcon | None:
        if (classes := self._classes[column]) is None:
            return None
        codes, icons = classes
        return icons[int(codes[self.rows.item(row)])]

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        return _RIGHT if self.is_numeric[column] else _LEFT

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.text(index.row(), index.column())
        if role == _ALIGNMENT:
            return self.alignment(index.column())
        if role == _DECORATION:
            return self.icon(index.row(), index.column())
        if role == _TOOLTIP and len(text := self.text(index.row(), index.column())) > 20:
            return tooltip(text)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        if role == _ALIGNMENT:
            return self.alignment(section)
        if role != _DISPLAY:
            return None
        key, heading = self.columns[section].key, self.columns[section].heading
        return heading if heading == key else self._locale.spelled(heading)  # a file's own column keeps its name

    def _text_of(self, value: object, column: Column) -> str:
        text = self._locale.date(value) if isinstance(value, pd.Timestamp) else column.text(value)
        return self._locale.spelled(text) if column.is_prose else text

    def _ordered(self) -> np.ndarray:
        key, descending = self._sorted_by
        if self.sort_column < 0:
            return self._own_order()
        values = self.table[key]
        if values.dtype.kind == "O":
            return np.argsort(-self._ranks(key) if descending else self._ranks(key), kind="stable")
        order = "descending" if descending else "ascending"
        return np.asarray(pc.sort_indices(pa.array(values), sort_keys=[("", order)]).to_numpy(), dtype="int64")

    def _own_order(self) -> np.ndarray:
        """The table's. But the network's order of sections is that of the alphabet, with route 10 before route 9."""
        table = self.table
        if {"section", "section_id"} <= set(table) and "rank" not in table and table["section"].is_monotonic_increasing:
            on_routes = "route" in table and bool((table["route"] != "").any())
            return np.argsort(self._ranks("route") if on_routes else natural_ranks(table["section_id"]), kind="stable")
        return np.arange(len(table))

    def _ranks(self, key: str) -> np.ndarray:
        codes, texts = self._codes(key)
        return np.asarray(np.append(natural_ranks(texts), 0).astype("int32")[codes])

    def _matching(self) -> np.ndarray:
        rows = self._order.compress(self.passed.take(self._order))
        searched = [
            column.key
            for column, cells in zip(self.columns, self._cells, strict=True)
            if cells.dtype.kind == "O" or (column.key != "rank" and cells.dtype.kind == "i")
        ]
        for word in self._words:
            found = np.zeros(len(self.table), dtype=bool)
            for key in searched:
                codes, texts = self._codes(key)
                hits = pc.match_substring(texts, word.lower()).to_numpy(zero_copy_only=False)
                if hits.any():
                    found |= np.append(hits, False)[codes]
            rows = rows[found[rows]]
        return rows

    def _codes(self, key: str) -> tuple[np.ndarray, pa.Array]:
        """Each row's place among the column's distinct values (-1 for none), and those values in lower case."""
        if key not in self._coded:
            codes, distinct = pd.factorize(self.table[key])
            texts = pa.chunked_array(pa.array(distinct.astype("str"), pa.large_string())).combine_chunks()
            self._coded[key] = (codes, pc.utf8_lower(texts))
        return self._coded[key]

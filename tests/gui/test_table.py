import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from pavedesk.gui.session import Session
from pavedesk.gui.widgets.table import Table
from pavedesk.reports.columns import Column

ROWS = pd.DataFrame(
    {
        "section": [2, 0, 1],
        "name": ["b road", "=A1", "C Road"],
        "metres": [1500.0, np.nan, 2_000_000.0],
        "year": [2021, 2022, 2021],
    }
)
COLUMNS = [Column("name", "Name"), Column("metres", "km", 1, 0.001), Column("year", "Year")]


@pytest.fixture
def session(qapp, workspace):
    return Session(workspace)


@pytest.fixture
def table(qtbot, session):
    qtbot.addWidget(table := Table(session))
    table.set_table(ROWS, COLUMNS)
    return table


def shown(table, column=0):
    return [table.model.text(line, column) for line in range(table.model.rowCount())]


def test_text_sorts_without_regard_to_case_and_gaps_come_last(table):
    table.view.sortByColumn(0, Qt.SortOrder.AscendingOrder)
    assert shown(table) == ["=A1", "b road", "C Road"]
    table.view.sortByColumn(1, Qt.SortOrder.DescendingOrder)
    assert shown(table, 1) == ["2,000.0", "1.5", ""]


def test_every_word_of_the_filter_must_match(table):
    table.search.setText("ROAD 2021")
    assert shown(table) == ["b road", "C Road"]
    table.search.setText("road 2022")
    assert shown(table) == []


def test_the_selection_is_shared_and_survives_sorting(table, session):
    table.view.selectRow(0)
    assert session.section == 2
    session.select([1])
    table.view.sortByColumn(1, Qt.SortOrder.DescendingOrder)
    assert table.selected().name.tolist() == ["C Road"]


def test_copied_rows_paste_as_numbers_and_text(table):
    table.copy()
    assert QGuiApplication.clipboard().text().splitlines() == [
        "Name\tkm\tYear",
        "b road\t1.5\t2021",
        "'=A1\t\t2022",
        "C Road\t2000.0\t2021",
    ]


def test_sorting_and_filtering_keep_the_very_rows_that_were_chosen(table):
    table.set_table(ROWS.assign(section=7), COLUMNS)
    table.view.selectRow(0)
    table.view.sortByColumn(1, Qt.SortOrder.DescendingOrder)
    assert table.selected().name.tolist() == ["b road"]
    told = []
    table.chosen.connect(lambda: told.append(len(table.selected())))
    table.search.setText("2022")
    table.search.clear()
    assert told == [0, 1]


def test_the_sort_arrow_follows_its_column(table):
    table.view.sortByColumn(2, Qt.SortOrder.DescendingOrder)
    table.set_table(ROWS, COLUMNS[::-1])
    assert table.view.horizontalHeader().sortIndicatorSection() == 0
    assert shown(table) == ["2022", "2021", "2021"]


def test_a_table_without_rows_says_why(qtbot):
    qtbot.addWidget(table := Table(empty="Import some."))
    table.set_table(ROWS[:0], COLUMNS)
    assert table.notice.text() == "Import some."
    table.set_table(ROWS, COLUMNS)
    assert table.notice.isHidden()
    table.search.setText("bridge")
    assert "these words" in table.notice.text()
    assert not table.notice.isHidden()


def test_a_column_that_holds_nothing_is_hidden(qtbot):
    qtbot.addWidget(table := Table())
    for street, hidden in (("", True), ("Elm St", False)):
        table.set_table(pd.DataFrame({"id": ["A", "B"], "street": ["", street]}))
        assert [table.view.isColumnHidden(place) for place in (0, 1)] == [False, hidden]


def test_columns_grow_for_longer_numbers_but_one_that_was_dragged_stays(table):
    table.show()
    table.view.setColumnWidth(0, 41)
    narrow = table.view.columnWidth(1)
    table.set_table(ROWS.assign(metres=ROWS.metres * 1e6, name="a much longer name"), COLUMNS)
    assert table.view.columnWidth(0) == 41
    assert table.view.columnWidth(1) > narrow


def test_a_treatments_name_is_never_cut(qtbot):
    qtbot.addWidget(table := Table(widest=60))
    table.show()
    names = ["Crack seal"] * 500
    names[251] = longest = "Concrete repair and grinding"
    table.set_table(pd.DataFrame({"treatment": names, "year": 2030}))
    assert table.view.columnWidth(0) > table.view.fontMetrics().horizontalAdvance(longest)

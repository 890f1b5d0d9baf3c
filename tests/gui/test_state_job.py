"""A US highway engineer's job, by clicks: four years of synthetic van surveys to a priority list in Excel."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QAbstractButton, QFileDialog, QLabel

from pavedesk.workspace.state.section_filter import Filter

LEFT = Qt.MouseButton.LeftButton
YEARS = range(2021, 2025)


@pytest.fixture
def in_the_us():
    before = QLocale()
    QLocale.setDefault(QLocale("en_US"))
    yield
    QLocale.setDefault(before)


@pytest.fixture
def workbooks(tmp_path):
    """With no units in their headers. Route 9 is smooth, and route 10 is at 220 in/mi and 0.5 in by the last year."""
    starts = np.tile(np.arange(10) / 10, 2)
    for year in YEARS:
        wear = 1.04 ** (year - YEARS[-1])
        survey = {
            "RoadName": np.repeat(["SR9", "SR10"], 10),
            "From": starts,
            "To": (starts + 0.1).round(1),
            "Date": f"{year}-06-15",
            "IRI": np.repeat([60, 220], 10) * wear,
            "RUT": np.repeat([0.1, 0.5], 10) * wear,
        }
        pd.DataFrame(survey).to_excel(tmp_path / f"{year}.xlsx", index=False)
    return [str(tmp_path / f"{year}.xlsx") for year in YEARS]


def test_four_workbooks_give_a_priority_list_in_miles_and_inches(
    in_the_us, workbooks, open_window, panel_of, settle, save_as, qapp, qtbot, monkeypatch, tmp_path
):
    window = open_window()

    def press(parent, text):
        buttons = (each for each in parent.findChildren(QAbstractButton) if each.isVisible())
        qtbot.mouseClick(next(each for each in buttons if each.text().replace("&", "") == text), LEFT)
        settle(window)

    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (workbooks, ""))
    press(window, "Choose files…")
    qtbot.waitUntil(lambda: qapp.activeModalWidget() is not None)
    settle(window)
    dialog = qapp.activeModalWidget()
    qtbot.waitUntil(lambda: any("unit of milepost" in each.text() for each in dialog.findChildren(QLabel)))
    press(dialog, "Accept all proposals")
    press(dialog, "Import and forecast")
    plan = panel_of(window, "programme")
    qtbot.keyClicks(plan.budget, "500k")
    qtbot.mouseClick(plan.plan_button, LEFT)
    settle(window)
    save_as(tmp_path / "list.xlsx")
    qtbot.mouseClick(plan.export_button, LEFT)
    settle(window)
    assert not window.errors

    book = openpyxl.load_workbook(tmp_path / "list.xlsx")
    headings, cells, *_ = (row for row in book["Projects"].rows if row[1].value is not None)
    first = {heading.value: cell for heading, cell in zip(headings, cells, strict=True)}
    wanted = {"Route": "SR10", "From (mi)": 0, "To (mi)": 1, "Roughness (in/mi)": 220, "Rut depth (in)": 0.5}
    assert {heading: first[heading].value for heading in wanted} == pytest.approx(wanted, abs=1e-3)
    assert first["Surveyed"].value == YEARS[-1]
    [likely] = (cell for heading, cell in first.items() if heading.startswith("Likely in"))
    assert (likely.value, likely.number_format) == ("Poor", '"▼ "@')
    assert "1. SR10, 0.000 mi to 1.000 mi" in [row[0] for row in book["Summary"].values]

    window.session.set_filter(Filter({"route": ("SR9",)}))
    assert "SR10" not in set(panel_of(window, "programme").projects.table.model.table["route"])
    assert "SR9" in panel_of(window, "forecast").section_chart.plot.title
    assert panel_of(window, "works").chart.road.currentText() == "SR9"
    window.session.set_filter(Filter({"route": ("SR10",)}))
    assert "SR10" in panel_of(window, "forecast").section_chart.plot.title
    assert panel_of(window, "works").chart.road.currentText() == "SR10"
    assert not window.errors

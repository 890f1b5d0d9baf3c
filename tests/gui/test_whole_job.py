"""From dropped files to an Excel list, by clicks, on synthetic surveys."""

import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPointF, QSize, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialogButtonBox, QPushButton

from pavedesk.charts.drawing import DARK, LIGHT
from pavedesk.domain.limits import default_limits
from pavedesk.gui.limits_dialog import LimitsDialog
from pavedesk.gui.panels import PANELS
from pavedesk.gui.projects import recent_projects
from pavedesk.gui.theme import choose_theme
from pavedesk.runtime.resources import resource
from pavedesk.workspace.state.project import Workspace
from pavedesk.workspace.state.slots import LIMITS, model_slot

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def files(tmp_path):
    """Sections S00 to S29 worsen by 4% a year. S29 is far past 2.68 m/km, and S00 never nears it."""
    rng, ids = np.random.default_rng(0), [f"S{number:02}" for number in range(30)]
    start = np.append(np.linspace(0.8, 1.9, 29), 3.0)
    surveys = pd.concat(
        pd.DataFrame({"Section": ids, "Year": 2015 + n, "IRI (m/km)": start * 1.04**n * rng.lognormal(0, 0.01, 30)})
        for n in range(7)
    )
    surveys.round(3).to_csv(tmp_path / "surveys.csv", index=False)
    sections = pd.DataFrame({"Section": ids, "Length (m)": 500, "Road class": ["Main", "Local"] * 15})
    sections.to_excel(tmp_path / "sections.xlsx", index=False)
    return [tmp_path / "surveys.csv", tmp_path / "sections.xlsx"]


@pytest.fixture
def drop(qapp, qtbot, settle):
    def dropped(window, paths, button="Import and forecast"):
        content = QMimeData()
        content.setUrls([QUrl.fromLocalFile(path) for path in paths])
        for event in (QDragEnterEvent, QDropEvent):
            where = QPointF(300, 300)
            qapp.sendEvent(
                window, event(where, Qt.DropAction.CopyAction, content, LEFT, Qt.KeyboardModifier.NoModifier)
            )
        qtbot.waitUntil(lambda: qapp.activeModalWidget() is not None)
        settle(window)
        buttons = qapp.activeModalWidget().findChildren(QPushButton)
        qtbot.mouseClick(next(each for each in buttons if each.text().replace("&", "") == button), LEFT)
        settle(window)

    return dropped


@pytest.fixture
def window(open_window, files, drop):
    window = open_window()
    drop(window, files)
    yield window
    assert not window.errors


def listed(panel):
    return panel.table.model.table.section_id.tolist()


def test_dropped_files_and_one_button_give_the_list_in_excel(window, panel_of, qtbot, settle, save_as, tmp_path):
    assert window.docks.in_use() == "overview"
    alerts = panel_of(window, "alerts")
    assert listed(alerts)[0] == "S29"
    assert "S00" not in listed(alerts)
    assert "8 in 10" in alerts.trust.text()

    table = alerts.table.view
    qtbot.mouseClick(table.viewport(), LEFT, pos=table.visualRect(alerts.table.model.index(1, 1)).center())
    assert alerts.chart.plot.title == f"Section {listed(alerts)[1]}"

    save_as(tmp_path / "list.xlsx")
    qtbot.mouseClick(alerts.export_button, LEFT)
    settle(window)
    rows = list(openpyxl.load_workbook(tmp_path / "list.xlsx")["Alerts"].values)
    assert [row[1] for row in rows if isinstance(row[0], int)] == listed(alerts)
    assert recent_projects() == [window.session.workspace.path]
    assert Workspace.open(window.session.workspace.path).snapshot.get(model_slot("iri")).scorecard.tested


def test_a_limit_for_one_road_class_changes_only_its_alerts(window, panel_of, qtbot, settle):
    alerts = panel_of(window, "alerts")
    qtbot.mouseClick(alerts.limits_button, LEFT)
    dialog = alerts.findChild(LimitsDialog)
    assert set(dialog.limits().rules) == set(default_limits().rules)
    qtbot.mouseClick(dialog.add_button, LEFT)
    dialog.rules.cellWidget(1, 1).setCurrentText("Main")
    dialog.rules.cellWidget(1, 4).setValue(0.9)
    ok = dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)
    qtbot.mouseClick(ok, LEFT)
    settle(window)
    assert "good threshold" in dialog.problem.text.text()
    dialog.rules.cellWidget(1, 3).setValue(0.5)
    qtbot.mouseClick(ok, LEFT)
    settle(window)
    assert "S00" in listed(alerts)
    assert "S01" not in listed(alerts)
    window.session.undo()
    settle(window)
    assert window.session.snapshot.get(LIMITS) == default_limits()


def test_new_data_marks_the_forecast_out_of_date_until_it_is_made_again(
    window, drop, panel_of, qtbot, settle, tmp_path
):
    (tmp_path / "works.csv").write_text("Section,Date,Treatment\nS29,2021-10-01,Mill and overlay\n")
    drop(window, [tmp_path / "works.csv"], button="Import only")
    alerts = panel_of(window, "alerts")
    assert alerts.stale_banner.isVisible()
    assert not alerts.export_button.isEnabled()
    qtbot.mouseClick(alerts.stale_banner.findChild(QPushButton), LEFT)
    settle(window)
    assert not alerts.stale_banner.isVisible()
    assert "S29" not in listed(alerts)


def test_the_wizard_makes_the_chosen_method_the_one_in_use(window, panel_of, qtbot, settle):
    panel = panel_of(window, "model")
    wizard = panel.wizard
    wizard.steps.choose_method("last-value")
    for button in (panel.change_button, *[wizard.next_button] * 3):
        qtbot.mouseClick(button, LEFT)
    settle(window)
    assert "The model in use missed by" in wizard.result.miss.text()
    assert "In use: Automatic" in panel.result.notes.text()
    qtbot.mouseClick(wizard.use_button, LEFT)
    settle(window)
    assert "In use: Last value" in panel.result.notes.text()
    forecast = panel_of(window, "forecast").table.model.table
    assert forecast.p50.to_numpy() == pytest.approx(forecast.last_value.to_numpy(), abs=1e-4)


def test_the_map_follows_the_year_and_shares_the_selection(window, panel_of, qtbot, settle):
    panel = panel_of(window, "map")
    panel.theme.setCurrentText("Condition, if no work is done")
    poor = []
    for year in (2022, 2031):
        panel.year.setValue(year)
        settle(window)
        poor.append((panel.colouring.category == panel.colouring.names.index("Poor")).sum())
    assert 0 < poor[0] < poor[1]
    middle_of_s29 = panel.map.plot.getViewBox().mapViewToScene(QPointF(14.75, 0))
    qtbot.mouseClick(panel.map.viewport(), LEFT, pos=panel.map.mapFromScene(middle_of_s29))
    assert panel_of(window, "alerts").table.selected().section_id.tolist() == ["S29"]


def test_every_panel_opens_in_both_themes_and_has_its_page(window, panel_of):
    for theme in ("dark", "light"):
        choose_theme(theme)
        for name, entry in PANELS.items():
            panel = panel_of(window, name)
            assert panel.view is not None or panel.message.text().startswith("There are no profiles"), name
            least = panel.minimumSizeHint()
            assert least.boundedTo(QSize(1366, 590)) == least, name
            page = resource(f"{entry.manual.partition('#')[0]}.md", "docs")
            window.docks.focus(name)
            assert window.menus.show_manual().browser.source().toLocalFile() == str(page)


@pytest.mark.parametrize(("suffix", "start"), [(".png", b"\x89PNG"), (".svg", b"<?xml")])
def test_a_chart_saves_as_a_picture(window, panel_of, save_as, tmp_path, suffix, start):
    save_as(path := tmp_path / f"chart{suffix}")
    panel_of(window, "alerts").chart.ask_to_save()
    assert path.read_bytes().startswith(start)
    assert path.stat().st_size > 5000


def test_the_layout_is_remembered(window, open_window):
    window.docks.show_page("data")
    window.docks.docks["checks"].close()
    window.close()
    again = open_window(Workspace.open(window.session.workspace.path))
    again.docks.show_page("data")
    assert [name for name, dock in again.docks.pages["data"].docks.items() if dock.isHidden()] == ["checks"]


def test_no_layout_makes_the_window_wider_than_it_was(window, panel_of, settle):
    for name in ("data", "programme", "map", "alerts"):
        panel_of(window, name)
    docks = window.docks
    page = docks.pages["forecast"]
    page.addDockWidget(Qt.DockWidgetArea.TopDockWidgetArea, docks.docks["model"], Qt.Orientation.Horizontal)
    settle(window)
    assert window.width() == 1366
    docks.reset_layout()
    settle(window)
    assert window.width() == 1366
    assert [name for name, dock in docks.docks.items() if dock.in_sight] == ["alerts"]
    assert docks.docks["model"] in page.tabifiedDockWidgets(docks.docks["alerts"])


def test_the_window_shows_a_forecast_without_any_model_library(window, tmp_path):
    script = f"""
import sys
from pathlib import Path
from PySide6.QtCore import QStandardPaths
from pavedesk.gui.application import application
from pavedesk.gui.main_window import MainWindow
from pavedesk.workspace.state.project import Workspace
QStandardPaths.setTestModeEnabled(True)
app = application()
window = MainWindow(Workspace.open(Path({str(window.session.workspace.path)!r})))
window.show()
for name in ("data", "model", "alerts"):
    window.docks.bring_up(name)
    while window.docks.docks[name].panel.view is None:
        app.processEvents()
window.session.close()
print(sorted({{"lightgbm", "sklearn", "torch", "pgmpy", "shap", "highspy"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True, timeout=120).strip() == "[]"


def test_charts_follow_the_theme_among_many_discarded_plots(window, panel_of):
    chart = panel_of(window, "alerts").chart
    for theme, colours in (("dark", DARK), ("light", LIGHT)) * 3:
        for section in range(10):
            window.session.select([section])
        choose_theme(theme)
        assert chart.grab().toImage().pixelColor(1, 1).name() == colours.paper

"""The pages, the overview, the search and the filter, on five synthetic sections."""

import re
import threading

import pytest
from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QDockWidget,
    QGraphicsView,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMainWindow,
    QScrollBar,
    QTabWidget,
    QWidget,
)

from pavedesk.domain.network import Network
from pavedesk.domain.streets import section_name
from pavedesk.forecasting.results import Recipe
from pavedesk.gui import commands
from pavedesk.gui.manual import anchor_of
from pavedesk.gui.panels import PANELS
from pavedesk.gui.session import prepare
from pavedesk.gui.widgets.cards import Link
from pavedesk.runtime.resources import resource
from pavedesk.storage.project_file import ProjectFile
from pavedesk.workspace.forecasts.models import train
from pavedesk.workspace.programme.planning import make_plan
from pavedesk.workspace.state.project import Workspace
from pavedesk.workspace.state.section_filter import Filter
from pavedesk.workspace.state.slots import NETWORK
from tests.towns import TOWN

CTRL, ALT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier


def just_opened(path):
    workspace = Workspace.open(path)
    prepare(workspace.snapshot)
    return workspace


@pytest.fixture
def opened(open_window, workspace, settle, qtbot):
    windows = []

    def with_project(*, planned=True):
        draft = workspace.snapshot.put(NETWORK, TOWN)
        if planned:
            draft = make_plan(train(draft, [], Recipe("straight-line")), budgets=(1e6,))[0]
        workspace.apply(draft.change("Make"))
        windows.append(window := open_window(just_opened(workspace.path)))
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        settle(window)
        return window

    yield with_project
    assert not [error for window in windows for error in window.errors]


def listed(window):
    return window.docks.docks["roads"].panel.table.model.table.section_id.tolist()


def link(window, start):
    links = window.docks.docks["overview"].panel.findChildren(Link)
    return next(each for each in links if each.isVisible() and each.accessibleName().startswith(start))


def test_a_figure_leads_to_exactly_its_roads(opened, settle):
    window = opened(planned=False)
    link(window, "Good, 2 sections").click()
    settle(window)
    assert (window.docks.page, listed(window)) == ("roads", ["B-1", "H1"])
    assert window.session.selection.tolist() == [0, 3]
    window.docks.docks["roads"].panel.narrowed.pressed.emit()
    assert len(listed(window)) == 5


def test_the_filter_is_in_sight_and_holds_on_every_page_without_touching_the_project(opened, panel_of, settle):
    window = opened()
    saved = window.session.workspace.path.read_bytes()
    window.filter_menu.list_columns()
    window.filter_menu.actions()[0].menu().actions()[0].trigger()
    settle(window)
    assert window.filter_bar.isVisible()
    assert window.filter_bar.count.text() == "Filter: 2 of 5 sections"
    assert link(window, "50.0, PCI")
    for name in ("roads", "forecast"):
        model = panel_of(window, name).table.model
        assert model.table.section_id.take(model.rows).tolist() == ["B-1", "B-2"]
    assert " of 2 sections" in panel_of(window, "alerts").headline.text()
    window.filter_bar.clear_button.click()
    assert window.filter_bar.isHidden()
    assert len(panel_of(window, "roads").table.model.rows) == 5
    assert window.session.workspace.path.read_bytes() == saved


def test_the_main_job_by_keyboard(opened, qapp, qtbot, settle, save_as, tmp_path):
    window = opened(planned=False)

    def press(key, modifier=Qt.KeyboardModifier.NoModifier):
        qtbot.keyClick(qapp.focusWidget() or window, key, modifier)
        qtbot.wait(150 * (modifier == ALT))  # a button is seen to go down before it acts
        settle(window)

    def write(text):
        assert isinstance(qapp.focusWidget(), QLineEdit), qapp.focusWidget()
        qtbot.keyClicks(qapp.focusWidget(), text)

    press(Qt.Key.Key_F5)
    press("5", CTRL)
    write("1M")
    press(Qt.Key.Key_Return)
    save_as(tmp_path / "programme.xlsx")
    press("x", ALT)
    assert (tmp_path / "programme.xlsx").exists()

    window.session.set_filter(Filter({"district": ("10",)}))
    press("f", CTRL)
    write("elm at pine")
    assert window.search.list.isVisible()
    press(Qt.Key.Key_Return)
    assert (window.docks.page, listed(window), window.session.section) == ("roads", ["B-2"], 1)
    assert not window.session.filter

    press("4", CTRL)
    press(Qt.Key.Key_Down)
    press(Qt.Key.Key_Return)
    assert window.docks.page == "roads"


def name_of(widget):
    """Its own, a button's text, or that of the label whose buddy it is."""
    labels = (each.text() for each in widget.window().findChildren(QLabel) if each.buddy() is widget)
    return widget.accessibleName() or (widget.text() if isinstance(widget, QAbstractButton) else next(labels, ""))


def test_every_control_has_a_name_and_no_panel_reads_the_file_on_the_gui_thread(opened, panel_of, settle, monkeypatch):
    window, connected, faults = opened(), ProjectFile._connected, set()

    unread = {name: just_opened(window.session.workspace.path) for name in PANELS}

    def watched(file):
        if threading.current_thread() is threading.main_thread():
            faults.add(f"{window.docks.in_use()} reads the file")
        return connected(file)

    monkeypatch.setattr(ProjectFile, "_connected", watched)
    kinds = QAbstractButton, QAbstractItemView, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit, QGraphicsView

    def look_at(name):
        for widget in filter(QWidget.isVisible, window.findChildren(QWidget)):
            is_part = isinstance(widget, QScrollBar | QHeaderView) or isinstance(widget.parent(), kinds)
            is_control = isinstance(widget, kinds) and widget.focusPolicy() != Qt.FocusPolicy.NoFocus and not is_part
            if is_control and not name_of(widget):
                faults.add(f"{name}: {type(widget).__name__} in {type(widget.parent()).__name__} has no name")

    window.session.select([1])
    for name in PANELS:
        window.session.workspace = unread[name]
        panel = panel_of(window, name)
        look_at(name)
        for tabs in panel.findChildren(QTabWidget):
            for place in range(tabs.count()):
                tabs.setCurrentIndex(place)
                settle(window)
                look_at(name)
    assert not faults, "\n".join(sorted(faults))


def test_a_layout_of_the_thirteen_tabs_does_no_harm(opened, open_window):
    old = QMainWindow()
    for name in ("data", "checks", "works", "model", "forecast", "alerts", "programme", "map"):
        (dock := QDockWidget(old)).setObjectName(name)
        old.addDockWidget(Qt.DockWidgetArea.TopDockWidgetArea, dock)
        dock.setFloating(name == "map")
        dock.setVisible(name != "data")
    QSettings().setValue("layout", old.saveState())
    docks = opened(planned=False).docks
    for page, shown in (("overview", ["overview"]), ("data", ["data"]), ("plan", ["programme"])):
        docks.show_page(page)
        assert [name for name, dock in docks.docks.items() if dock.in_sight] == shown
    assert not any(dock.isFloating() for dock in docks.docks.values())
    old.deleteLater()


def test_a_panel_comes_to_the_front_of_a_page_that_was_never_shown(opened, panel_of):
    window = opened(planned=False)
    for name in ("scenarios", "works"):
        panel_of(window, name)
        assert [each for each, dock in window.docks.docks.items() if dock.in_sight] == [name]


def test_a_floating_panel_stays_in_sight_on_other_pages_until_the_layout_is_reset(opened, panel_of, settle):
    window = opened()
    panel_of(window, "alerts")
    window.docks.toggle_floating()
    window.docks.show_page("data")
    settle(window)
    alerts = window.docks.docks["alerts"]
    assert (alerts.in_sight, alerts.titleBarWidget(), window.docks.in_use() is not None) == (True, None, True)
    window.docks.reset_layout()
    settle(window)
    assert not alerts.isFloating()
    assert not alerts.in_sight


@pytest.mark.parametrize("link", [entry.manual for entry in PANELS.values()])
def test_each_panels_page_of_the_manual_has_its_heading(link):
    name, _, anchor = link.partition("#")
    headings = re.findall(r"^#+ (.+)", resource(f"{name}.md", "docs").read_text("utf-8"), re.MULTILINE)
    assert anchor in ("", *map(anchor_of, headings))


def test_every_entry_of_the_menus_has_its_dialog():
    for group in (*commands.EXPORTS, *commands.RECORDS):
        assert all(callable(command.function) for command in group)


def test_a_list_of_streets_without_readings_has_an_overview_and_a_list(open_window, workspace, panel_of):
    workspace.apply(workspace.snapshot.put(NETWORK, Network(TOWN.sections)).change("Add streets"))
    window = open_window(workspace)
    assert panel_of(window, "overview").view.steps[0].goal == "inspect"
    assert link(window, "Never surveyed, 5 sections")
    assert len(panel_of(window, "roads").table.model.table) == 5
    assert not window.errors


def test_help_opens_at_the_heading_of_the_panel_in_use(opened, panel_of):
    window = opened(planned=False)
    panel_of(window, "works")
    browser = window.menus.show_manual().browser
    assert browser.cursorForPosition(browser.rect().topLeft()).block().text() == "Works"
    panel_of(window, "map")
    window.docks.focus("map")
    assert window.menus.show_manual().browser.source().fileName() == "map.md"


def test_a_panel_follows_a_selection_or_filter_only_after_its_table_has(opened, panel_of):
    window = opened()
    alerts = panel_of(window, "alerts")
    for alert in alerts.view.sheet.table[::-1].itertuples():
        window.session.select([alert.section])
        assert alerts.reason.text() == alert.reason
    assert len(alerts.view.sheet.table) > 1

    window.session.select([])
    forecast = panel_of(window, "forecast")
    view = forecast.view
    window.session.set_filter(Filter({"section_id": ("B-2",)}))
    assert forecast.view is view
    assert forecast.section_chart.plot.title.startswith(section_name(TOWN.sections, 1))

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication

from pavedesk.domain.forecast import P50
from pavedesk.workspace.forecasts.models import curves_slot
from pavedesk.workspace.state.slots import NETWORK, PREFERENCES, Preferences, model_slot
from tests.forecasting.synthetic import town, wearing_network

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def opened(workspace, open_window, panel_of, settle):
    """The page on a network, and a function that waits and gives the points of each curve that is saved."""

    def page_on(network, units="metric"):
        workspace.apply(workspace.snapshot.put(NETWORK, network).put(PREFERENCES, Preferences(units)).change("Import"))
        panel = panel_of(window := open_window(workspace), "model")
        panel.tabs.setCurrentWidget(panel.curves)
        page = panel.curves.page
        settle(window)

        def saved():
            settle(window)
            assert not window.errors
            curves = workspace.snapshot.get(curves_slot(page.indicator.currentData()))
            return {curve.family.label: list(zip(curve.ages, curve.values, strict=True)) for curve in curves}

        return page, saved

    return page_on


def paste(qtbot, page, text):
    QApplication.clipboard().setText(text)
    qtbot.keyClick(page.table, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)


def test_a_typed_curve_is_saved_in_stored_units_and_an_impossible_one_waits_to_be_mended(opened):
    page, saved = opened(wearing_network(5, [2020], indicators=("rut",)), "us")
    for place, text in enumerate(("0", "0.5", "20", "0.25")):
        page.table.item(*divmod(place, 2)).setText(text)
    assert saved() == {}
    assert "improves from 0.5 in at age 0 to 0.25 in at age 20" in page.trouble.text.text()
    page.table.item(1, 1).setText("1")
    assert saved() == {"all roads": [(0, 12.7), (20, 25.4)]}
    assert page.trouble.isHidden()


def test_a_dragged_point_stops_short_of_its_neighbours_and_a_double_click_adds_one(opened, qtbot):
    page, saved = opened(town())
    paste(qtbot, page, "0\t100\n10\t80\n20\t40\n")
    saved()

    def at(age, value):
        return page.chart.mapFromScene(page.chart.plot.getViewBox().mapViewToScene(QPointF(age, value)))

    surface = page.chart.viewport()
    qtbot.mousePress(surface, LEFT, pos=at(10, 80))
    for place in (at(11, 60), at(12, 20)):
        qtbot.wait(20)  # pyqtgraph drops moves that come faster
        qtbot.mouseMove(surface, place)
        page.refresh()  # as after an earlier save, which must not take the point out of the hand
        saved()
    qtbot.mouseRelease(surface, LEFT, pos=at(12, 20))
    assert saved() == {"all roads": [(0, 100), (12, 40.1), (20, 40)]}
    qtbot.mouseDClick(surface, LEFT, pos=at(5, 90))
    qtbot.mouseRelease(surface, LEFT, pos=at(5, 90))
    assert saved()["all roads"][1] == pytest.approx((5, 90), abs=0.5)


def test_a_familys_curve_is_begun_reset_and_brought_back(opened):
    page, saved = opened(town())
    assert page.readings.currentText() == "Latest readings"
    assert "no road has been surveyed twice" in page.sources.text()
    page.family.setCurrentText("Asphalt, Arterial (1)")
    assert (saved(), page.undo_button.isEnabled()) == ({}, False)
    page.draw_button.click()
    assert (begun := saved())["Asphalt, Arterial"][:4] == [(0, 100), (5, 89), (10, 76), (15, 60)]
    page.reset_button.click()
    assert (saved(), page.table.points()) == ({}, [])
    page.undo_button.click()
    assert saved() == begun
    assert page.table.points() == begun["Asphalt, Arterial"]


def test_the_forecast_follows_the_curve_and_is_marked_when_that_changes(opened, qtbot, workspace):
    page, saved = opened(town())
    paste(qtbot, page, "0\t100\n10\t80\n20\t40")
    saved()
    page.follow_button.click()
    saved()
    forecast = workspace.snapshot.get(model_slot("pci")).forecast
    assert forecast.quantiles(2025)[P50] == pytest.approx([80, 60, 50], abs=0.05)
    assert (page.use.text(), page.stale.isHidden()) == ("The forecast follows your curves as drawn.", True)
    page.table.setCurrentCell(1, 0)
    qtbot.keyClick(page.table, Qt.Key.Key_Delete)
    assert saved() == {"all roads": [(0, 100), (20, 40)]}
    assert not page.stale.isHidden()


def test_changing_a_wider_familys_curve_gives_this_family_its_own(opened, qtbot):
    page, saved = opened(town())
    paste(qtbot, page, "0\t100\n20\t40")
    saved()
    page.family.setCurrentText("Concrete (1)")
    saved()
    assert "follow your curve for all roads" in page.hint.text()
    page.table.item(1, 0).setText("35")
    assert saved() == {"all roads": [(0, 100), (20, 40)], "Concrete": [(0, 100), (35, 40)]}

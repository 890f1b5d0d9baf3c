import pandas as pd
import pytest
from PySide6.QtWidgets import QFileDialog, QInputDialog

from pavedesk.gui.panels.programme.catalogue_dialog import CatalogueDialog
from pavedesk.gui.panels.programme.choice_dialog import ChoiceDialog
from pavedesk.gui.panels.programme.settings_dialog import SettingsDialog
from pavedesk.referencing.place import Place
from pavedesk.workspace.programme.inputs import CHOICES
from pavedesk.workspace.state.slots import CATALOGUE, PREFERENCES, SETTINGS, Preferences
from tests.deliveries import delivery_of, imported
from tests.programmes import forecast_road


@pytest.fixture
def window(workspace, open_window):
    return open_window(forecast_road(workspace))


def test_from_a_budget_to_works_that_are_done(window, panel_of, settle, save_as, tmp_path, monkeypatch):
    panel, session = panel_of(window, "programme"), window.session
    assert not panel.export_button.isEnabled()
    panel.budget.setText("250k; 80,000; 80k")
    panel.years.setValue(3)
    panel.plan_button.click()
    settle(window)
    assert panel.headline.text().startswith("2 projects")
    assert not panel.tabs.isTabVisible(contracts := panel.tabs.indexOf(panel.contracts))
    panel.more.click()
    assert panel.tabs.isTabVisible(contracts)
    assert "today's mean" in panel.budgets.page.holding.text()

    for tab, charts in (
        (panel.by_year, panel.by_year.page.charts.values()),
        (panel.budgets, [panel.budgets.page.chart]),
    ):
        panel.tabs.setCurrentWidget(tab)
        tab.grab()
        assert all(chart.plot.items for chart in charts)
    panel.tabs.setCurrentWidget(panel.projects)

    panel.contracts.table.view.selectRow(1)
    assert session.selection.tolist() == list(range(10, 20))
    session.select([3])
    assert "not due any treatment" in panel.projects.reason.text()
    session.select([25])
    assert panel.projects.table.selected()["treatment"].tolist() == ["Mill and overlay"]
    panel.projects.table.view.selectRow(1)
    assert session.selection.tolist() == list(range(10, 20))
    assert "Why now" in panel.projects.reason.text()

    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("Board", True))
    panel.tabs.setCurrentWidget(panel.approved)
    panel.approved.page.approve.click()
    panel.tabs.setCurrentWidget(panel.projects)
    settle(window)
    panel.projects.buttons["exclude"].click()
    dialog = panel.findChild(ChoiceDialog)
    dialog.note.setText("<b>bypass")
    dialog.save()
    settle(window)
    assert panel.stale.isVisible()
    assert not panel.export_button.isEnabled()

    panel.stale.pressed.emit()
    settle(window)
    session.select([12])
    assert panel.projects.reason.text() == "Excluded. Note: <b>bypass."
    panel.tabs.setCurrentWidget(panel.approved)
    settle(window)
    assert panel.approved.page.table.model.table["change"].tolist() == ["Unchanged", "Dropped"]
    save_as(tmp_path / "plan.csv")
    panel.export_button.click()
    settle(window)
    assert pd.read_csv(tmp_path / "plan.csv")["from_m"].min() == 2000

    panel.approved.page.table.view.selectRow(0)
    panel.approved.page.done.click()
    settle(window)
    assert panel.approved.page.table.model.table["change"].tolist() == ["Done", "Dropped"]
    assert not window.errors


def test_dialogs_work_in_the_users_units_and_change_only_what_was_edited(window, panel_of, settle):
    session = window.session
    session.edit("Units", lambda draft: draft.put(PREFERENCES, Preferences("us")))
    panel, before = panel_of(window, "programme"), session.snapshot.get(CATALOGUE)

    dialog = CatalogueDialog(session, panel)
    dialog.names.setCurrentRow(2)
    assert dialog.form.cost.value() == 60_000
    dialog.form.cost.setValue(0)
    dialog.save()
    settle(window)
    assert "unit cost" in dialog.problem.text.text()
    dialog.form.cost.setValue(160_934)
    dialog.form.lines["iri"].effect.setValue(50)
    dialog.save()
    settle(window)
    after = session.snapshot.get(CATALOGUE).treatments
    assert (after[2].unit_cost, after[2].effects["iri"], after[2].measure) == (pytest.approx(100_000, 1e-5), 0.5, False)
    assert after[:2] + after[3:] == before.treatments[:2] + before.treatments[3:]

    dialog = CatalogueDialog(session, panel)
    dialog.names.setCurrentRow(2)
    settle(window)
    assert dialog.form.lines["iri"].used.text().startswith("50%")
    dialog.form.lines["iri"].effect.setValue(-1)
    dialog.form.life.setValue(9)
    dialog.save()
    settle(window)
    thin = session.snapshot.get(CATALOGUE).treatments[2]
    assert (thin.life, thin.effects, thin.measure) == (9, {}, True)

    dialog = SettingsDialog(session, panel)
    dialog.forms["Money"].editors["inflation"].setValue(3)
    dialog.save()
    settle(window)
    settings = session.snapshot.get(SETTINGS)
    assert (settings.inflation, settings.project_length_m) == (0.03, 500)


def test_a_choice_is_placed_on_a_road_or_by_ids(window, panel_of, settle):
    session, panel = window.session, panel_of(window, "programme")
    dialog = ChoiceDialog(session, panel, "exclude", [])
    assert dialog.where.place() == Place(route="A1", from_m=0, to_m=3000)
    dialog.where.on_ids.setChecked(True)
    dialog.where.ids.setText("A1 0.000-0.100, A1 0.200-0.300")
    dialog.save()
    settle(window)
    assert session.snapshot.get(CHOICES)[0].place == Place(("A1 0.000-0.100", "A1 0.200-0.300"))


def test_planned_works_are_committed_from_their_tab(workspace, open_window, panel_of, settle):
    plans = "route, from_m, to_m, date, treatment, cost, works_stage; A1, 0, 1000, 2022-07-01, Overlay, 9000, awarded"
    imported(forecast_road(workspace), delivery_of(plans, "treatments"))
    panel = panel_of(window := open_window(workspace), "programme")
    assert panel.tabs.isTabVisible(tab := panel.tabs.indexOf(panel.offers))
    panel.offers.table.view.selectRow(0)
    panel.offers.commit.click()
    settle(window)
    assert [(choice.year, choice.cost) for choice in window.session.snapshot.get(CHOICES)] == [(2022, 9000)]
    assert not panel.tabs.isTabVisible(tab)


def test_the_budget_meeting_answers_and_forgets_what_is_out_of_date(window, panel_of, settle, qtbot):
    panel = panel_of(window, "programme")
    panel.budget.setText("200k")
    panel.years.setValue(3)
    panel.plan_button.click()
    settle(window)
    panel.tabs.setCurrentWidget(panel.meeting)
    (meeting := panel.meeting.page).replay.button.click()
    settle(window)
    assert meeting.replay.text.text().startswith("No forecast could be made in 2019")
    for page in (meeting.needs, meeting.plans, meeting.waiting, meeting.curve):
        meeting.setCurrentWidget(page)
        page.button.click()
        settle(window)
        page.grab()
        assert len(page.table.model.table), page.text.text()
    assert meeting.needs.text.text() == panel.budgets.page.holding.text()
    meeting.curve.slider.setValue(0)
    assert meeting.curve.text.text().startswith("With $0 a year")
    assert meeting.curve.notes.text().startswith("Read from the curve")
    qtbot.waitUntil(lambda: meeting.curve.notes.text().startswith("Planned"), timeout=60_000)

    window.session.edit("Change units", lambda draft: draft.put(PREFERENCES, Preferences(units="us")))
    settle(window)
    assert not meeting.needs.text.text()
    assert not meeting.curve.slider.isVisible()
    assert not window.errors


def test_the_catalogue_goes_to_excel_and_back(window, panel_of, settle, save_as, tmp_path, monkeypatch):
    dialog = CatalogueDialog(window.session, panel_of(window, "programme"))
    dialog.form.price_unit.setCurrentText("m²")
    dialog.form.cost.setValue(0.45)
    save_as(path := tmp_path / "catalogue.xlsx")
    dialog.to_excel.click()
    settle(window)
    dialog.remove.click()
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    dialog.from_excel.click()
    settle(window)
    dialog.save()
    seal = window.session.snapshot.get(CATALOGUE).treatments[0]
    assert (seal.name, seal.unit_cost, seal.price_unit) == ("Crack seal", 0.45, "m2")

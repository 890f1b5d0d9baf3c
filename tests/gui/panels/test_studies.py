import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from pavedesk.forecasting.learners.rutting_formula import parse_layers
from pavedesk.gui.jobs import Job
from pavedesk.workspace.state.slots import NETWORK, model_slot
from tests.studies.tracks import CHECK, rutting_network, straight_roads, track


@pytest.fixture
def studies(open_window, panel_of, workspace):
    def opened(network):
        workspace.apply(workspace.snapshot.put(NETWORK, network).change("Import"))
        window = open_window(workspace)
        return window, panel_of(window, "studies")

    return opened


def test_a_table_is_chosen_compared_and_exported(studies, settle, save_as, tmp_path, monkeypatch):
    track().to_csv(tmp_path / "track.csv", index=False)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "track.csv"), ""))
    monkeypatch.setattr(Job, "in_subprocess", lambda _, work: work())
    window, panel = studies(straight_roads())
    tab, choices = panel.table, panel.table.choices
    choices.file_buttons[0].click()
    settle(window)
    for box, header in ((choices.target, "rut"), (choices.group, "structure"), (choices.order, "load")):
        box.setCurrentText(header)
    for line in range(1, 5):
        choices.models.item(line).setCheckState(Qt.CheckState.Unchecked)
    choices.switches.editors["screen"].setChecked(False)
    choices.compare_button.click()
    settle(window)
    assert tab.verdict.text().startswith("Going forward")
    assert "Support vector regression" in tab.agreement.plot.title
    save_as(tmp_path / "scores.csv")
    tab.export_button.click()
    settle(window)
    assert pd.read_csv(tmp_path / "scores.csv").query("model == 'last-value'")["mae"].tolist() == [1.5]
    assert not window.errors


def test_the_history_study_is_kept_overlaid_and_goes_out_of_date(studies, settle):
    window, panel = studies(straight_roads())
    panel.tabs.setCurrentWidget(panel.history)
    tab = panel.history.page
    tab.repeats.setValue(1)
    tab.years.setValue(2)
    tab.run_button.click()
    settle(window)
    assert "you need 2 years of surveys" in tab.headline.text()
    window.session.select([7])
    tab.pages.setCurrentIndex(1)
    settle(window)
    assert "S7, forecast" in tab.overlay.plot.title
    tab.pages.setCurrentIndex(0)
    window.session.edit("Import", lambda snapshot: snapshot.put(NETWORK, straight_roads(61)))
    settle(window)
    assert tab.stale.isVisible()
    assert not tab.export_button.isEnabled()
    assert not window.errors


def test_the_formula_is_edited_fitted_and_put_to_use(studies, settle):
    window, panel = studies(rutting_network())
    panel.tabs.setCurrentWidget(panel.formula)
    tab = panel.formula.page
    tab.set_layers(parse_layers(CHECK))
    tab.temperature.setValue(20.1)
    assert tab.result.text() == "180 mm of asphalt ruts by 7.10 mm"
    tab.grid.cellWidget(6, 0).setValue(60)
    assert "160 mm" in tab.result.text()
    tab.fit_button.click()
    settle(window)
    assert tab.factor.value() == pytest.approx(0.5, abs=0.002)
    tab.use_button.click()
    settle(window)
    options = window.session.snapshot.get(model_slot("rut")).recipe.options
    assert parse_layers(options["layers"]) == tab.layers()
    assert options["factor"] == 0
    assert not window.errors

import numpy as np
import pandas as pd
import pytest

from pavedesk.cli.main import main
from pavedesk.gui.import_dialog import import_files
from pavedesk.gui.import_dialog.dialog import ImportDialog
from pavedesk.workspace.state.project import Workspace
from tests.instruments import erd_text, f25_text, imported, synthetic_profile


@pytest.fixture
def project(tmp_path):
    x, left, right = synthetic_profile(400)
    project = imported(tmp_path, "a.erd", erd_text(left / 2, right / 4 + 25 * (np.abs(x - 140) < 0.5)), route="R")
    (tmp_path / "a.f25").write_text(f25_text())
    project.import_files(tmp_path / "a.f25", unmatched="new")
    return project


def test_the_selected_roads_survey_is_shown_and_exported(project, open_window, panel_of, settle, save_as, tmp_path):
    window = open_window(Workspace.open(project.path))
    panel = panel_of(window, "measurements")
    assert panel.headline.text() == "3 stations at 50 kN, not corrected for temperature. 1 structurally weak section."
    panel.tests.view.selectRow(1)
    assert "0.150 km" in panel.bowl_chart.plot.title

    window.session.select(window.session.network.positions(["R 0.000-0.100"]))
    settle(window)
    assert "1 rough spot, where IRI over 7.62 m is above 5 m/km" in panel.headline.text()
    panel.spots.view.selectRow(0)
    assert window.session.network.sections["section_id"][window.session.section] == "R 0.100-0.200"
    assert panel.iri_chart.plot.viewRange()[0] == pytest.approx([0.085, 0.195], abs=0.01)

    panel.threshold.setValue(8)
    settle(window)
    save_as(tmp_path / "window.csv")
    panel.export_button.click()
    settle(window)
    words = ["rough-spots", "--threshold", "8", "--output", str(tmp_path / "command.csv")]
    assert not main(["measurements", str(project.path), *words])
    assert (tmp_path / "window.csv").read_text() == (tmp_path / "command.csv").read_text()
    assert pd.read_csv(tmp_path / "window.csv")["wheel_path"].tolist() == ["right"] and not window.errors


def test_the_import_dialog_offers_a_deflectometers_settings(open_window, workspace, panel_of, settle, tmp_path):
    window = open_window(workspace)
    (tmp_path / "a.f25").write_text(f25_text())
    import_files(window.session, window, [tmp_path / "a.f25"], lambda: None)
    settle(window)
    dialog = window.findChild(ImportDialog)
    load = dialog.page.settings["load"]
    assert dialog.page.settings["decimal"].isHidden() and not load.isHidden()
    load.setText("40 kN")
    load.editingFinished.emit()
    settle(window)
    dialog.secondary.click()
    settle(window)
    assert window.session.network.readings["value"].tolist() == pytest.approx([160, 240, 480], abs=0.01)

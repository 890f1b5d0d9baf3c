import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox, QPushButton

from pavedesk.gui.import_dialog import import_files
from pavedesk.gui.import_dialog.column_list import ROLE, UNIT
from pavedesk.gui.import_dialog.dialog import ImportDialog
from pavedesk.gui.import_dialog.indicator_form import IndicatorForm


@pytest.fixture
def window(open_window, workspace):
    window = open_window(workspace)
    window.forecasts = []
    yield window
    assert not window.errors


@pytest.fixture
def drop(window, settle, tmp_path):
    def dropped(**texts):
        for name, text in texts.items():
            (tmp_path / f"{name}.csv").write_text(text, "utf-8")
        import_files(
            window.session, window, [tmp_path / f"{name}.csv" for name in texts], lambda: window.forecasts.append(1)
        )
        settle(window)
        return next(dialog for dialog in window.findChildren(ImportDialog) if dialog.isVisible())

    return dropped


@pytest.fixture
def press(window, settle):
    def pressed(parent, text):
        next(one for one in parent.findChildren(QPushButton) if one.text() == text and one.isVisible()).click()
        settle(window)

    return pressed


@pytest.fixture
def choose(window, settle):
    def chosen(dialog, header, place, text):
        box = dialog.page.columns.cellWidget(dialog.page.columns.headers.index(header), place)
        box.activated.emit(box.findText(text))
        settle(window)

    return chosen


def values(window):
    return window.session.network.readings["value"].round(3).tolist()


def test_clear_files_take_one_click(window, drop, press):
    dialog = drop(roads="Section,Road class\nA,Local\n", survey="Section,Year,Rut (mm)\nA,2020,4\nA,2021,-1\n")
    dialog.tables.setCurrentRow(1)
    assert dialog.page.rejected.model.table["text"].tolist() == ["-1"]
    press(dialog, "Import and forecast")
    assert (values(window), window.forecasts) == ([4], [1])


def test_proposals_wait_for_confirmation_and_a_profile_keeps_them(window, drop, press):
    text = "Route,From,To,IRI\nA,0,0.1,{}\n".format
    dialog = drop(survey_2020=text(63.36), survey_2021=text(126.72))
    assert not dialog.primary.isEnabled()
    assert [question.proposal for question, _ in dialog.page.questions.editors] == ["in/mi", "mi", "2020"]
    press(dialog, "Confirm")
    assert [question.proposal for question, _ in dialog.page.questions.editors] == ["2021"]
    press(dialog, "Confirm")
    dialog.profile_name.setText("Acme")
    press(dialog, "Import only")
    assert (values(window), window.forecasts) == ([1, 2], [])
    assert window.session.units == "us"

    press(drop(survey_2022="Route,From,To,Year,IRI\nA,0,0.1,2022,190.08\n"), "Import only")
    assert values(window) == [1, 2, 3]
    assert drop(other="Road,Start,End,Year,IRI\nA,0,0.1,2023,95\n").previews[0].profile == ""


def test_correcting_a_role_a_unit_and_the_order_of_dates(window, drop, press, choose):
    dialog = drop(survey="Plot,Date,Depth\nA,03/04/2020,0.5\n")
    choose(dialog, "Plot", ROLE, "Section id")
    choose(dialog, "Depth", ROLE, "Rut depth")
    choose(dialog, "Depth", UNIT, "in")
    press(dialog, "Confirm")
    assert not dialog.primary.isEnabled()
    dialog.page.questions.editors[0][1].setCurrentText("Day, month, year")
    press(dialog, "Confirm")
    press(dialog, "Import only")
    assert (values(window), window.session.network.readings["date"][0].month) == ([12.7], 4)


def test_long_intervals_are_proposed_as_the_sections(window, drop, press):
    header = "Route,From (km),To (km),Year,PCI\n"
    press(drop(old=header + "A,0,9,2020,80\n", new=header + "A,0,4,2021,78\nA,4,9,2021,70\n"), "Import only")
    assert window.session.network.sections["to_m"].tolist() == [4000, 9000]
    assert values(window) == [80, 78, 80, 70]


def test_section_length(window, drop, press):
    dialog = drop(survey="Route,From (m),To (m),Year,PCI\nA,0,100,2020,70\n")
    dialog.sectioning.length.setCurrentText("20 m")
    press(dialog, "Import only")
    assert len(window.session.network.sections) == 5


@pytest.mark.parametrize(("answer", "kept"), [("Replace", [6]), ("Keep both", [5]), ("Cancel", [4])])
def test_a_corrected_delivery_is_asked_about(window, drop, press, answer, kept):
    press(drop(first="Section,Year,Rut (mm)\nA,2020,4\n"), "Import only")
    press(dialog := drop(second="Section,Year,Rut (mm)\nA,2020,6\n"), "Import only")
    press(dialog.findChild(QMessageBox), answer)
    assert values(window) == kept


def test_a_new_indicator_arrives_with_its_import(window, drop, press, choose):
    dialog = drop(survey="Section,Year,Grip (SFC)\nA,2020,45\n")

    def fill_in():
        form = dialog.findChild(IndicatorForm)
        form.worse.setCurrentIndex(1)
        form.accept()

    QTimer.singleShot(0, fill_in)
    choose(dialog, "Grip (SFC)", ROLE, "A new indicator…")
    assert not window.session.workspace.path.exists()
    press(dialog, "Import only")
    grip = window.session.network.indicator("grip")
    assert (values(window), grip.unit, grip.higher_is_worse) == ([45], "SFC", False)


def test_an_unreadable_file_is_named_and_cancel_changes_nothing(window, drop, press):
    dialog = drop(blank="", survey="Section,Year,PCI\nA,2020,70\n")
    assert "blank.csv" in dialog.banner.text.text()
    assert dialog.primary.isEnabled()
    press(dialog, "Cancel")
    assert not window.session.workspace.path.exists()

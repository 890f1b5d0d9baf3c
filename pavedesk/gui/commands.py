"""The menus' entries that open a dialog of their own. No module of theirs is imported until the window is up."""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from pavedesk.gui.session import Session


class Command(NamedTuple):
    text: str
    module: str  # within `gui`
    name: str  # of its function, which takes the session and a parent
    keys: str = ""
    needs_data: bool = True
    of_a_section: bool = False  # it acts on the selected section, so the road's page offers it too

    @property
    def function(self) -> Callable[[Session, QWidget], object]:
        found: Callable[[Session, QWidget], object] = getattr(import_module(f"pavedesk.gui.{self.module}"), self.name)
        return found


INSPECT = Command("&Inspect a section…", "inspection.dialog", "open_inspection", "Ctrl+Shift+I", of_a_section=True)
ENTER_READING = Command("Enter or correct a &reading…", "field.reading_dialog", "enter_reading", of_a_section=True)
ADD_STREETS = Command("Add &streets…", "field.streets_dialog", "add_streets", needs_data=False)

# Each menu's entries, in groups.
EXPORTS = (
    (
        Command("&Condition report…", "panels.data.condition_dialog", "show_condition"),
        Command("Sections for a &GIS…", "panels.data.exports", "export_for_gis"),
        Command("&HPMS file…", "panels.data.exports", "export_for_hpms"),
        Command("&Field workbook…", "panels.next_survey", "export_for_the_field"),
    ),
)
PRINTS = (
    (
        Command("&Print this list…", "printing", "print_list", "Ctrl+P"),
        Command("Save this &list as PDF…", "printing", "save_list"),
        Command("Print the council pac&k…", "printing", "print_pack"),
        Command("Print this road's cre&w sheet…", "printing", "print_crew_sheet"),
    ),
)
RECORDS = (
    (
        INSPECT,
        ENTER_READING,
        Command("&Notes and photos…", "field.notes_dialog", "show_notes", of_a_section=True),
    ),
    (
        Command("Record finished &works…", "field.works_dialogs", "record_finished_works", of_a_section=True),
        Command("Record a finished &project…", "field.works_dialogs", "record_finished_project"),
        Command("Real pri&ces…", "field.works_dialogs", "show_real_prices"),
    ),
    (
        ADD_STREETS,
        Command("&Edit section…", "field.section_dialogs", "edit_section", of_a_section=True),
        Command("Sp&lit section…", "field.section_dialogs", "split_section", of_a_section=True),
        Command("Re&tire section…", "field.section_dialogs", "retire_section", of_a_section=True),
        Command("&Attach centre lines…", "panels.data.lines_dialog", "attach_centre_lines"),
    ),
)

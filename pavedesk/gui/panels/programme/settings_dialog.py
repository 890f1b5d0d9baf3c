"""Prices, project length, and what to assume where the data is silent."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from pavedesk.domain.units import distance_unit, shown_unit
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.form import Form, Number, UseCase
from pavedesk.gui.widgets.layout import column
from pavedesk.workspace.programme.inputs import SETTINGS, set_settings


class SettingsDialog(Form):
    is_quick = True

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(session, parent, "Programme settings", "Change programme settings")
        (far, per_metre), (near, factor) = distance_unit(session.units), shown_unit("m", session.units)
        fields = {
            "inflation": ("Inflation of unit costs", Number(-20, 100, "% a year", 1, 100)),
            "discount": ("Real discount rate", Number(0, 50, "% a year", 1, 100)),
            "project_length_m": ("Least length of a project", Number(0, 50, far, 2, per_metre)),
            "most_works": ("Most treatments on one road", Number(1, 5)),
            "traffic_power": ("Weight of traffic (0 none, 1 in proportion)", Number(0, 1, decimals=2)),
            "lanes": ("Lanes, where the data gives no lanes or width", Number(0.5, 20, decimals=1)),
            "lane_width_m": ("Width of a lane", Number(1, 30, near, 2, factor)),
            "section_length_m": ("Length of a section, where none has one", Number(0.01, 100, far, 2, per_metre)),
        }
        settings, form = session.snapshot.get(SETTINGS), QFormLayout()
        self.numbers = {name: number for name, (_, number) in fields.items()}
        for name, (text, number) in fields.items():
            number.put(getattr(settings, name))
            number.setSingleStep(0.1 if number.decimals() == 2 else 1)
            form.addRow(text, number)
        self.skip_old = QCheckBox("Leave out sections whose last survey is old")
        self.skip_old.setChecked(settings.skip_old_surveys)
        self.setLayout(column(form, self.skip_old, self.problem, self.buttons, margin=12))

    def use_case(self) -> UseCase:
        values: dict[str, Any] = {name: number.get() for name, number in self.numbers.items()}
        values |= {"most_works": round(values["most_works"]), "skip_old_surveys": self.skip_old.isChecked()}
        return lambda draft, _: set_settings(draft, replace(draft.get(SETTINGS), **values))

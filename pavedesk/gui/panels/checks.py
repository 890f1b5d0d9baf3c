"""What is doubtful in the data, the rows behind each finding, and the strip chart."""

from dataclasses import dataclass

import pandas as pd
from PySide6.QtWidgets import QCheckBox, QComboBox, QPushButton

from pavedesk.domain.network import Network
from pavedesk.domain.wording import counted
from pavedesk.gui.field.section_dialogs import retire_section
from pavedesk.gui.panel import Loader, Panel
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.controls import fill
from pavedesk.gui.widgets.dialogs import export
from pavedesk.gui.widgets.editing import ask_note, change_as_shown
from pavedesk.gui.widgets.layout import column, row, split
from pavedesk.gui.widgets.road_chart import RoadChart
from pavedesk.gui.widgets.table import Table
from pavedesk.gui.widgets.text import caption, label
from pavedesk.referencing.place import Place
from pavedesk.reports.tables import TABLE_FORMATS
from pavedesk.reports.workbook import Sheet
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.data import edits
from pavedesk.workspace.data.adjustments import ADJUSTMENTS
from pavedesk.workspace.data.checks import Checked, findings_sheet, headline, rows_of, run_checks
from pavedesk.workspace.data.network import EDITS
from pavedesk.workspace.data.tables import export_sheet
from pavedesk.workspace.state.slots import NETWORK
from pavedesk.workspace.state.snapshot import Snapshot

_REMEDIES = {
    "Retired section": "Keep in use",
    "Re-aligned": "Leave as delivered",
    "Zero for not surveyed": "Count zeros",
    "Carried over": "Count carried-over readings",
    "Spike": "Leave out reading…",
    "Flagged rows": "Leave out flagged rows",
    "Chainage shift": "Shift the survey",
    "Unclassed works": "Class work types…",
}


@dataclass(frozen=True, eq=False)
class ChecksView:
    network: Network
    version: str
    checked: Checked
    sheet: Sheet


def _load(snapshot: Snapshot, progress: Progress) -> ChecksView:
    checked = run_checks(snapshot, progress)
    return ChecksView(snapshot.get(NETWORK), snapshot.version(NETWORK), checked, findings_sheet(snapshot, checked))


class ChecksPanel(Panel[ChecksView]):
    loads_filtered = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.headline, self.finding = label(bold=True, scale=1.15), label(wrap=True)
        self.check = QComboBox()
        self.check.setAccessibleName("Which check")
        self.table = Table(session, empty="The checks found nothing doubtful.")
        self.rows, self.chart = Table(searchable=False), RoadChart(session)
        self.remedy_button, self.export_button = QPushButton(), QPushButton("E&xport…")
        self.retire_button, self.realign_box = QPushButton("Re&tire section…"), QCheckBox("Re-align &surveys")
        self.realign_box.setToolTip("Move a survey whose chainage has clearly drifted onto the road's earlier ones")
        self.table.tools.insertWidget(0, self.check)
        self.table.tools.addLayout(row(self.remedy_button, self.export_button))
        self.rows.tools.insertWidget(0, self.finding, 100)
        parts = split((self.table, 4), (split((self.chart, 3), (self.rows, 2)), 6), vertical=True)
        top = row(self.headline, None, self.realign_box, self.retire_button)
        self.body.setLayout(column(top, parts, grow=parts, margin=8))

        self.check.activated.connect(self._narrow)
        self.table.chosen.connect(self._follow_selection)
        self.remedy_button.clicked.connect(self._remedy)
        self.retire_button.clicked.connect(lambda: retire_section(session, self))
        self.realign_box.clicked.connect(self._set_realigning)
        self.export_button.clicked.connect(self._export)

    def loader(self) -> Loader[ChecksView]:
        return _load

    def display(self, view: ChecksView) -> None:
        self.headline.setText(headline(view.checked) + " in the whole network" * bool(self.session.filter))
        counts = {name: f"{name} ({count:,})" for name, count in view.checked.counts.items() if count}
        fill(self.check, {"": "All checks", **counts})
        self.realign_box.setChecked(self.session.snapshot.get(EDITS).realigns)
        self.realign_box.setVisible(bool(view.network.sections["from_m"].notna().any()))
        self._list(view)
        self.chart.set_network(view.network)

    def show_selection(self, view: ChecksView) -> None:
        focused = self.table.focused()
        if focused is None and self.session.section is None:
            focused = self.table.first()
        finding = None if focused is None or focused.empty else focused.iloc[0]
        self.rows.setVisible(finding is not None)
        remedy = _REMEDIES.get(finding["check"], "") if finding is not None and len(self.table.selected()) else ""
        if finding is not None and finding["flag"] in self.session.snapshot.get(ADJUSTMENTS).flagged:
            remedy = "Count flagged rows again"
        self.retire_button.setEnabled(self.session.section is not None)
        self.remedy_button.setText(caption(remedy))
        self.remedy_button.setVisible(bool(remedy))
        if finding is None:
            self.chart.point_at(self.session.section)
            return
        self.finding.setText(finding["text"])
        self.chart.point_at(int(finding["section"]), finding, finding["indicator"])
        self.follow_up(
            lambda snapshot, _: rows_of(snapshot, view.checked, int(finding["finding"])),
            lambda sheet: self.rows.set_table(sheet.table, sheet.columns),
        )

    def _list(self, view: ChecksView) -> None:
        table, check = view.checked.findings, self.check.currentData()
        columns = [each for each in view.sheet.columns if each.key not in ("file", "rows")]  # they have their own table
        self.table.set_table(table[table["check"] == check] if check else table, columns)

    def _narrow(self) -> None:
        if self.view:
            self._list(self.view)
            self.show_selection(self.view)

    def _remedy(self) -> None:
        focused, view = self.table.focused(), self.view
        if focused is None or view is None:
            return
        check, chosen = focused["check"].iat[0], self.table.selected()
        chosen = chosen[chosen["check"] == check]
        if check == "Spike":
            self._exclude(view, chosen)
        elif check == "Carried over":
            self.session.run(_REMEDIES[check], edits.count_copies)
        elif check == "Zero for not surveyed":
            self.session.run(_REMEDIES[check], edits.count_zeros)
        elif check == "Retired section":
            ids = list(chosen["section_id"])
            self.session.run("Keep sections in use", lambda draft, progress: edits.keep_sections(draft, ids, progress))
        elif check == "Re-aligned":
            self.session.run(
                _REMEDIES[check], lambda draft, progress: edits.leave_as_delivered(draft, chosen, progress)
            )
        elif check == "Flagged rows":
            left_out = focused["flag"].iat[0] in self.session.snapshot.get(ADJUSTMENTS).flagged
            change, flags = edits.count_flagged if left_out else edits.drop_flagged, list(chosen["flag"])
            self.session.run("Change flagged rows", lambda draft, progress: change(draft, flags, progress))
        elif check == "Chainage shift":
            shift = focused.iloc[0]
            move = (
                Place((), shift["route"], shift["direction"], shift["lane"]),
                int(shift["year"]),
                float(shift["shift_m"]),
            )
            change_as_shown(
                self.session,
                view.version,
                "Shift a survey",
                lambda draft, progress: edits.shift_survey(draft, *move, progress),
            )
        else:
            self.session.panel_wanted.emit("works")

    def _set_realigning(self, wanted: bool) -> None:
        self.session.run("Switch re-alignment", lambda draft, progress: edits.set_realigning(draft, wanted, progress))

    def _exclude(self, view: ChecksView, spikes: pd.DataFrame) -> None:
        question = f"Leave {counted(len(spikes), 'reading')} out of every chart and forecast?"
        if (note := ask_note(self, "Leave out readings", question)) is not None:
            change_as_shown(
                self.session,
                view.version,
                "Leave out readings",
                lambda draft, progress: edits.exclude_readings(draft, spikes, note, progress),
            )

    def _export(self) -> None:
        if view := self.view:
            export(
                self.session,
                self,
                "checks",
                TABLE_FORMATS,
                lambda snapshot, path, progress: export_sheet(snapshot, view.sheet, path, progress),
            )

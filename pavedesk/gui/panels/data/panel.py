"""What the project holds: its files, sections, readings and rejected rows."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtWidgets import QComboBox, QMenu, QPushButton, QTabWidget

from pavedesk.domain.network import Network
from pavedesk.domain.units import distance_unit
from pavedesk.domain.wording import counted
from pavedesk.gui.import_dialog.account_view import AccountView, scrolled
from pavedesk.gui.panel import Loader, Panel
from pavedesk.gui.panels.data.condition_dialog import show_condition
from pavedesk.gui.panels.data.exports import export_for_gis, export_for_hpms
from pavedesk.gui.panels.data.lines_dialog import attach_centre_lines
from pavedesk.gui.panels.data.sectioning_dialog import SectioningDialog
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.controls import fill
from pavedesk.gui.widgets.dialogs import confirm, export
from pavedesk.gui.widgets.editing import ask_note, change_as_shown
from pavedesk.gui.widgets.layout import boxed, column, row, split
from pavedesk.gui.widgets.road_chart import RoadChart
from pavedesk.gui.widgets.table import Table
from pavedesk.gui.widgets.text import Banner, label
from pavedesk.reports.tables import TABLE_FORMATS
from pavedesk.reports.workbook import Sheet
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.data import tables
from pavedesk.workspace.data.edits import exclude_readings
from pavedesk.workspace.data.network import remove_imports, summary
from pavedesk.workspace.data.sectioning import in_words
from pavedesk.workspace.importing.account import Account, accounts_of
from pavedesk.workspace.importing.account_figures import centre_line_m
from pavedesk.workspace.importing.cautions import cautions
from pavedesk.workspace.state.slots import NETWORK, PREFERENCES
from pavedesk.workspace.state.snapshot import Snapshot

_EXPORTS = {
    "surveys": "readings",
    "sections": "sections",
    "treatments": "works",
    "yearly": "traffic and climate",
    "rejected": "rejected rows",
    "retired": "retired sections",
    "distresses": "distresses",
}


@dataclass(frozen=True, eq=False)
class DataView:
    network: Network
    version: str
    headline: str
    details: str
    sheets: dict[str, Sheet]
    accounts: list[Account]


def _load(snapshot: Snapshot, progress: Progress) -> DataView:
    network, counts = snapshot.get(NETWORK), summary(snapshot)
    version = snapshot.version(NETWORK)
    makers = {
        "files": tables.files_sheet,
        "years": tables.years_sheet,
        "sections": tables.sections_sheet,
        "yearly": tables.yearly_sheet,
        "rejected": tables.rejected_sheet,
    }
    sheets = {}
    for done, (name, make) in enumerate(makers.items()):
        progress.report(done / len(makers))
        sheets[name] = make(snapshot)
    sheets["sections"] = replace(sheets["sections"], table=network.sections.assign(section=network.sections.index))
    if not counts["sections"]:
        return DataView(
            network, version, "No sections yet", "Drop a survey file on this window, or press Import files.", sheets, []
        )
    unit, factor = distance_unit(snapshot.get(PREFERENCES).units)
    length, years = centre_line_m(network.sections) * factor, sheets["years"].table["year"]
    parts = [
        counted(counts["sections"], "section"),
        *[f"{length:,.1f} {unit} of centre line"] * bool(length),
    ]
    if len(years):
        parts.append(f"surveyed {' to '.join(map(str, dict.fromkeys([years.min(), years.max()])))}")
    works = "Works, counted by section: {recorded_works:,} recorded, {inferred_works:,} inferred from the surveys."
    works = works.format_map(counts) if counts["recorded_works"] + counts["inferred_works"] else "No works on record."
    details = f"{counted(counts['readings'], 'reading')}. {works} Sections come from {in_words(snapshot)}."
    return DataView(network, version, ", ".join(parts), details, sheets, accounts_of(snapshot))


class DataPanel(Panel[DataView]):
    loads_filtered = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown = ""
        self.headline, self.details = label(bold=True, scale=1.15), label(wrap=True)
        self.sectioning_button = QPushButton("Change &sections…")
        self.export_button, self.remove_button = QPushButton("E&xport"), QPushButton("&Remove import")
        self.condition_button = QPushButton("&Condition report…")
        self.lines_button = QPushButton("&Attach centre lines…")
        self.exclude_button = QPushButton("&Leave out reading…")
        self.tables = {name: Table(searchable=False) for name in ("files", "years")}
        self.tables |= {
            "sections": Table(session),
            "yearly": Table(),
            "rejected": Table(empty="Every row and cell of your files was read."),
        }
        self.readings, self.chart = Table(searchable=False, empty="This section has no readings."), RoadChart(session)

        for table, title in (
            (self.tables["files"], "Imported files"),
            (self.tables["years"], "Surveys by year, with means by area"),
        ):
            table.tools.insertWidget(0, label(title, bold=True))
        self.strip, self.caution = RoadChart(session), Banner("See checks")
        self.tables["files"].tools.addWidget(self.remove_button)
        self.tables["years"].tools.addStrut(self.strip.indicator.sizeHint().height())
        self.readings.tools.insertWidget(0, label("Readings", bold=True))
        self.readings.tools.addWidget(self.exclude_button)
        self._accounts: list[Account] = []
        self.account, self.account_choice = AccountView(), QComboBox()
        account = column(row("Account of", self.account_choice, None), self.account, None)
        self.tabs = QTabWidget()
        surveys = split((self.tables["years"], 1), (self.strip, 1))
        below = split((self.chart, 2), (self.readings, 1))
        for title, page in (
            ("Overview", split((self.tables["files"], 2), (surveys, 3), vertical=True)),
            ("Sections", split((self.tables["sections"], 4), (below, 5), vertical=True)),
            ("Traffic, climate and other yearly values", self.tables["yearly"]),
            ("Rejected", self.tables["rejected"]),
            ("Import accounts", scrolled(boxed(account))),
        ):
            self.tabs.addTab(boxed(column(page, margin=6)), title)
        top = row(
            self.headline, None, self.lines_button, self.sectioning_button, self.condition_button, self.export_button
        )
        self.body.setLayout(column(top, self.details, self.caution, self.tabs, grow=self.tabs, margin=8))

        menu = QMenu(self)
        for name, what in _EXPORTS.items():
            menu.addAction(f"{what.capitalize()}…", partial(self.export, name))
        menu.addSeparator()
        menu.addAction("Sections for a GIS…", partial(export_for_gis, session, self))
        menu.addAction("HPMS file…", partial(export_for_hpms, session, self))
        self.export_button.setMenu(menu)
        self.condition_button.clicked.connect(lambda: show_condition(session, self))
        self.lines_button.clicked.connect(lambda: attach_centre_lines(session, self))
        self.sectioning_button.clicked.connect(lambda: SectioningDialog(session, self).open())
        self.caution.pressed.connect(lambda: session.panel_wanted.emit("checks"))
        self.account_choice.activated.connect(self._show_account)
        self.remove_button.clicked.connect(self._remove)
        self.exclude_button.clicked.connect(self._exclude)
        self.tabs.currentChanged.connect(self._follow_selection)
        for table in (self.tables["files"], self.readings):
            table.chosen.connect(self._enable)

    def loader(self) -> Loader[DataView]:
        return _load

    def display(self, view: DataView) -> None:
        self._shown = view.version
        self.headline.setText(view.headline)
        self.show_filter(view)
        for name, sheet in view.sheets.items():
            self.tables[name].set_table(sheet.table, sheet.columns)
        self.tabs.setTabText(3, f"Rejected ({len(view.sheets['rejected'].table):,})")
        self.tabs.setTabVisible(2, len(view.sheets["yearly"].table) > 0)
        self.tabs.setTabVisible(4, bool(view.accounts))
        if view.accounts != self._accounts:
            self._accounts = view.accounts
            fill(self.account_choice, {str(at): f"{at + 1}. {each.label}" for at, each in enumerate(view.accounts)})
            self.account_choice.setCurrentIndex(len(view.accounts) - 1)
        self._show_account()
        has_chainage = bool(view.network.sections["from_m"].notna().any())
        self.sectioning_button.setEnabled(has_chainage)
        self.sectioning_button.setToolTip("" if has_chainage else "Only routes with chainage can be cut again.")
        self.lines_button.setEnabled(len(view.network.sections) > 0)
        self.condition_button.setEnabled(bool(view.network.measured))
        # With neither a route nor a history to draw, it would be one dot of an arbitrary section.
        has_history = len(view.network.readings) > len(view.network.sections) * len(view.network.measured)
        self.strip.setVisible(bool(view.network.measured) and (has_chainage or has_history))
        self.caution.say("")
        self.follow_up(lambda snapshot, _: cautions(snapshot), lambda lines: self.caution.say(" ".join(lines)))
        self._enable()

    def show_filter(self, view: DataView) -> None:
        whole = " These totals and the yearly tables are of the whole network."
        self.details.setText(view.details + whole * bool(self.session.filter))

    def show_selection(self, view: DataView) -> None:
        if self.tabs.currentIndex() == 0 and not self.strip.isHidden():
            self.strip.set_network(view.network)
            unchosen = None if self.strip.road.count() else int(view.network.readings["section"].iat[0])
            self.strip.point_at(unchosen if self.session.section is None else self.session.section)
        if self.tabs.currentIndex() != 1:
            return
        section = self.session.section or 0
        sheet = tables.section_readings(view.network, section, self.session.units)
        self.readings.set_table(sheet.table, sheet.columns)
        self.chart.set_network(view.network)
        self.chart.point_at(section if len(view.network.sections) else None)
        self._enable()

    def export(self, name: str) -> None:
        export(self.session, self, _EXPORTS[name], TABLE_FORMATS, partial(tables.export_table, name=name))

    def _show_account(self) -> None:
        chosen = self._accounts[self.account_choice.currentIndex()] if self._accounts else None
        self.account.display(chosen, self.session.units)

    def _enable(self) -> None:
        self.remove_button.setEnabled(len(self.tables["files"].selected()) > 0)
        self.exclude_button.setEnabled(len(self.readings.selected()) > 0)

    def _remove(self) -> None:
        chosen, shown = self.tables["files"].selected(), self._shown
        positions, names = [number - 1 for number in chosen["number"]], ", ".join(chosen["file"])
        if confirm(self, f"Take {names} out of the project? The file itself stays where it is.", "Remove"):
            change_as_shown(
                self.session,
                shown,
                "Remove an import",
                lambda draft, progress: remove_imports(draft, positions, progress),
            )

    def _exclude(self) -> None:
        readings, shown = self.readings.selected(), self._shown
        question = f"Leave {len(readings):,} of this section's readings out of every chart and forecast?"
        if (note := ask_note(self, "Leave out readings", question)) is not None:
            change_as_shown(
                self.session,
                shown,
                "Leave out readings",
                lambda draft, progress: exclude_readings(draft, readings, note, progress),
            )

"""The maintenance programme: the budget goes in at the top, and the tabs show and defend what comes out."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit, QPushButton, QSpinBox, QTabWidget

from pavedesk.domain.network import Network
from pavedesk.domain.settings import settings_of
from pavedesk.gui.panel import Loader, Panel
from pavedesk.gui.panels.programme.approved import ApprovedTab
from pavedesk.gui.panels.programme.catalogue_dialog import CatalogueDialog
from pavedesk.gui.panels.programme.lists import ChoicesTab, ContractsTab, LeftOutTab, ProjectsTab
from pavedesk.gui.panels.programme.meeting import MeetingTab
from pavedesk.gui.panels.programme.offers import OffersTab
from pavedesk.gui.panels.programme.outcome import BudgetsTab, YearsTab
from pavedesk.gui.panels.programme.settings_dialog import SettingsDialog
from pavedesk.gui.panels.programme.view import ProgrammeView, load
from pavedesk.gui.printing import pack_button
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.controls import primary
from pavedesk.gui.widgets.dialogs import export
from pavedesk.gui.widgets.layout import boxed, column, row
from pavedesk.gui.widgets.lazy_tab import LazyTab
from pavedesk.gui.widgets.settings import editor_for, show_value, value_of
from pavedesk.gui.widgets.text import Banner, label, tooltip
from pavedesk.programme.inputs.amounts import amount_of
from pavedesk.programme.inputs.settings import CALENDAR_YEARS, ProgrammeSettings
from pavedesk.reports.programme.review import review
from pavedesk.reports.programme.summary import headline, optimality_text, outcome
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.programme.exports import FORMATS, export_programme
from pavedesk.workspace.programme.planning import make_plan
from pavedesk.workspace.programme.plans import STALE, programme_is_stale, study
from pavedesk.workspace.state.slots import CATALOGUE, SETTINGS, indicators_of
from pavedesk.workspace.state.snapshot import Snapshot

_FIRST_STEP = "Type the yearly budget and press Plan. Put your own unit costs into the catalogue before you rely on it."


class ProgrammePanel(Panel[ProgrammeView]):
    needs_forecast = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._filled_from: tuple[ProgrammeSettings, int] | None = None
        self._whole: ProgrammeView | None = None  # without the filter
        self._whole_of: Snapshot | None = None
        self.budget = QLineEdit(placeholderText="such as 2.5M")
        self.budget.setMinimumWidth(130)
        self.budget.setToolTip(
            tooltip("One amount for every year, or one for each, separated by semicolons: 2M; 2.5M; 3M")
        )
        self.currency = label()
        self.first_year = QSpinBox(minimum=CALENDAR_YEARS[0], maximum=CALENDAR_YEARS[-1])
        self.years, self.method = (editor_for(settings_of(ProgrammeSettings)[name]) for name in ("years", "method"))
        self.plan_button, self.export_button = primary("&Plan"), QPushButton("E&xport…")
        catalogue, settings = QPushButton("Cata&logue…"), QPushButton("Settin&gs…")
        self.pack_button = pack_button(session)
        self.stale = Banner("Plan again")
        self.headline, self.outcome = label(wrap=True, bold=True, scale=1.15), label(wrap=True)
        self.review = label(wrap=True)
        self.projects, self.left_out = ProjectsTab(session), LeftOutTab(session)
        self.by_year, self.budgets = LazyTab(YearsTab), LazyTab(lambda: BudgetsTab(session))
        self.choices, self.approved = ChoicesTab(session), LazyTab(lambda: ApprovedTab(session))
        self.offers, self.contracts = OffersTab(session), ContractsTab(session)
        self.meeting = LazyTab(lambda: MeetingTab(session, self._years_asked))
        self.tabs = QTabWidget()
        pages = {
            "Projects": self.projects,
            "Contracts": self.contracts,
            "Left out": self.left_out,
            "Year by year": self.by_year,
            "Other budgets": self.budgets,
            "Budget meeting": self.meeting,
            "Your choices": self.choices,
            "Planned works": self.offers,
            "Approved": self.approved,
        }
        asking = "Budget", self.budget, self.currency, "from", self.first_year, "for", self.years
        self.more = QPushButton("&Details")
        self.more.setCheckable(True)
        self.more.setToolTip(tooltip("Method, settings, contracts, your choices, approvals and the budget meeting"))
        self.details = boxed(column(row("Method", self.method, settings, None), self.review))
        tools = row(*asking, self.plan_button, None, catalogue, self.more, self.pack_button, self.export_button)
        self.body.setLayout(
            column(tools, self.stale, self.headline, self.outcome, self.details, self.tabs, grow=self.tabs, margin=8)
        )
        self.body.setFocusProxy(self.budget)
        # Last, so that they are styled once and not again for each parent.
        for title, tab in pages.items():
            self.tabs.addTab(tab, title)

        for signal in (self.plan_button.clicked, self.budget.returnPressed, self.stale.pressed):
            signal.connect(self._plan)
        for changed in (self.tabs.currentChanged, self.more.toggled):
            changed.connect(self._arrange)
        self._arrange()
        catalogue.clicked.connect(lambda: CatalogueDialog(session, self).open())
        settings.clicked.connect(lambda: SettingsDialog(session, self).open())
        self.export_button.clicked.connect(lambda: export(session, self, "programme", FORMATS, export_programme))

    def _arrange(self) -> None:
        """The list and its outcome, and with Details all else. A tab that is in use, or wants attention, stays."""
        current, detailed = self.tabs.currentWidget(), self.more.isChecked()
        kept = [current, *(tab for tab in (self.choices, self.offers) if len(tab.table.model.table))]
        for tab in (self.contracts, self.left_out, self.budgets, self.meeting, self.choices, self.approved):
            self.tabs.setTabVisible(self.tabs.indexOf(tab), detailed or tab in kept)
        self.tabs.setTabVisible(self.tabs.indexOf(self.offers), len(self.offers.table.model.table) > 0)
        self.details.setVisible(detailed)
        # The meeting's answers need the room.
        for text in (self.outcome, self.review):
            text.setVisible(current is not self.meeting)

    def loader(self) -> Loader[ProgrammeView]:
        if self._whole_of is not (project := self.session.workspace.snapshot):
            self._whole, self._whole_of = None, project
        return partial(load, self._whole)

    def display(self, view: ProgrammeView) -> None:
        self._whole = view.whole
        self._fill(view.snapshot.get(SETTINGS), self.session.network)
        self.currency.setText(f"{view.snapshot.get(CATALOGUE).currency} a year")
        programme = view.programme
        self.stale.say(STALE if view.stale else "")
        self.export_button.setEnabled(view.is_current)
        self.pack_button.setEnabled(view.is_current)
        self.headline.setText(headline(programme, self.session.units) if programme else "There is no programme yet.")
        lines, units = [_FIRST_STEP], self.session.units
        if programme:
            lines = [outcome(programme, indicators_of(view.snapshot), units), *view.cautions]
        self.review.setText(" ".join([*review(programme, units), optimality_text(programme)]) if programme else "")
        self.outcome.setText("\n".join(filter(None, (lines[0], " ".join(lines[1:])))))
        for tab in (self.projects, self.left_out, self.choices, self.offers, self.contracts):
            tab.display(view)
        for lazy in (self.by_year, self.budgets, self.approved, self.meeting):
            lazy.when_seen(lambda tab: tab.display(view))
        self._arrange()
        self.tabs.setTabText(self.tabs.indexOf(self.offers), f"Planned works ({len(view.offers.table):,})")
        for page in (self.left_out, self.by_year, self.budgets):
            self.tabs.setTabEnabled(self.tabs.indexOf(page), programme is not None)
        count = len(self.choices.table.model.table)
        self.tabs.setTabText(self.tabs.indexOf(self.choices), "Your choices" + f" ({count:,})" * (count > 0))

    def show_selection(self, view: ProgrammeView) -> None:
        self.projects.show_selection(view)

    def _fill(self, settings: ProgrammeSettings, network: Network) -> None:
        """Only when the project's own values have changed, so that nothing half typed is lost."""
        surveyed = network.latest_year
        first = settings.as_of(surveyed).span_for(network)[0]
        asked = ProgrammeSettings(settings.budgets, settings.years, first, settings.method), surveyed
        if asked != self._filled_from:
            self._filled_from = asked
            self.budget.setText("; ".join(f"{amount:,.0f}" for amount in settings.budgets))
            self.first_year.setValue(first)
            show_value(self.years, settings.years)
            show_value(self.method, settings.method)

    def _years_asked(self) -> dict[str, Any]:
        """The first year, the years and the method, as the bar shows them."""
        first = self.first_year.value()
        usual = replace(self.session.snapshot.get(SETTINGS), first_year=None).span_for(self.session.network)
        first_year = None if first == usual[0] else first
        return {"first_year": first_year, "years": int(value_of(self.years)), "method": value_of(self.method)}

    def _plan(self) -> None:
        typed, asked = self.budget.text(), self._years_asked()

        def planned(draft: Snapshot, progress: Progress) -> Snapshot:
            budgets = tuple(amount_of(text, draft.get(CATALOGUE).currency) for text in typed.split(";") if text.strip())
            return make_plan(draft, progress, budgets=budgets, **asked)[0]

        self.session.run("Plan", planned, self._study)

    def _study(self) -> None:
        """After the list, which is what the engineer is waiting for."""
        self.session.run(
            "Try other budgets", lambda draft, progress: draft if programme_is_stale(draft) else study(draft, progress)
        )

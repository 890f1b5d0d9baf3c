"""What the programme does for the network, and what other budgets and methods would do."""

from PySide6.QtWidgets import QPushButton, QWidget

from pavedesk.charts.programme import programme_charts
from pavedesk.gui.panels.programme.view import ProgrammeView
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.chart import Chart
from pavedesk.gui.widgets.layout import boxed, column, row, split
from pavedesk.gui.widgets.table import Table
from pavedesk.gui.widgets.text import label
from pavedesk.reports.programme.sheets import METHODS_NOTE, budget_sheet, method_sheet, year_sheet
from pavedesk.reports.programme.summary import holding_budget_text
from pavedesk.workspace.programme.meeting import wording_of
from pavedesk.workspace.programme.plans import study


class YearsTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.charts = {name: Chart(f"Programme {name}") for name in ("condition", "backlog", "spending")}
        self.table = Table(searchable=False)
        charts = split(*((chart, 1) for chart in self.charts.values()))
        self.setLayout(column(split((charts, 5), (self.table, 4), vertical=True), margin=6))

    def display(self, view: ProgrammeView) -> None:
        if view.programme:
            words = wording_of(view.snapshot, view.programme.catalogue)
            for name, drawing in programme_charts(view.programme, None, words.main(view.programme.by_year)).items():
                self.charts[name].draw(drawing)
            sheet = year_sheet(view.programme, words)
            self.table.set_table(sheet.table, sheet.columns)


class BudgetsTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.holding, self.button = label(wrap=True, bold=True), QPushButton("Try other budgets")
        self.chart = Chart("Outcome against budget")
        self.budgets, self.methods = Table(searchable=False), Table(searchable=False)
        tables = column(split((self.budgets, 5), (self.methods, 3), vertical=True), label(METHODS_NOTE, wrap=True))
        tables.setStretch(0, 1)
        self.results = split((self.chart, 1), (boxed(tables), 2))
        layout = column(self.holding, row(self.button, None), self.results, grow=self.results, margin=6)
        layout.addStretch()
        self.setLayout(layout)
        self.button.clicked.connect(lambda: session.run("Try other budgets", study))

    def display(self, view: ProgrammeView) -> None:
        self.results.setVisible(view.study is not None)
        self.button.setVisible(view.study is None and view.is_current)
        if not (view.programme and view.study):
            self.holding.setText(
                "Plan again to see other budgets." if view.stale else "Other budgets are not tried yet."
            )
            return
        words = wording_of(view.snapshot, view.programme.catalogue)
        self.holding.setText(holding_budget_text(view.programme, view.study, words))
        self.chart.draw(programme_charts(view.programme, view.study, words.main(view.study.budgets))["budgets"])
        for table, make in ((self.budgets, budget_sheet), (self.methods, method_sheet)):
            sheet = make(view.study, words)
            table.set_table(sheet.table, sheet.columns)

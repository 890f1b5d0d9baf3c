"""A page that asks one question on a worker, and shows its answer in words, a chart and a table."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QComboBox, QPushButton, QWidget

from pavedesk.charts.programme import draw_by_year
from pavedesk.gui.jobs import Job
from pavedesk.gui.remedies import refusal_text
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.chart import Chart
from pavedesk.gui.widgets.dialogs import export
from pavedesk.gui.widgets.layout import boxed, column, row, split
from pavedesk.gui.widgets.table import Table
from pavedesk.gui.widgets.text import label
from pavedesk.reports.programme.answers import Answer
from pavedesk.reports.tables import LIST_FORMATS
from pavedesk.workspace.programme.meeting import write_answer


class QuestionPage(QWidget):
    def __init__(
        self,
        session: Session,
        name: str,
        question: Callable[..., Any],
        asked: Callable[[], dict[str, Any]],
        *controls: QWidget | str,
    ) -> None:
        """`question(snapshot, progress, **asked())` runs when the button is pressed."""
        super().__init__()
        self.session, self._name, self._question, self._asked = session, name, question, asked
        self.answer: Answer | None = None
        self._job: Job | None = None
        self.button, self.export_button = QPushButton("Work it out"), QPushButton("Export this…")
        self.text, self.notes = label(wrap=True, bold=True), label(wrap=True)
        self.figure, self.chart, self.table = QComboBox(), Chart(name), Table(searchable=False)
        self.figure.setAccessibleName("Figure in the chart")
        self.charted = boxed(column(self.figure, self.chart, grow=self.chart))
        self.results = split((self.charted, 1), (self.table, 2))
        tools = row(*controls, self.button, None, self.export_button)
        self.rows = column(tools, self.text, self.notes, self.results, grow=self.results, margin=6)
        self.rows.addStretch()
        self.setLayout(self.rows)
        self.button.clicked.connect(self.ask)
        self.figure.activated.connect(self._draw)
        self.export_button.clicked.connect(self._export)
        self.forget()

    def forget(self, text: str = "") -> None:
        """No answer outlives what it was made from."""
        if self._job:
            self._job.cancel()
        self.answer = self._job = None
        self.text.setText(text)
        self.notes.clear()
        self.results.hide()
        self.export_button.setEnabled(False)

    def ask(self) -> None:
        self.forget()
        work = partial(self._question, **self._asked())
        self._job = self.session.compute(self._name, work, self._found, lambda why: self.forget(refusal_text(why)))

    def _found(self, answer: Any) -> None:
        self._job, self.answer, sheet = None, answer, answer.brief or answer.sheet
        self.text.setText(answer.lines[0])
        self.notes.setText(" ".join(answer.lines[1:]))
        self.table.set_table(sheet.table, sheet.columns)
        self._offer(list(answer.charts))
        self.results.show()
        self.export_button.setEnabled(True)

    def _offer(self, figures: list[str]) -> None:
        self.figure.clear()
        self.figure.addItems(figures)
        self.charted.setVisible(bool(figures))
        self._draw()

    def _draw(self) -> None:
        if self.answer and (series := self.answer.charts.get(heading := self.figure.currentText())):
            self.chart.draw(partial(draw_by_year, series=series, y=heading))

    def _export(self) -> None:
        if self.answer:
            export(self.session, self, self._name.lower(), LIST_FORMATS, partial(write_answer, answer=self.answer))

"""The curve of outcome against budget, with a slider that answers from the curve and then plans the budget itself."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSlider

from pavedesk.charts.programme import draw_curve
from pavedesk.gui.panels.programme.questions import QuestionPage
from pavedesk.gui.session import Session
from pavedesk.programme.meeting.curve import Curve
from pavedesk.reports.programme.answers import on_an_axis, outcome_text, shown
from pavedesk.workspace.programme.meeting import budget_curve, curve_answer, wording_of

_STEPS = 200
_REST_MS = 250


class CurvePage(QuestionPage):
    def __init__(self, session: Session, asked: Callable[[], dict[str, Any]]) -> None:
        self.curve: Curve | None = None
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(_STEPS)
        super().__init__(session, "Outcome against budget", budget_curve, asked)
        self.slider.setAccessibleName("Budget a year")
        self.rows.insertWidget(1, self.slider)
        self.text.setMinimumHeight(2 * self.text.fontMetrics().lineSpacing())
        self.rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self.slider.valueChanged.connect(self._estimate)
        self.rest.timeout.connect(self._refine)

    def forget(self, text: str = "") -> None:
        super().forget(text)
        self.curve = None
        self.slider.hide()

    def _found(self, answer: Any) -> None:
        super()._found(curve_answer(self.session.snapshot, answer))
        self.curve, self._words = answer, wording_of(self.session.snapshot)
        columns = [on_an_axis(each, answer.table[each.key].max()) for each in self._words.condition(answer.table)]
        self._columns = {each.heading: each for each in columns}
        self._offer(list(self._columns))
        settings = answer.planner.problem.settings
        self.slider.setValue(
            round(_STEPS * (answer.part_at(settings.yearly_budgets.mean()) if settings.budgets else 0.5))
        )
        self.slider.show()
        self._estimate()

    def _estimate(self) -> None:
        if self.curve:
            if self._job:
                self._job.cancel()
            estimate = self.curve.estimate(self.curve.along(self.slider.value() / _STEPS))
            self.text.setText(outcome_text(self._words, self.curve, estimate))
            self.notes.setText("Read from the curve. Planning this budget…")
            self._draw()
            self.rest.start()

    def _refine(self) -> None:
        if curve := self.curve:
            budget = curve.along(self.slider.value() / _STEPS)

            def planned(outcome: dict[str, float]) -> None:
                self._job = None
                self.text.setText(outcome_text(self._words, curve, outcome))
                self.notes.setText(" ".join(["Planned with this budget.", *(self.answer.lines if self.answer else ())]))

            self._job = self.session.compute("", lambda _, progress: curve.exact(budget, progress), planned)

    def _draw(self) -> None:
        if curve := self.curve:
            y, table = self._columns[self.figure.currentText()], curve.table
            x = on_an_axis(self._words.money_column("budget", "Budget a year"), table["budget"].max())
            points = {"budgets": shown(table, x), "values": shown(table, y), "today": curve.today[y.key] * y.factor}
            at = curve.along(self.slider.value() / _STEPS) * x.factor
            self.chart.draw(partial(draw_curve, **points, at=at, x=x.heading, y=y.heading))

"""The first page: the network at a glance. Every figure leads to its roads."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from pavedesk.charts.condition.outlook import NO_WORKS, PLANNED, draw_outlook
from pavedesk.domain.indicators import Indicator
from pavedesk.domain.locale import rough_money
from pavedesk.domain.streets import section_name
from pavedesk.domain.wording import counted, share_text
from pavedesk.gui.commands import INSPECT
from pavedesk.gui.jobs import Job
from pavedesk.gui.panel import Loader, Panel
from pavedesk.gui.remedies import refusal_text
from pavedesk.gui.session import Session
from pavedesk.gui.spelling import shown_locale
from pavedesk.gui.widgets.cards import Card, ClassBar, Link, quiet
from pavedesk.gui.widgets.chart import Chart
from pavedesk.gui.widgets.class_icons import class_icon
from pavedesk.gui.widgets.controls import primary
from pavedesk.gui.widgets.layout import column, row
from pavedesk.gui.widgets.text import label, tooltip
from pavedesk.referencing.place import Place
from pavedesk.reports.programme.figures import length_text
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.filter import RoadSet
from pavedesk.workspace.forecasts.models import out_of_date
from pavedesk.workspace.overview import Condition, Goal, Heading, Overview, heading, overview, planned_roads
from pavedesk.workspace.programme.holding import BudgetOutlook, budget_outlook
from pavedesk.workspace.programme.meeting import wording_of
from pavedesk.workspace.state.slots import CATALOGUE, PREFERENCES, model_slot, trained_indicators
from pavedesk.workspace.state.snapshot import Snapshot
from pavedesk.workspace.state.staleness import why_out_of_date

_BIG = 2.3
_ATTENTION_ROWS, _MOST_STEPS = 10, 3
_WIDEST_NAME, _WIDEST_ROAD = 170, 330  # pixels
_PANEL_FOR = {"plan": "programme", "works": "works", "survey": "next_survey"}

_Cost = tuple[BudgetOutlook, RoadSet]


def _cost(snapshot: Snapshot, progress: Progress) -> _Cost:
    return budget_outlook(snapshot, progress), planned_roads(snapshot)


class OverviewPanel(Panel[Overview]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cost_job: Job | None = None
        self._cost_wanted: dict[str, str] = {}  # the versions that the job works on
        self._cost: tuple[dict[str, str], _Cost | Refusal] | None = None  # with the versions that it was found for
        self.name, self.facts = label(bold=True, scale=1.45), quiet()
        self.condition, self.heading, self.cost = Card(""), Card("Where it is heading"), Card("")
        self.trend, self.groups = Card(""), Card("Good, fair and poor at the last survey")
        self.attention, self.steps = Card("Needs attention"), Card("What to do next")
        self.chart = Chart("Mean condition by year")
        self.trend.show_rows(self.chart, grow=True)
        grid = QGridLayout()
        grid.setSpacing(10)
        for place, card in enumerate((self.condition, self.heading, self.cost)):
            grid.addWidget(card, 0, place)
            grid.setColumnStretch(place, 1)
        self._grid = grid
        grid.addWidget(self.groups, 1, 0)
        grid.addLayout(side := column(self.attention, self.steps, grow=self.attention), 1, 2)
        grid.addWidget(self.trend, 1, 1)
        grid.setRowStretch(1, 1)
        side.setSpacing(10)
        self.body.setLayout(layout := column(title := row(self.name, self.facts, None), grid, margin=12))
        title.setSpacing(14)
        layout.setStretch(1, 1)

    def loader(self) -> Loader[Overview]:
        return overview

    def display(self, view: Overview) -> None:
        snapshot = self.session.snapshot
        preferences = snapshot.get(PREFERENCES)
        self.name.setText(preferences.agency.name or snapshot.name)
        facts = [
            self._size(view.whole),
            "means and shares are by paved area",
            *["synthetic data"] * preferences.synthetic,
        ]
        self.facts.setText("  ·  ".join(facts))
        self._show_condition(view)
        self._show_groups(view)
        self._show_attention(view)
        self._show_steps(view)
        self._draw(view, None)
        if self._has_forecast() and len(view.whole.roads.sections):
            self.heading.show_rows(quiet("Adding up the forecast…"))
            self.follow_up(heading, partial(self._show_heading, view), partial(self._explain, self.heading))
        else:
            stale = why_out_of_date(snapshot, "forecast", map(model_slot, out_of_date(snapshot)))
            text = "The filter shows no roads." if self._has_forecast() else stale or "There is no forecast yet."
            self.heading.show_rows(quiet(text, wrap=True))
        self._find_cost()

    def set_in_sight(self, in_sight: bool) -> None:
        """The cost may take minutes, which the other pages should not have to share."""
        super().set_in_sight(in_sight)
        if not in_sight:
            self._stop_cost()
        elif self.view and not self.cost_job:
            self._find_cost()

    def reload(self) -> None:
        if self._cost_wanted != self._cost_sources():
            self._stop_cost()
        super().reload()

    def _has_forecast(self) -> bool:
        return bool(trained_indicators(self.session.snapshot)) and not out_of_date(self.session.snapshot)

    def _show_condition(self, view: Overview) -> None:
        whole, years = view.whole, "–".join(map(str, view.survey_years))
        self.condition.title.setText("Condition at the last survey" + f" ({years})" * bool(years))
        value = self._value(view.indicator, whole.mean)
        rows: list[QWidget] = [self._big(value, self._mean_of(view.indicator), self._to(view.with_reading))]
        if whole.shares:
            rows.append(Link(None, ClassBar(whole.shares, 14)))
        for name, share in whole.shares.items():
            icon, own = QLabel(), view.classes[name]
            icon.setPixmap(class_icon(name).pixmap(14))
            parts = icon, label(name.capitalize()), quiet(self._size(own)), _number(share_text(share))
            rows.append(Link(self._to(own.roads), *parts, grow=1))
        if not whole.shares and view.survey_years:
            rows.append(quiet("Set limits under Forecast > Alerts, to tell good from poor.", wrap=True))
        elif len(view.rated_on) > 1:
            rows.append(note := quiet(f"Poor means poor on two of {len(view.rated_on)} indicators.", wrap=True))
            note.setToolTip(tooltip(f"{', '.join(view.rated_on)}. A section that has only one takes that one's class."))
        self.condition.show_rows(*rows)

    def _show_groups(self, view: Overview) -> None:
        self.groups.setVisible(bool(view.groups))
        self._grid.removeWidget(self.trend)
        self._grid.addWidget(self.trend, 1, int(bool(view.groups)), 1, 1 if view.groups else 2)
        metrics, rows = self.fontMetrics(), list[QWidget]()
        widest = max((metrics.horizontalAdvance(each.name) for own in view.groups.values() for each in own), default=0)
        for grouping, groups in view.groups.items():
            rows.append(Link(None, quiet(grouping), quiet(self._mean_of(view.indicator, short=True))))
            for each in groups:
                title = label(metrics.elidedText(each.name, Qt.TextElideMode.ElideRight, _WIDEST_NAME))
                title.setFixedWidth(min(widest, _WIDEST_NAME) + 4)
                bar, mean = ClassBar(each.shares, 14), _number(self._value(view.indicator, each.mean))
                rows.append(link := Link(self._to(each.roads), title, bar, mean, grow=1))
                link.setToolTip(tooltip(f"{each.name}: {self._size(each)}\n{bar.accessibleName()}"))
        self.groups.show_rows(*rows)

    def _show_attention(self, view: Overview) -> None:
        rows: list[QWidget] = [
            self._figure(each.title, counted(len(each.sections), "section"), each) for each in view.attention
        ]
        if worst := list(view.worst.items())[: _ATTENTION_ROWS - len(rows) - 1]:
            title = quiet(f"Worst first: {view.attention[0].title.lower()}")
            rows.append(Link(None, title, quiet(self._mean_of(view.indicator, short=True))))
        for section, value in worst:
            name = _road_name(self.session, section)
            short = label(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _WIDEST_ROAD))
            rows.append(
                link := Link(
                    partial(self.session.open_road, section), short, _number(self._value(view.indicator, value))
                )
            )
            link.setToolTip(tooltip(name))
        self.attention.show_rows(*rows or [quiet("Nothing stands out.")])

    def _show_steps(self, view: Overview) -> None:
        first, *others = view.steps[:_MOST_STEPS]
        (button := primary(first.text)).clicked.connect(partial(self._pursue, first.goal))
        button.setMinimumHeight(30)
        links = [Link(partial(self._pursue, step.goal), label(step.text, wrap=True), quiet("›")) for step in others]
        self.steps.show_rows(button, *links)
        self.body.setFocusProxy(button)

    def _show_heading(self, view: Overview, found: Heading) -> None:
        indicator, years = found.indicator, (found.today, found.no_works.by_year.index[-1])
        means = found.no_works.by_year.loc[found.today :, f"mean_{indicator.name}"]
        change = " → ".join(self._value(indicator, mean) for mean in means.iloc[[0, -1]])
        caption = f"{self._mean_of(indicator)}, {years[0]} to {years[-1]}, with no works"
        rows: list[QWidget] = [self._big(change, caption, self._to(found.roads))]
        if found.planned:
            mean = self._value(indicator, found.planned.by_year[f"mean_{indicator.name}"].iat[-1])
            rows.append(self._figure(f"Mean in {years[-1]}, with the programme", mean, found.roads))
        for course in filter(None, (found.no_works, found.planned)):
            rows.append(self._figure(course.poor.title, counted(len(course.poor.sections), "section"), course.poor))
        notes = [f"{found.today} is a forecast too."] * (
            found.today > self.session.network.latest_year
            or self._value(indicator, means.iat[0]) != self._value(indicator, view.whole.mean)
        )
        if notes := notes + ["Rough: too few surveys to test it."] * (not found.tested):
            rows.append(quiet(" ".join(notes), wrap=True))
        self.heading.show_rows(*rows)
        self._draw(view, found)

    def _draw(self, view: Overview, found: Heading | None) -> None:
        indicator = found.indicator if found else view.indicator
        courses = {NO_WORKS: found.no_works, PLANNED: found.planned} if found else {}
        self.trend.title.setText("Mean by year" + ", with its 80% band" * bool(found))
        self.chart.draw(
            partial(
                draw_outlook,
                indicator=indicator,
                units=self.session.units,
                spelled=shown_locale().spelled,
                surveyed=view.history if indicator == view.indicator else view.history[:0],
                courses={name: course.by_year for name, course in courses.items() if course},
            )
        )

    def _cost_sources(self) -> dict[str, str]:
        snapshot = self.session.snapshot
        return {key: snapshot.version(key) for key in snapshot.keys("") if key != PREFERENCES.key}

    def _find_cost(self) -> None:
        snapshot, versions = self.session.snapshot, self._cost_sources()
        self.cost.title.setText("What it costs to hold" + " (whole network)" * bool(snapshot.filter))
        if not self._has_forecast():
            self.cost.show_rows(
                quiet("The yearly budget that holds today's condition comes with the forecast.", wrap=True)
            )
        elif self._cost and self._cost[0] == versions:
            self._show_cost(*self._cost)
        elif self._in_sight and not self.cost_job:
            self._cost_wanted = versions
            self.cost.show_rows(quiet("Finding the yearly budget that holds today's condition…", wrap=True))
            show = partial(self._show_cost, versions)
            self.cost_job = self.session.compute("", _cost, show, show)

    def _stop_cost(self) -> None:
        if job := self.cost_job:
            self.cost_job = None
            job.cancel()

    def _show_cost(self, versions: dict[str, str], found: _Cost | Refusal) -> None:
        self.cost_job = None
        if isinstance(found, Refusal):
            self._explain(self.cost, found)
            return
        self._cost, (outlook, planned), snapshot = (versions, found), found, self.session.snapshot
        need, currency, plan = outlook.need, snapshot.get(CATALOGUE).currency, partial(self._pursue, "plan")
        words = wording_of(snapshot)
        rows: list[QWidget] = [
            self._big(
                words.budget(need.budget) if need.met else "Out of reach",
                "a year, at the catalogue's prices" * need.met,
                plan,
            ),
            quiet(words.need(need), wrap=True),
        ]
        if outlook.budget is not None:
            rows.append(self._figure("The programme's yearly budget", words.budget(outlook.budget), planned))
        today = outlook.do_nothing.iloc[0]
        rows.append(
            Link(plan, label(f"Backlog in {today['year']:.0f}"), _number(rough_money(today["backlog"], currency)))
        )
        self.cost.show_rows(*rows)

    def _explain(self, card: Card, refusal: Refusal) -> None:
        card.show_rows(quiet(refusal_text(refusal), wrap=True))

    def _pursue(self, goal: Goal) -> None:
        if goal == "import":
            self.session.choose_files()
        elif goal == "inspect":
            INSPECT.function(self.session, self)
        elif goal == "forecast":
            self.session.forecast_wanted.emit()
        else:
            self.session.panel_wanted.emit(_PANEL_FOR[goal])

    def _to(self, roads: RoadSet) -> Callable[[], None]:
        return partial(self.session.show_roads, roads.title, roads.sections)

    def _figure(self, text: str, value: str, roads: RoadSet) -> Link:
        return Link(self._to(roads), label(text, wrap=True), _number(value))

    def _big(self, value: str, caption: str, act: Callable[[], None]) -> Link:
        return Link(act, label(value, bold=True, scale=_BIG), quiet(caption, wrap=True), grow=1)

    def _size(self, roads: Condition) -> str:
        length = f", {length_text(roads.length_m, self.session.units)}" if roads.length_m > 0 else ""
        return counted(len(roads.roads.sections), "section") + length

    def _value(self, indicator: Indicator, value: float) -> str:
        _, factor, decimals = indicator.shown(self.session.units)
        return f"{value * factor:,.{decimals}f}" if np.isfinite(value) else "–"

    def _mean_of(self, indicator: Indicator, *, short: bool = False) -> str:
        unit = indicator.shown(self.session.units)[0]
        return (unit or indicator.label) if short else f"{indicator.heading(self.session.units)} on average"


def _road_name(session: Session, section: int) -> str:
    """By street, or else by route and chainage, or else by id."""
    own = session.network.sections.iloc[section]
    if own["street"] or not (own["route"] and np.isfinite(own["from_m"] + own["to_m"])):
        return section_name(session.network.sections, section)
    return Place((), own["route"], own["direction"], own["lane"], own["from_m"], own["to_m"]).text(session.units)


def _number(text: str) -> QLabel:
    widget = label(text, bold=True)
    widget.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    widget.setMinimumWidth(40)
    return widget

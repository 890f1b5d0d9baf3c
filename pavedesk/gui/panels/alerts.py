"""The ranked list of sections that will cross a limit."""

from dataclasses import dataclass, replace
from datetime import date
from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QComboBox, QPushButton

from pavedesk.condition.alerts import Outlook
from pavedesk.condition.classes import CLASS_NAMES, UNRATED
from pavedesk.domain.forecast import Forecast
from pavedesk.domain.settings import settings_of
from pavedesk.forecasting.results import Trained
from pavedesk.gui.limits_dialog import LimitsDialog
from pavedesk.gui.panel import Loader, Panel
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.controls import fill
from pavedesk.gui.widgets.layout import boxed, column, labelled, row, split
from pavedesk.gui.widgets.section_chart import Planned, SectionChart, planned_in
from pavedesk.gui.widgets.settings import number_for, show_value
from pavedesk.gui.widgets.table import Table
from pavedesk.gui.widgets.text import label
from pavedesk.reports.tables import LIST_FORMATS
from pavedesk.reports.workbook import Sheet
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.forecasts.alerts import OUTLOOK, AlertList, alerts_as_forecast, list_alerts
from pavedesk.workspace.forecasts.models import forecasts
from pavedesk.workspace.forecasts.value_classes import value_classes
from pavedesk.workspace.state.slots import LIMITS, NETWORK, models_in_use
from pavedesk.workspace.state.snapshot import Snapshot

_NONE = "No section is listed. Look further ahead, list from a lower chance, or check the limits."


@dataclass(frozen=True, eq=False)
class AlertsView:
    found: AlertList
    sheet: Sheet
    models: list[Trained]  # in the order of the sheet's indicator categories, like `forecasts`
    forecasts: list[Forecast]
    last_year: int
    planned: Planned | None


def _with_classes(found: AlertList) -> Sheet:
    """Its sheet, with the symbol of each last reading's class."""
    alerts, sheet = found.alerts, found.sheet()
    classes = np.full(len(alerts), UNRATED)
    for name in alerts["indicator"].cat.categories:
        own = alerts.loc[rows := (alerts["indicator"] == name).to_numpy(), ["section", "last_value"]]
        classes[rows] = value_classes(found.draft, name, own["section"].to_numpy(), own["last_value"].to_numpy()).codes
    columns = [replace(each, class_key="class") if each.key == "last_value" else each for each in sheet.columns]
    table = sheet.table.assign(**{"class": pd.Categorical.from_codes(classes, CLASS_NAMES)})
    return replace(sheet, table=table, columns=columns)


def _load(outlook: Outlook, snapshot: Snapshot, progress: Progress) -> AlertsView:
    found = alerts_as_forecast(snapshot, snapshot.get(LIMITS), outlook, progress)
    names, every, models = found.alerts["indicator"].cat.categories, forecasts(snapshot), models_in_use(snapshot)
    last_year = outlook.span(snapshot.get(NETWORK))[-1]
    listed = [models[name] for name in names], [every[name] for name in names]
    return AlertsView(found, _with_classes(found), *listed, last_year, planned_in(snapshot))


class AlertsPanel(Panel[AlertsView]):
    needs_forecast = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.headline = label(wrap=True, bold=True, scale=1.15)
        self.cautions = label(wrap=True)
        self.years, self.chance = (number_for(settings_of(Outlook)[name]) for name in ("years", "probability"))
        self.chance.setSingleStep(5)
        self.indicator, self.limits_button = QComboBox(), QPushButton("&Limits…")
        self.export_button = self.exporter(
            "alerts", list_alerts, lambda: {"indicator": self.indicator.currentData()}, LIST_FORMATS
        )
        self.table = Table(session, empty=_NONE)
        choices = "Indicator", self.indicator, *labelled(self.years), *labelled(self.chance)
        self.table.tools.addLayout(row(*choices, self.limits_button, self.export_button))
        self.chart = SectionChart(session)
        self.reason, self.trust = label(wrap=True), label(wrap=True)
        words = column(label("Why", bold=True), self.reason, label("How far to trust it", bold=True), self.trust, None)
        words.setContentsMargins(4, 4, 0, 0)
        words.insertSpacing(2, 8)
        parts = split((self.table, 5), (split((self.chart, 2), (boxed(words), 1)), 4), vertical=True)
        self.body.setLayout(column(self.headline, self.cautions, parts, grow=parts, margin=8))
        self.body.setFocusProxy(self.table.view)

        self.indicator.currentIndexChanged.connect(self.reload)
        self.years.valueChanged.connect(self._set_outlook)
        self.chance.valueChanged.connect(self._set_outlook)
        self.limits_button.clicked.connect(lambda: LimitsDialog(session, self).open())
        self.table.chosen.connect(self._follow_selection)

    def loader(self) -> Loader[AlertsView]:
        fill(self.indicator, {"": "All"} | self.trained_labels())
        outlook = self.session.snapshot.get(OUTLOOK)
        show_value(self.years, outlook.years)
        show_value(self.chance, outlook.probability)
        return partial(_load, replace(outlook, indicator=self.indicator.currentData()))

    def display(self, view: AlertsView) -> None:
        self.headline.setText(view.found.headline)
        cautions, today = list(view.found.cautions), date.today().year
        if view.last_year < today and view.forecasts:
            surveyed = view.forecasts[0].years[0]
            cautions += [f"Years count from the {surveyed} survey: to reach {today}, look {today - surveyed} ahead."]
        self.cautions.setText(" ".join(cautions))
        self.cautions.setVisible(bool(cautions))
        self.table.set_table(view.sheet.table, view.sheet.columns)

    def show_selection(self, view: AlertsView) -> None:
        alert, section = self.table.focused(), self.session.section
        if alert is None and section is None and len(view.sheet.table):
            alert = view.sheet.table.iloc[:1]
        which = 0 if alert is None else int(alert["indicator"].cat.codes.iat[0])
        drawn = section if alert is None else int(alert["section"].iat[0])
        self.chart.show_section(drawn, view.forecasts[which], view.last_year, view.planned)
        unlisted = "" if section is None else "This section is not in the list above."
        self.reason.setText(unlisted if alert is None else alert["reason"].iat[0])
        self.trust.setText(view.models[which].scorecard.verdict)

    def _set_outlook(self) -> None:
        """The choice of indicator is not saved, so that a project never opens with some alerts hidden."""
        outlook = Outlook(int(self.years.get()), self.chance.get())
        self.session.edit("Change the outlook", lambda snapshot: snapshot.put(OUTLOOK, outlook))

"""Every section's forecast, and the network's."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QCheckBox, QComboBox

from pavedesk.charts.condition.shares import draw_shares
from pavedesk.condition.alerts import Outlook
from pavedesk.condition.classes import Shares, forecast_shares, surveyed_shares
from pavedesk.domain.forecast import P10, P50, P90, Forecast
from pavedesk.domain.network import PLACE, SECTIONS
from pavedesk.domain.settings import settings_of
from pavedesk.domain.streets import STREETS
from pavedesk.gui.panel import Loader, Panel
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.chart import Chart
from pavedesk.gui.widgets.controls import fill
from pavedesk.gui.widgets.layout import column, labelled, row, split
from pavedesk.gui.widgets.section_chart import Planned, SectionChart, planned_in
from pavedesk.gui.widgets.settings import number_for
from pavedesk.gui.widgets.table import Table
from pavedesk.gui.widgets.text import label
from pavedesk.reports.columns import Column, filled, place_columns, value_column
from pavedesk.reports.workbook import Sheet
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.data.areas import area_weights
from pavedesk.workspace.filter import shown
from pavedesk.workspace.forecasts.export import list_forecast
from pavedesk.workspace.forecasts.models import forecasts
from pavedesk.workspace.forecasts.value_classes import value_classes
from pavedesk.workspace.state.slots import LIMITS, NETWORK, PREFERENCES, model_slot, trained_indicators
from pavedesk.workspace.state.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class ForecastView:
    forecast: Forecast
    years: range
    verdict: str
    sheet: Sheet
    planned: Planned | None


def _load(name: str, ahead: int, snapshot: Snapshot, _: Progress) -> ForecastView:
    network, units, forecast = snapshot.get(NETWORK), snapshot.get(PREFERENCES).units, forecasts(snapshot)[name]
    years = range(forecast.years[0] + 1, forecast.years[0] + 1 + ahead)
    limit = snapshot.get(LIMITS).of(name, network.sections)[0][forecast.sections]
    starts, band = forecast.starts, forecast.quantiles(years[-1])
    notes = {"Works since the survey": starts["restored_on"].notna(), "Old survey": forecast.old_survey}
    notes |= {"Doubtful reading": forecast.doubted, "Unusual section": forecast.unusual}
    flags = np.select(list(notes.values()), list(range(1, len(notes) + 1)))
    # Attributes go under keys of their own, since users' headers may be any word.
    place = [*PLACE, *STREETS]
    described = [name for name in network.sections if name not in place and network.sections[name].dtype.kind == "O"]
    attributes = [
        Column(f":{name}", name.replace("_", " ").capitalize() if name in SECTIONS else name) for name in described
    ]
    table = network.sections[[*place, *described]].take(forecast.sections).reset_index(drop=True)
    table = table.rename(columns={name: f":{name}" for name in described}).assign(
        section=forecast.sections,
        last_value=starts["last_value"],
        last_date=starts["last_date"],
        p10=band[P10],
        p50=band[P50],
        p90=band[P90],
        chance=forecast.chance_worse(years[-1], limit),
        last_class=value_classes(snapshot, name, forecast.sections, starts["last_value"].to_numpy()),
        p50_class=value_classes(snapshot, name, forecast.sections, band[P50]),
        note=pd.Categorical.from_codes(flags, ["", *notes]),
    )
    band_headings = {"p10": "Low", "p90": "High"}
    columns = [
        *place_columns(table, units),
        replace(value_column("last_value", "Last reading", forecast.indicator, units), class_key="last_class"),
        Column("last_date", "Surveyed"),
        replace(value_column("p50", f"In {years[-1]}", forecast.indicator, units), class_key="p50_class"),
        *(value_column(key, text, forecast.indicator, units) for key, text in band_headings.items()),
        Column("chance", "Chance past limit", chance=True),
        *filled(table, [Column("note", "Note"), *attributes]),
    ]
    verdict = snapshot.get(model_slot(name)).scorecard.verdict
    return ForecastView(forecast, years, verdict, Sheet("", table, columns), planned_in(snapshot))


def _shares(names: list[str], years: range, snapshot: Snapshot, progress: Progress) -> dict[str, Shares]:
    network, limits = snapshot.get(NETWORK), snapshot.get(LIMITS)
    chosen = [forecast for name, forecast in forecasts(snapshot).items() if name in names]
    weights = area_weights(snapshot) * shown(snapshot)
    surveyed = surveyed_shares(network, [forecast.indicator for forecast in chosen], limits, weights=weights)
    ahead = forecast_shares(network, chosen, limits, years, progress, weights=weights)
    return {"surveyed": surveyed[surveyed["year"] < years[0]], "forecast": ahead}


class ForecastPanel(Panel[ForecastView]):
    needs_forecast, loads_filtered = True, False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.indicator = QComboBox()
        self.years = number_for(settings_of(Outlook)["years"])
        self.export_button = self.exporter("forecast", list_forecast, lambda: {"years": int(self.years.get())})
        self.verdict = label(wrap=True)
        self.table = Table(session)
        self.section_chart, self.network_chart = SectionChart(session), Chart("Network condition")
        self.overall = QCheckBox("Rate the network on all indicators together")
        self.overall.setToolTip("Good if every indicator is good; poor if two or more are poor, or the only one is.")
        tools = row("Indicator", self.indicator, *labelled(self.years), None, self.overall, self.export_button)
        parts = split((split((self.section_chart, 1), (self.network_chart, 1)), 1), (self.table, 1), vertical=True)
        self.body.setLayout(column(tools, self.verdict, parts, grow=parts, margin=8))

        self.indicator.currentIndexChanged.connect(self.reload)
        self.years.valueChanged.connect(self.reload)
        self.overall.toggled.connect(self.reload)

    def loader(self) -> Loader[ForecastView]:
        fill(self.indicator, self.trained_labels())
        self.overall.setVisible(self.indicator.count() > 1)
        return partial(_load, self.indicator.currentData(), int(self.years.get()))

    def display(self, view: ForecastView) -> None:
        snapshot, indicator = self.session.snapshot, view.forecast.indicator
        old = int(view.forecast.old_survey.sum())
        caution = f" {old:,} of {len(view.sheet.table):,} sections are forecast from an old survey." if old else ""
        self.verdict.setText(f"{view.verdict}{caution}")
        self.table.set_table(view.sheet.table, view.sheet.columns)
        together = self.overall.isChecked() and self.indicator.count() > 1
        names = trained_indicators(snapshot) if together else [indicator.name]
        roads = "Filtered roads" if snapshot.filter else "Network"
        title = f"{roads}, if no work is done: {'all indicators' if together else indicator.label}"
        self.network_chart.draw(None)
        self.follow_up(
            partial(_shares, names, view.years),
            lambda shares: self.network_chart.draw(partial(draw_shares, **shares, title=title)),
        )

    def show_selection(self, view: ForecastView) -> None:
        section = self.table.last_surveyed() if self.session.section is None else self.session.section
        self.section_chart.show_section(section, view.forecast, view.years[-1], view.planned)

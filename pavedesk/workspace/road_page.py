"""All that is known of one section, and what to tell somebody who asks about it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pavedesk.condition.classes import CLASS_NAMES, LastReadings, classes_of, last_readings, surveyed_chances
from pavedesk.domain.forecast import P10, P50, P90
from pavedesk.domain.network import Network
from pavedesk.domain.streets import section_name
from pavedesk.domain.units import distance_unit, shown_unit
from pavedesk.programme.inputs.targets import main_indicator
from pavedesk.reports.columns import Column, filled
from pavedesk.reports.workbook import Sheet
from pavedesk.workspace.field.notes import Note, notes_by_section
from pavedesk.workspace.field.readings import history_sheet
from pavedesk.workspace.forecasts.models import forecasts, out_of_date
from pavedesk.workspace.programme.road import RoadPlan, road_plan
from pavedesk.workspace.state.section_filter import column_label
from pavedesk.workspace.state.slots import LIMITS, NETWORK, PREFERENCES, SETTINGS
from pavedesk.workspace.state.snapshot import Snapshot

_SHORT_M = 1000  # a shorter section's length is given in metres or feet


@dataclass(frozen=True, eq=False)
class RoadPage:
    section: int
    name: str
    facts: str
    condition: str  # "good", "fair" or "poor" at its last survey, or empty
    found: str  # what that survey found, and any works since
    expected: str  # where it is heading with no works; empty without a forecast
    plan: RoadPlan
    readings: Sheet
    works: Sheet
    notes: list[Note]  # newest first

    @property
    def answer(self) -> str:
        """For somebody who asks about the road."""
        return " ".join(filter(None, (f"{self.name}.", self.found, self.expected, self.plan.sentence)))


def road_page(snapshot: Snapshot, section: int) -> RoadPage:
    whole = snapshot.get(NETWORK)
    own = whole.subset(np.array([section]))
    readings = last_readings(own)
    condition = CLASS_NAMES[classes_of(*surveyed_chances(own, readings, snapshot.get(LIMITS)))[0]] if readings else ""
    notes = [note for _, note in sorted(notes_by_section(snapshot).get(section, {}).items())]
    return RoadPage(
        section,
        section_name(whole.sections, section),
        _facts(snapshot, own.sections.iloc[0]),
        str(condition),
        _found(snapshot, own, readings, str(condition)),
        _expected(snapshot, section),
        road_plan(snapshot, section),
        history_sheet(snapshot, np.array([section])),
        _works(own),
        sorted(notes, key=lambda note: note.day)[::-1],
    )


def _facts(snapshot: Snapshot, row: pd.Series) -> str:
    preferences = snapshot.get(PREFERENCES)
    (short, to_short), (long, to_long) = shown_unit("m", preferences.units), distance_unit(preferences.units)
    facts = []
    if row["route"] and row["route"] != row["street"] and (row["to_m"] > 0 or not row["street"]):
        span = f", {row['from_m'] * to_long:.3f} to {row['to_m'] * to_long:.3f} {long}" * bool(row["to_m"] > 0)
        facts.append(" ".join(filter(None, (row["route"], row["direction"]))) + span)
    facts += [f"{column_label(name)}: {row[name]}" for name in ("district", "road_class", "pavement_type") if row[name]]
    if (length := row["length_m"]) > 0:
        facts.append(
            f"{length * to_short:,.0f} {short} long" if length < _SHORT_M else f"{length * to_long:,.2f} {long} long"
        )
    if row["width_m"] > 0:
        facts.append(f"{row['width_m'] * to_short:.3g} {short} wide")
    if pd.notna(row["retired_on"]):
        facts.append(f"Retired on {preferences.locale.date(row['retired_on'])}")
    return "  ·  ".join(facts)


def _found(snapshot: Snapshot, own: Network, readings: dict[str, LastReadings], condition: str) -> str:
    if own.readings.empty:
        return "It has not been surveyed."
    preferences, day = snapshot.get(PREFERENCES), own.readings["date"].max()
    values = []
    for name, last in readings.items():
        indicator, then = own.indicators[name], last["date"].iat[0].year
        values.append(f"{indicator.label} {indicator.text(last['value'].iat[0], preferences.units)}")
        values[-1] += f" in {then}" * (then != day.year)
    state = f"it was {condition}" if condition else "it read"
    sentence = f"At its last survey, in {day.year}, {state}: {', '.join(values)}."
    works = own.effective_works
    if len(since := works[(works["date"] > day) & (works["treatment_class"] != "other")]):
        latest = since.iloc[-1]
        sentence += (
            f" It has had works since: {latest['treatment'] or latest['treatment_class']}, in {latest['date'].year}."
        )
    return sentence


def _expected(snapshot: Snapshot, section: int) -> str:
    """Of the main indicator, in the first year that a programme could treat it, and when it turns poor."""
    known = {name: each for name, each in forecasts(snapshot).items() if each.row_of(section) is not None}
    if not known:
        return ""
    network, units = snapshot.get(NETWORK), snapshot.get(PREFERENCES).units
    forecast = known[main_indicator({name: each.indicator for name, each in known.items()})]
    indicator, row = forecast.indicator, forecast.row_of(section)
    assert row is not None
    if indicator.name in out_of_date(snapshot):
        return "Its forecast is out of date."
    first = snapshot.get(SETTINGS).span_for(network)[0]
    years = range(min(max(first, forecast.years[0]), forecast.years[-1]), forecast.years[-1] + 1)
    bands = np.hstack([forecast.quantiles(year, slice(row, row + 1)) for year in years])
    low, middle, high = (indicator.text(bands[level, 0], units) for level in (P10, P50, P90))
    sentence = (
        f"With no works, {indicator.label} is expected to be about {middle} in {years[0]} "
        f"(likely {low.split()[0]} to {high})"
    )
    limit = snapshot.get(LIMITS).of(indicator.name, network.sections.iloc[[section]])[0][0]
    if len(past := np.flatnonzero(indicator.sign * (bands[P50] - limit) > 0)):
        sentence += f", and to turn poor in about {years[past[0]]}" if past[0] else ", which is poor"
    return f"{sentence}."


def _works(own: Network) -> Sheet:
    table = own.works[own.works["status"] != "dismissed"].iloc[::-1].drop(columns="section")
    headings = {"date": "Date", "treatment": "Work type", "treatment_class": "Class", "source": "Source"}
    columns = [*(Column(*pair) for pair in headings.items()), Column("coverage", "Covered", percent=True)]
    return Sheet("Works", table, filled(table, columns))

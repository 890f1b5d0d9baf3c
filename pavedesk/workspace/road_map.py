"""What the map shows: a category for every section, in one year."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pavedesk.condition.alerts import Outlook, find_alerts
from pavedesk.condition.classes import (
    FAIR,
    GOOD,
    POOR,
    UNRATED,
    classes_of,
    last_readings,
    likely_classes,
    surveyed_chances,
)
from pavedesk.domain.geometry import MapGeometry, map_geometry
from pavedesk.domain.treatments import PAVING_CLASSES
from pavedesk.runtime.errors import Action, Refusal, Remedy
from pavedesk.workspace.cache import cached_by
from pavedesk.workspace.filter import shown
from pavedesk.workspace.forecasts.alerts import OUTLOOK
from pavedesk.workspace.forecasts.models import forecasts
from pavedesk.workspace.programme.plans import PROGRAMME, forecasts_under_programme, works_taken_as_done
from pavedesk.workspace.state.slots import LIMITS, NETWORK
from pavedesk.workspace.state.snapshot import Snapshot

THEMES = {
    "surveyed": "Condition at the latest survey",
    "condition": "Condition, if no work is done",
    "planned": "Condition, with the plan",
    "alerts": "Alerts",
    "works": "Planned works",
}


@dataclass(frozen=True, eq=False)
class Colouring:
    title: str
    names: tuple[str, ...]  # of the categories, from the least remarkable to the most
    category: np.ndarray  # per section, a position in `names`


@cached_by()
def geometry_of(snapshot: Snapshot) -> MapGeometry:
    return map_geometry(snapshot.get(NETWORK))


@cached_by()
def names_of(snapshot: Snapshot) -> pd.Series:
    """Each section's street, or else its route."""
    sections = snapshot.get(NETWORK).sections
    return sections["street"].where(sections["street"] != "", sections["route"])


def colouring(snapshot: Snapshot, theme: str, indicator: str, year: int) -> Colouring:
    """An empty `indicator` stands for all together. What the filter hides is in a first category of its own."""
    found = _unfiltered(snapshot, theme, indicator, year)
    if not snapshot.filter:
        return found
    title = f"{found.title}. {snapshot.filter.text}"
    return Colouring(title, ("Filtered out", *found.names), np.where(shown(snapshot), found.category + 1, 0))


@cached_by("")
def _unfiltered(snapshot: Snapshot, theme: str, indicator: str, year: int) -> Colouring:
    network, limits = snapshot.get(NETWORK), snapshot.get(LIMITS)
    category = np.zeros(len(network.sections), dtype="int8")
    if theme == "surveyed":
        readings = {name: last for name, last in last_readings(network).items() if indicator in ("", name)}
        what = network.indicators[next(iter(readings))].label if len(readings) == 1 else "All indicators"
        return _by_class(f"{what} at the latest survey", classes_of(*surveyed_chances(network, readings, limits)))
    if theme in ("planned", "works") and snapshot.find(PROGRAMME) is None:
        raise Refusal("There is no programme yet.", Remedy(Action.PLAN))
    if theme == "works":
        works = works_taken_as_done(snapshot)
        category[works.loc[works["year"] < year, "section"]] = 1
        for number, kind in enumerate(("routine", *PAVING_CLASSES), 2):
            category[works.loc[(works["year"] == year) & (works["treatment_class"] == kind), "section"]] = number
        return Colouring(
            f"Works in {year}", ("No works", "Earlier", "Routine", "Partial", "Surface", "Major"), category
        )

    every = forecasts_under_programme(snapshot, range(year, year + 1)) if theme == "planned" else forecasts(snapshot)
    chosen = [forecast for name, forecast in every.items() if indicator in ("", name)]
    if not chosen:
        raise Refusal("There is no forecast yet.", Remedy(Action.TRAIN))
    what = chosen[0].indicator.label if len(chosen) == 1 else "All indicators"
    if theme == "alerts":
        outlook = Outlook(max(year - network.latest_year, 1), snapshot.get(OUTLOOK).probability)
        alerts = find_alerts(network, chosen, limits, outlook)
        for forecast in chosen:
            category[forecast.sections] = 1
        category[alerts.loc[alerts["crossing_year"] == year, "section"]] = 2
        category[alerts.loc[alerts["crossing_year"] < year, "section"]] = 3
        names = ("No forecast", "No alert", "Passes a limit that year", "Passed it earlier")
        return Colouring(f"{what}: alerts up to {year}", names, category)

    return _by_class(f"{what} in {year}", likely_classes(network, chosen, limits, year))


def _by_class(title: str, classes: np.ndarray) -> Colouring:
    category = np.argsort([UNRATED, GOOD, FAIR, POOR]).astype("int8")[classes]
    return Colouring(title, ("Not rated", "Good", "Fair", "Poor"), category)

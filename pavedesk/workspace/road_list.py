"""The list of all roads: where each is, how it was found, where it is heading, and what is planned for it."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from pavedesk.condition.classes import CLASS_NAMES, classes_of, last_readings, likely_classes, surveyed_chances
from pavedesk.domain.forecast import OLD_SURVEY_YEARS, P50
from pavedesk.domain.network import PLACE
from pavedesk.domain.ordering import natural_ranks
from pavedesk.domain.streets import STREETS
from pavedesk.domain.units import distance_unit
from pavedesk.programme.inputs.targets import main_indicator
from pavedesk.reports.columns import Column, filled, place_columns, value_column
from pavedesk.reports.tables import format_of, write_table
from pavedesk.reports.workbook import Sheet
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import SILENT, Progress
from pavedesk.workspace.filter import MAIN_COLUMNS, RoadSet, about_filter, labelled_sheet, shown_rows
from pavedesk.workspace.forecasts.models import forecasts, out_of_date
from pavedesk.workspace.programme.plans import PROGRAMME, planned_works, programme_is_stale
from pavedesk.workspace.road_map import names_of
from pavedesk.workspace.state.provenance import about
from pavedesk.workspace.state.section_filter import column_label
from pavedesk.workspace.state.slots import LIMITS, NETWORK, PREFERENCES, SETTINGS, model_slot
from pavedesk.workspace.state.snapshot import Snapshot
from pavedesk.workspace.state.staleness import why_out_of_date

_NOTE = "Each road's last reading, its next planned works, and its middle forecast."
_CLASSES = pd.Index(CLASS_NAMES.tolist(), dtype="str")


@dataclass(frozen=True, eq=False)
class RoadList:
    sheet: Sheet  # a row for each section, in the network's order
    in_use: Sheet  # those that are not retired, by name and chainage
    caution: str  # why its forecast or its planned works are out of date

    def of(self, roads: RoadSet | None) -> Sheet:
        """These roads, or else all that are in use."""
        if roads is None:
            return self.in_use
        return replace(self.sheet, table=self.sheet.table.take(roads.sections), notes=[roads.title, *self.sheet.notes])


def horizon(snapshot: Snapshot) -> int:
    """The year that the overview and the list look ahead to: a programme's last, within the forecast's reach."""
    programme, network = snapshot.find(PROGRAMME), snapshot.get(NETWORK)
    in_force = programme and not programme_is_stale(snapshot)
    years = programme.years if programme and in_force else snapshot.get(SETTINGS).span_for(network)
    reach = [forecast.years for forecast in forecasts(snapshot).values()]
    return min([max(years[-1], network.latest_year + 1), *(each[-1] for each in reach)])


def staleness(snapshot: Snapshot) -> str:
    """Why the forecast, or else the programme, is out of date. Empty where neither is."""
    of_forecast = why_out_of_date(snapshot, "forecast", map(model_slot, out_of_date(snapshot)))
    return of_forecast or why_out_of_date(snapshot, "programme", [PROGRAMME])


def list_roads(snapshot: Snapshot, progress: Progress = SILENT) -> RoadList:
    network, units = snapshot.get(NETWORK), snapshot.get(PREFERENCES).units
    sections = network.sections
    table = sections[[*PLACE, *STREETS, *MAIN_COLUMNS, "length_m"]].assign(section=np.arange(len(sections)))
    # The name and the ends come first, since the list is narrow beside the map.
    places = place_columns(sections, units)
    names = names_of(snapshot)
    naming = [*STREETS] if (sections["street"] != "").any() else PLACE[1:]
    if sections.duplicated(naming, keep=False).mean() > 0.5 or (names == "").all():
        naming = ["section_id", *naming]  # nothing else tells the rows apart
    first, last = ([each for each in places if (each.key in naming) == wanted] for wanted in (True, False))
    figures, further = _condition(snapshot, table) if network.measured else ([], [])
    progress.report(0.7, "Listing the roads")
    works = planned_works(snapshot).sort_values("year", kind="stable").drop_duplicates("section").set_index("section")
    table = table.join(works[["treatment", "year", "project_id"]].astype({"year": "Int64"}))
    unit, factor = distance_unit(units)
    columns = [
        *(*first, *figures, Column("year", "Planned"), Column("treatment", "Planned works")),
        *(*further, Column("project_id", "Project"), Column("length_m", f"Length ({unit})", 2, factor)),
        *(*(Column(name, column_label(name)) for name in MAIN_COLUMNS), *last),
    ]
    names = names.where(names != "", sections["section_id"])
    order = np.lexsort((sections["from_m"], *(natural_ranks(each) for each in (sections["direction"], names))))
    sheet = Sheet("Roads", table, filled(table, columns), f"{snapshot.name}: roads", [_NOTE] * ("ahead" in table))
    in_use = table.take(order[sections["retired_on"].isna().to_numpy()[order]])
    return RoadList(sheet, replace(sheet, table=in_use), staleness(snapshot))


def export_roads(snapshot: Snapshot, path: Path, progress: Progress = SILENT, roads: RoadSet | None = None) -> int:
    """Write the list as it is shown, in the shown units, and give its number of rows."""
    format_of(path)
    if caution := staleness(snapshot):
        raise Refusal(caution, "Make it again before you export the roads.")
    snapshot.get(NETWORK).require_readings()
    sheet = list_roads(snapshot, progress).of(roads)
    sheet = replace(sheet, table=shown_rows(snapshot, sheet.table))
    if format_of(path) == ".csv":
        shown = {
            c.heading: (sheet.table[c.key] * c.factor).round(4) if c.decimals is not None else sheet.table[c.key]
            for c in sheet.columns
        }
        sheet = Sheet(sheet.name, pd.DataFrame(shown))
    record = about(snapshot, snapshot.get(LIMITS)) | about_filter(snapshot)
    write_table(path, labelled_sheet(snapshot, sheet), record, progress)
    return len(sheet.table)


def _condition(snapshot: Snapshot, table: pd.DataFrame) -> tuple[list[Column], list[Column]]:
    """Adds the last readings and the forecast to the table. Gives the columns that lead, and the rest."""
    network, limits, units = snapshot.get(NETWORK), snapshot.get(LIMITS), snapshot.get(PREFERENCES).units
    readings, main, columns = last_readings(network), main_indicator(network.measured), {}

    def add(key: str, heading: str, name: str, values: np.ndarray, classes: np.ndarray) -> Column:
        table[key], table[f"{key} class"] = values, pd.Categorical.from_codes(classes, _CLASSES)
        return replace(value_column(key, heading, network.indicators[name], units), class_key=f"{key} class")

    for name, last in readings.items():
        classes = classes_of(*surveyed_chances(network, {name: last}, limits))
        columns[name] = add(f"last {name}", network.indicators[name].label, name, last["value"].to_numpy(), classes)
    table["class"] = pd.Categorical.from_codes(classes_of(*surveyed_chances(network, readings, limits)), _CLASSES)
    table["surveyed"] = pd.concat([last["date"] for last in readings.values()], axis=1).max(axis=1)
    table["works_since"] = pd.Series(network.latest_works).where(network.latest_works > table["surveyed"])
    figures, condition = [columns.pop(main)], Column("class", "Condition", class_key="class")
    ahead = []
    if forecast := forecasts(snapshot).get(main):
        year, median = horizon(snapshot), np.full(len(table), np.nan)
        median[forecast.sections] = forecast.quantiles(year)[P50]
        ahead.append(add("ahead", f"{year}, no works", main, median, likely_classes(network, [forecast], limits, year)))
    dates = [Column("surveyed", "Surveyed"), Column("works_since", "Works since")]
    # A green mark beside planned works is a puzzle, unless its age is in sight too.
    if snapshot.get(SETTINGS).current_year - (years := table["surveyed"].dt.year).median() > OLD_SURVEY_YEARS:
        table["survey_year"] = years.astype("Int64")
        figures.append(Column("survey_year", "Survey"))
    rest = [*ahead, *columns.values(), *[condition] * (not columns), *dates]
    return [*[condition] * bool(columns), *figures], rest

"""What a project holds, as tables to show and to export."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd

from pavedesk.domain.network import DRIVERS, LAYERS, PLACE, SECTIONS, YEARLY, Network
from pavedesk.domain.schema import (
    INTEGER,
    TEXT,
    Schema,
    conform,
)
from pavedesk.domain.streets import STREETS
from pavedesk.domain.treatments import TREATMENT_CLASSES
from pavedesk.domain.units import UnitSystem, distance_unit, shown_unit
from pavedesk.importing.aligning.centre_lines import is_attachment
from pavedesk.importing.delivery import KINDS, REJECTED
from pavedesk.referencing.rows import Places, among, stacked
from pavedesk.reports.columns import Column, filled, is_number, place_columns
from pavedesk.reports.tables import write_table
from pavedesk.reports.workbook import Sheet
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.data.adjustments import retired_sheet
from pavedesk.workspace.data.areas import area_weights
from pavedesk.workspace.data.edits import edit_list, with_origins
from pavedesk.workspace.data.inspections import distresses_sheet
from pavedesk.workspace.data.network import CARRIED_OVER, TYPED
from pavedesk.workspace.data.works import WorksStretches, work_types
from pavedesk.workspace.filter import labelled_sheet, shown
from pavedesk.workspace.state.provenance import SYNTHETIC
from pavedesk.workspace.state.slots import IMPORTS, NETWORK, PREFERENCES
from pavedesk.workspace.state.snapshot import Snapshot

_PLACE = ["section_id", "route", "direction", "from_m", "to_m"]
_LAST = [*STREETS, "area_m2", "part", "divided"]  # after the attributes, whose places other programs rely on


def placed(table: Annotated[pd.DataFrame, Schema(section=INTEGER)], network: Network) -> Places:
    """`table` with the place of each row's `section`. Texts are categories, since a section has many rows."""
    places = network.sections[[*PLACE, *STREETS]].astype(dict.fromkeys([*PLACE[:4], *STREETS], "category"))
    return table.assign(**{name: places[name].array.take(table["section"].to_numpy()) for name in places})


def readings_sheet(snapshot: Snapshot) -> Sheet:
    """All readings, with those that were carried over marked so."""
    network, copies = snapshot.get(NETWORK), snapshot.get(CARRIED_OVER)
    readings = with_origins(snapshot, network.readings) if len(snapshot.get(TYPED)) else network.readings
    if len(copies):
        readings = stacked([readings.assign(note=""), copies.assign(note="carried over")]).sort_values("indicator")
    table = placed(readings.sort_values(["section", "date"], kind="stable"), network)
    units = {name: indicator.unit for name, indicator in network.indicators.items()}
    table = table.assign(unit=table["indicator"].map(units), coverage=table["coverage"].astype(float).round(3))
    columns = [
        *place_columns(network.sections, snapshot.get(PREFERENCES).units),
        *(Column("date", "Date"), Column("indicator", "Indicator"), Column("value", "Value", 3)),
        *(Column("unit", "Unit"), Column("coverage", "Covered", percent=True)),
        *filled(table, [Column("vehicle", "Vehicle"), Column("note", "Note")]),
        *filled(table, [Column("original", "In the file", 3), Column("inspector", "Inspector")]),
    ]
    names = [*_PLACE, "date", "indicator", "value", "unit", "lane", "coverage", "vehicle", "note", *STREETS]
    return Sheet("Readings", table.filter([*names, "original", "inspector"]), columns)


def sections_sheet(snapshot: Snapshot) -> Sheet:
    sections, units = snapshot.get(NETWORK).sections, snapshot.get(PREFERENCES).units
    short, factor = shown_unit("m", units)
    known = [
        Column("length_m", f"Length ({short})", 0, factor),
        *(Column("site", "Site"), Column("district", "District")),
        *(Column("road_class", "Road class"), Column("pavement_type", "Pavement type")),
        *(Column("construction_date", "Built"), Column("lanes", "Lanes", 0)),
        Column("width_m", f"Width ({short})", 1, factor),
        *(Column("area_m2", f"Area ({short}²)", 0, factor**2), Column("divided", "Divided"), Column("part", "Part")),
        *(Column("latitude", "Latitude", 5), Column("longitude", "Longitude", 5)),
    ]
    others = _attribute_columns(sections.drop(columns=list(SECTIONS)))
    table = sections[[*(name for name in sections if name not in _LAST and name != "retired_on"), *_LAST]]
    return Sheet("Sections", table, [*place_columns(sections, units), *filled(sections, [*known, *others])])


def yearly_sheet(snapshot: Snapshot) -> Sheet:
    network = snapshot.get(NETWORK)
    others = _attribute_columns(network.yearly.drop(columns=list(YEARLY)))
    columns = [*place_columns(network.sections, snapshot.get(PREFERENCES).units), Column("year", "Year"), *others]
    table = placed(network.yearly, network)
    return Sheet("By year", table[[*PLACE, "year", *(column.key for column in others), *STREETS]], columns)


def works_sheet(snapshot: Snapshot) -> Sheet:
    """Without dismissed works, which by the engineer's word never took place."""
    network = snapshot.get(NETWORK)
    table = placed(network.works[network.works["status"] != "dismissed"], network)
    table = table.assign(coverage=table["coverage"].astype(float).round(3))
    first = ["section_id", "date", "treatment", "treatment_class", "source", *PLACE[1:]]
    table = table[[*first, *(name for name in table if name not in (*first, "section", *STREETS)), *STREETS]]
    columns = [
        *(Column("date", "Date"), Column("treatment", "Work type"), Column("treatment_class", "Class")),
        *(Column("source", "Source"), Column("coverage", "Covered", percent=True), Column("status", "Status")),
        *(Column("improved", "Improved"), Column("uncertain", "Class uncertain"), Column("note", "Note")),
    ]
    return Sheet("Works", table, [*place_columns(table, snapshot.get(PREFERENCES).units), *filled(table, columns)])


def stretches_sheet(snapshot: Snapshot, stretches: WorksStretches) -> Sheet:
    units = snapshot.get(PREFERENCES).units
    unit, factor = distance_unit(units)
    labels = {name: indicator.label for name, indicator in snapshot.get(NETWORK).indicators.items()}
    improved = stretches.get("improved", pd.Series("", stretches.index)).fillna("")
    worded = {names: ", ".join(labels.get(name, name) for name in names.split(", ")) for names in improved.unique()}
    table = stretches.assign(
        shown_improved=improved.map(worded),
        state=stretches["status"].replace("", "recorded"),
        shown_class=stretches["treatment_class"] + np.where(stretches.get("uncertain", False), " (uncertain)", ""),
    )
    places = place_columns(table, units)
    columns = [
        *(places[1:] if (table["sections"] > 1).any() and table["from_m"].notna().all() else places),
        *(Column("length_m", f"Length ({unit})", 2, factor), Column("date", "Date"), Column("state", "Status")),
        *(Column("shown_class", "Class"), Column("shown_improved", "Improved"), Column("seen", "Seen on")),
        *(Column("treatment", "Work type"), Column("note", "Note")),
    ]
    return Sheet("Works", table, filled(table, columns))


def work_types_sheet(snapshot: Snapshot) -> Sheet:
    table = work_types(snapshot)
    columns = [Column("treatment", "Work type"), Column("records", "Records", 0), Column("meaning", "Class")]
    table = table.assign(meaning=table["treatment_class"].map(TREATMENT_CLASSES))
    return Sheet("Work types", table, [*columns, Column("decided_by", "Decided by")])


def edits_sheet(snapshot: Snapshot) -> Sheet:
    table = edit_list(snapshot)
    table = table.assign(number=table.index + 1)
    columns = [Column("number", "No."), Column("edit", "Edit"), *place_columns(table, snapshot.get(PREFERENCES).units)]
    columns += [Column("date", "Date"), Column("what", "What"), Column("note", "Note")]
    return Sheet("Edits", table, filled(table, columns))


def rejected_sheet(snapshot: Snapshot) -> Sheet:
    deliveries = [snapshot.get(imported.slot) for imported in snapshot.get(IMPORTS) if imported.rejected]
    table = stacked([each.rejected.assign(file=each.file, sheet=each.sheet) for each in deliveries])
    table = conform(table, Schema(file=TEXT, **REJECTED, sheet=TEXT))
    columns = [Column("file", "File"), *filled(table, [Column("sheet", "Sheet")])]
    return Sheet("Rejected", table, [*columns, *(Column(name, name.capitalize()) for name in REJECTED)])


def files_sheet(snapshot: Snapshot) -> Sheet:
    indicators = snapshot.get(NETWORK).indicators
    rows = [
        (
            number,
            each.name,
            "Centre lines" if each.kind == "drivers" and is_attachment(snapshot.get(each.slot)) else KINDS[each.kind],
            "–".join(map(str, dict.fromkeys(each.years))),
            ", ".join(indicators[name].label for name in each.indicators if name in indicators),
            each.rows,
            each.rejected,
            ", ".join(["a correction"] * each.replaces + ["snapped to the grid"] * each.snap),
        )
        for number, each in enumerate(snapshot.get(IMPORTS), 1)
    ]
    table = pd.DataFrame(rows, columns=["number", "file", "kind", "years", "indicators", "rows", "rejected", "note"])
    columns = [Column(name, name.capitalize(), 0 if name in ("rows", "rejected") else None) for name in table]
    return Sheet("Files", table, [Column("number", "No."), *filled(table, columns[1:])])


def years_sheet(snapshot: Snapshot) -> Sheet:
    """By year: how much was surveyed, and each indicator's mean by area."""
    network, units = snapshot.get(NETWORK), snapshot.get(PREFERENCES).units
    lengths = network.sections["length_m"]
    weights = area_weights(snapshot)
    year, section = network.readings["date"].dt.year.to_numpy(), network.readings["section"].to_numpy()
    first = year.min() if len(year) else 0
    surveyed = np.zeros((year.max(initial=first) - first + 1, len(lengths)), dtype=bool)
    surveyed[year - first, section] = True
    table = pd.DataFrame({"year": first + np.arange(len(surveyed)), "sections": surveyed.sum(axis=1)})
    table["length_m"] = [lengths[each].sum(min_count=1) for each in surveyed]
    unit, factor = distance_unit(units)
    columns = [
        Column("year", "Year"),
        Column("sections", "Sections", 0),
        Column("length_m", f"Length ({unit})", 1, factor),
    ]
    for name, indicator in network.measured.items():
        own = (network.readings["indicator"] == name).to_numpy()
        weight, values = weights[section[own]], network.readings["value"].to_numpy()[own]
        sums, total = (pd.Series(np.bincount(year[own] - first, each)) for each in (weight * values, weight))
        table[f"mean {name}"] = sums / total
        _, factor, decimals = indicator.shown(units)
        columns.append(Column(f"mean {name}", indicator.heading(units), decimals, factor))
    table = table[table["sections"] > 0].iloc[::-1].reset_index(drop=True)
    return Sheet("Surveys by year", table, filled(table, columns))


def section_readings(network: Network, section: int, units: UnitSystem) -> Sheet:
    """One section's readings, newest first, each in its shown unit."""
    table = network.readings[network.readings["section"] == section].sort_values("date", ascending=False, kind="stable")
    indicators = [network.indicators[name] for name in table["indicator"]]
    texts = [indicator.text(value, units, 1) for indicator, value in zip(indicators, table["value"], strict=True)]
    table = table.assign(label=[indicator.label for indicator in indicators], shown=texts)
    columns = [Column("date", "Date"), Column("label", "Indicator"), Column("shown", "Reading")]
    columns += [Column("coverage", "Covered", percent=True), *filled(table, [Column("vehicle", "Vehicle")])]
    return Sheet("Readings", table, columns)


EXPORTS: dict[str, Callable[[Snapshot], Sheet]] = {
    "surveys": readings_sheet,
    "sections": sections_sheet,
    "treatments": works_sheet,
    "rejected": rejected_sheet,
    "yearly": yearly_sheet,
    "retired": retired_sheet,
    "distresses": distresses_sheet,
}
OF_NO_SECTION = ("rejected", "retired")  # so no filter narrows them


def export_table(snapshot: Snapshot, path: Path, progress: Progress, *, name: str) -> int:
    """Write one of EXPORTS, for the sections that the filter shows. Gives its number of rows."""
    sheet = EXPORTS[name](snapshot)
    if snapshot.filter and name not in OF_NO_SECTION:
        ids = snapshot.get(NETWORK).sections["section_id"][shown(snapshot)]
        sheet = labelled_sheet(snapshot, replace(sheet, table=sheet.table[among(sheet.table["section_id"], ids)]))
    export_sheet(snapshot, sheet, path, progress)
    return len(sheet.table)


def export_sheet(snapshot: Snapshot, sheet: Sheet, path: Path, progress: Progress) -> None:
    """Write it as CSV or XLSX, with the files that it came from."""
    about = {"Project": snapshot.name, "Files": ", ".join(imported.name for imported in snapshot.get(IMPORTS))}
    write_table(path, sheet, about | ({"Note": SYNTHETIC} if snapshot.get(PREFERENCES).synthetic else {}), progress)


def _attribute_columns(table: pd.DataFrame) -> list[Column]:
    def decimals(values: pd.Series) -> int | None:
        top = values.head(1000).dropna()
        return 2 if is_number(top) and (top.round(2) != top).any() else None

    return [Column(name, (DRIVERS | LAYERS).get(name, name), decimals(table[name])) for name in table]

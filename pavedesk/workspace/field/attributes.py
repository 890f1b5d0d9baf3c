"""Correcting what the files say about a section: its name, class, size or any other attribute."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from pavedesk.domain.network import DRIVERS, LAYERS, SECTIONS, WORKS, YEARLY, Network
from pavedesk.importing.aligning.typed_sections import OF_ONE_SECTION
from pavedesk.importing.roles import ROLES, STORED_AS
from pavedesk.referencing.locator import Locator
from pavedesk.referencing.own_sections import AGENCY_ID
from pavedesk.referencing.place import Place
from pavedesk.referencing.rows import SOURCE_ROWS, stacked
from pavedesk.referencing.sectioning import is_derived
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.data.network import EDITS, rebuild
from pavedesk.workspace.field.values import day_or_year_of, measure, past_day
from pavedesk.workspace.state.slots import NETWORK, indicators_of
from pavedesk.workspace.state.snapshot import Snapshot

# The columns that every section has and that can be typed, in the order of a form.
USUAL = (
    *("street", "from_street", "to_street", "road_class", "district", "pavement_type"),
    *("length_m", "width_m", "area_m2", "lanes", "construction_date"),
)
ROLE_OF = {STORED_AS.get(name, name): role for name, role in ROLES.items()}
_SHORT_NAMES = {
    **{"name": "street", "from": "from_street", "to": "to_street", "class": "road_class", "ward": "district"},
    **{"surface": "pavement_type", "length": "length_m", "width": "width_m", "area": "area_m2"},
    **{"built": "construction_date", "id": "section_id"},
}
# What places a row or is derived, and so is no attribute to type.
_FIXED = {*SECTIONS, *SOURCE_ROWS, *WORKS, *YEARLY, AGENCY_ID, "road", "on_grid", "former_id", "value"} - {*USUAL}

Value = str | float


def edit_sections(
    draft: Snapshot, place: Place, values: Mapping[str, Value], progress: Progress, *, note: str = ""
) -> Snapshot:
    """A draft in which the sections at a place have these values, by column. An empty text clears one.

    A number is in the stored unit, and a text names its unit. A column that the project lacks is added, as text.
    """
    network, edits = draft.get(NETWORK), draft.get(EDITS)
    positions = (locator := Locator(network.sections)).require(place)
    sections, tables = network.sections.take(positions), []
    named = {column_named(name, network): value for name, value in values.items()}
    if not named:
        raise Refusal("Nothing was changed.", "Give at least one attribute a new value.")
    for column in sorted(named, key="area_m2".__eq__):  # the area last, so that it does not follow the others
        refuse_fixed(draft, column)
        if column == "length_m" and sections["from_m"].notna().any():
            raise Refusal("That section's length follows from its chainage.", "Split it, or correct its file.")
        if column in OF_ONE_SECTION and is_derived(sections).any():
            raise Refusal(f"A section that PaveDesk cut has no {ROLE_OF[column].label.lower()} of its own.")
        value = typed_value(column, named[column], network)
        if column in DRIVERS and pd.isna(value):
            raise Refusal(f"{DRIVERS[column]} is kept by year, and cannot be cleared.", "Give a number.")
        text = value if isinstance(value, str) else "" if pd.isna(value) else f"{value:.10g}"
        number = np.nan if isinstance(value, str) else value
        tables.append(locator.rows_of(positions).assign(column=column, text=text, number=number))
    typed = stacked(tables).assign(date=pd.Timestamp(date.today()), note=note.strip())
    return rebuild(draft.put(EDITS, replace(edits, attributes=stacked([edits.attributes, typed]))), progress)


def further_columns(network: Network) -> list[str]:
    """The attributes that a project has beyond the USUAL ones, and vehicles a day."""
    columns = [*network.sections, *(name for name in network.yearly if name in DRIVERS), "aadt"]
    return [name for name in dict.fromkeys(columns) if name not in {*_FIXED, *USUAL}]


def column_named(name: str, network: Network) -> str:
    """The project's column of that name in any case, else the one that it is short for, else the name itself."""
    if not (name := name.strip()):
        raise Refusal("An attribute needs a name.")
    known = {each.casefold(): each for each in (*DRIVERS, *LAYERS, *network.sections)}
    return name if name in network.sections else (_SHORT_NAMES | known).get(name.casefold(), name)


def refuse_fixed(snapshot: Snapshot, column: str) -> None:
    if column in _FIXED or column.casefold() in indicators_of(snapshot):
        raise Refusal(f"'{column}' is no attribute that can be typed.", f"Choose among {', '.join(USUAL)} or your own.")


def typed_value(column: str, value: Value, network: Network) -> Value:
    """A number in the stored unit where the column holds numbers, and else text, with a date as 2015-07-01."""
    role = ROLE_OF.get(column) if column in (*USUAL, *DRIVERS, *LAYERS) else None
    numeric = (
        role.form == "number" if role else column in network.sections and network.sections[column].dtype.kind == "f"
    )
    text = "" if pd.isna(value) else value.strip() if isinstance(value, str) else f"{value:.10g}"
    if not text:
        return np.nan if numeric else ""
    if role and role.form == "date":
        return past_day(day_or_year_of(text), "Give the day or the year in which it was built.").isoformat()
    if not numeric:
        return text
    label, units = (role.label, dict(role.units)) if role else (column, {})
    if column in ("temperature_c", "freeze_index"):  # in °C, as their names say
        units = {}
    number = measure(text, label, units, None if units else "") if isinstance(value, str) else float(value)
    if role and not role.valid[0] <= number <= role.valid[1]:
        stored = next((unit for unit, size in units.items() if size == 1), "")
        raise Refusal(
            f"{label} cannot be {text}.",
            f"It runs from {role.valid[0]:g} to {role.valid[1]:,.0f} {stored}".strip() + ".",
        )
    return round(number, 6)


def attribute_label(column: str) -> str:
    """What people call a column of the sections. A file's own column keeps its name."""
    return ROLE_OF[column].label if column in SECTIONS and column in ROLE_OF else column

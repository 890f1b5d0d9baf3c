"""Adding sections, and splitting one. Either is kept as a small sections file, which is aligned like any other."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from pavedesk.domain.network import SECTIONS, Network
from pavedesk.domain.schema import Schema, conform
from pavedesk.domain.streets import STREETS
from pavedesk.domain.units import UnitSystem, distance_unit, shown_unit
from pavedesk.domain.wording import counted
from pavedesk.importing.delivery import Delivery
from pavedesk.referencing import axis
from pavedesk.referencing.locator import Locator
from pavedesk.referencing.own_sections import AGENCY_ID
from pavedesk.referencing.parts import without_part
from pavedesk.referencing.place import Place
from pavedesk.referencing.rows import stacked, stated, text_of
from pavedesk.referencing.sectioning import is_derived
from pavedesk.referencing.streets import Streets, block_keys, block_names, street_keys
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import Part, Progress
from pavedesk.workspace.data.adjustments import former_ids
from pavedesk.workspace.data.network import EDITS, add_deliveries, rebuild
from pavedesk.workspace.field.attributes import Value, column_named, refuse_fixed, typed_value
from pavedesk.workspace.field.readings import checked_value, record_entries
from pavedesk.workspace.field.values import past_day
from pavedesk.workspace.state.slots import IMPORTS, NETWORK, PREFERENCES, indicators_of
from pavedesk.workspace.state.snapshot import Snapshot

_PLACING = ("section_id", "route", "direction", "from_m", "to_m")
_SHORTEST_PART_M = 2


def add_sections(
    draft: Snapshot,
    sections: Sequence[Mapping[str, Value]],
    progress: Progress,
    *,
    rated: date | int | None = None,
    units: UnitSystem | None = None,
) -> Snapshot:
    """A draft with new sections, each given as `edit_sections` takes its values, with a street or a `section_id`.

    A value under an indicator's name is a reading of the day `rated`. An empty project takes `units` as its own.
    """
    if units and not draft.get(IMPORTS):
        draft = draft.put(PREFERENCES, replace(draft.get(PREFERENCES), units=units))
    rows, readings = _typed_rows(draft, sections)
    ids, before = rows["section_id"], draft.get(NETWORK)
    _refuse_known(draft, rows)
    name = f"Typed in: {ids.iat[0]}" + (f" and {len(ids) - 1:,} more" if len(ids) > 1 else "")
    draft = add_deliveries(draft, [_delivery(draft, name, rows)], Part(progress, 0, 0.8), keep_both=True)
    after = draft.get(NETWORK)
    if len(changed := _changed(before, after)):
        raise Refusal(
            f"That would take the place of {counted(len(changed), 'section')}, such as '{changed[0]}'.",
            "Split or edit the section that is there.",
        )
    if readings.empty:
        return draft
    if rated is None:
        raise Refusal("The readings need their date.")
    found = Locator(after.sections).pieces(conform(rows, SECTIONS))[["at", "section"]]
    day = pd.Timestamp(past_day(rated, "Record a reading once it is taken."))
    return record_entries(draft, readings.merge(found).assign(date=day), Part(progress, 0.8, 1))


def split_section(
    draft: Snapshot, place: Place, at_m: float, progress: Progress, *, cross_street: str = "", ids: Sequence[str] = ()
) -> tuple[Snapshot, dict[str, list[str]]]:
    """A draft in which the section at a place is two, and by the id of each of its directions the ids of the parts.

    `at_m` is a chainage, or on a section without any the distance from its start. Both parts keep its history.
    """
    network, units = draft.get(NETWORK), draft.get(PREFERENCES).units
    positions = Locator(network.sections).require(place)
    sections = network.sections.take(positions)
    own = sections.get(AGENCY_ID, sections["section_id"])
    if is_derived(sections).all():
        if ids or cross_street:
            raise Refusal("A section that PaveDesk cut is named for its chainage.", "Give only where to split it.")
        inside = sections[(sections["from_m"] < at_m) & (at_m < sections["to_m"])]
        _share_at(inside.iloc[0] if len(inside) else sections.iloc[0], at_m, units)
        edits, cuts = draft.get(EDITS), inside[["route", "direction", "lane"]].assign(from_m=at_m, to_m=at_m)
        return rebuild(draft.put(EDITS, replace(edits, cuts=stacked([edits.cuts, cuts]))), progress), {}
    if own.nunique() > 1:
        raise Refusal(f"{counted(own.nunique(), 'section')} lie there.", "Name the one to split.")
    whole = sections.iloc[0]
    share = _share_at(whole, at_m, units)
    parts = _parts(whole, own.iat[0], share, cross_street.strip(), ids, units)
    _refuse_known(draft, parts)
    ended = pd.DataFrame({"section_id": [own.iat[0]], "retired_on": pd.Timestamp(date.today())})
    rows = stacked([parts, ended])
    if (bare := without_part(own).iat[0]) != own.iat[0]:
        rows = rows.assign(part=whole["part"]).replace({"section_id": own.iat[0], "former_id": own.iat[0]}, bare)
    if len(sections) == 1:
        rows["direction"], rows["lane"] = whole["direction"], whole["lane"]
    line = _split_line(network, positions[0], share) if pd.isna(whole["from_m"]) else pd.DataFrame()
    delivery = replace(_delivery(draft, f"Split: {own.iat[0]}", rows), vertices=line)
    draft = add_deliveries(draft, [delivery], progress, keep_both=True)
    after = draft.get(NETWORK)
    new = after.sections[~after.sections["section_id"].isin(network.sections["section_id"])]
    if set(_changed(network, after)) != set(sections["section_id"]) or len(new) != 2 * len(sections):
        raise Refusal(f"'{own.iat[0]}' cannot be split without changing other sections.", "Correct its file instead.")
    successors = {own.iat[0]: list(new["section_id"])}
    for side in sections.itertuples() if len(sections) > 1 else ():
        alike = (new["direction"] == side.direction) & (new["lane"] == side.lane)
        successors[side.section_id] = list(new["section_id"][alike])
    return draft, successors


def _typed_rows(snapshot: Snapshot, sections: Sequence[Mapping[str, Value]]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The sections in stored units, and their readings, each with its section's row as `at`."""
    network, indicators, units = snapshot.get(NETWORK), indicators_of(snapshot), snapshot.get(PREFERENCES).units
    rows, readings = list[dict[str, Any]](), []
    for at, values in enumerate(sections):
        row: dict[str, Any] = {}
        if all(pd.isna(value) or value == "" for value in values.values()):
            continue
        try:
            for name, value in values.items():
                if pd.isna(value) or value == "":
                    continue
                if indicator := indicators.get(name.casefold()):
                    readings.append((len(rows), indicator.name, checked_value(indicator, value, units)))
                elif (column := column_named(name, network)) in ("from_m", "to_m"):
                    row[column] = float(value)
                else:
                    if column not in _PLACING:
                        refuse_fixed(snapshot, column)
                    row[column] = typed_value(column, value, network)
            if not (row.get("street") or row.get("section_id")):
                raise Refusal("A section needs a street or an id.")
        except Refusal as refusal:
            raise Refusal(f"Row {at + 1}: " * (len(sections) > 1) + refusal.cause, refusal.remedy) from None
        rows.append(row)
    if not rows:
        raise Refusal("There are no sections to add.", "Give at least one street.")
    table = pd.DataFrame(rows)
    ids = text_of(table, "section_id")
    table["section_id"] = ids.where(ids != "", block_names(table))
    return table, pd.DataFrame(readings, columns=["at", "indicator", "value"])


def _refuse_known(snapshot: Snapshot, rows: pd.DataFrame) -> None:
    """A road that is listed twice would be paid for twice."""
    sections = snapshot.get(NETWORK).sections
    taken = pd.concat(
        [sections["section_id"], sections.get(AGENCY_ID, sections["section_id"][:0]), former_ids(snapshot)]
    )
    by_name = rows["section_id"] == block_names(rows)

    def keys(table: pd.DataFrame) -> pd.Series:
        blocks = block_keys(table)
        return blocks.where(blocks != "", street_keys(text_of(table, "street")))

    own = keys(rows)
    twice = rows["section_id"].duplicated() | by_name & own.duplicated()
    if twice.any():
        raise Refusal(f"'{rows['section_id'][twice].iat[0]}' is given twice.", "Give each its cross streets, or an id.")
    if (known := rows["section_id"].isin(taken) | by_name & own.isin(keys(sections))).any():
        raise Refusal(
            f"The project has '{rows['section_id'][known].iat[0]}' already, or had it.",
            "Edit that section, or give the new one other cross streets or an id of its own.",
        )


def _delivery(snapshot: Snapshot, name: str, rows: pd.DataFrame) -> Delivery:
    rows = rows[[column for column in rows if stated(rows[column]).any()]]
    streets = list(STREETS) if {"from_street", "to_street"} & set(rows) else []
    typed = {column: SECTIONS[column] for column in (*rows, *streets) if column in SECTIONS}
    rows = conform(rows, Schema(**typed))
    rows = rows.fillna(dict.fromkeys(rows.select_dtypes("str"), ""))
    unit = distance_unit(snapshot.get(PREFERENCES).units)[0] if "from_m" in rows else ""
    rows.insert(0, "row", np.arange(1, len(rows) + 1, dtype="int32"))
    return Delivery(name, "", "sections", rows, chainage_unit=unit, typed=True)


def _changed(before: Network, after: Network) -> list[str]:
    """The ids of the sections that are gone, or have another length."""
    position = after.positions(before.sections["section_id"])
    lengths = after.sections["length_m"].reindex(position).to_numpy()
    return list(before.sections["section_id"][(position < 0) | (np.abs(lengths - before.sections["length_m"]) > 0.5)])


def _share_at(section: pd.Series, at_m: float, units: UnitSystem) -> float:
    """How much of the section lies before the split."""
    by_chainage = pd.notna(section["from_m"])
    start, end = (section["from_m"], section["to_m"]) if by_chainage else (0, section["length_m"])
    if pd.isna(end):
        raise Refusal(f"The length of '{section['section_id']}' is not known.", "Give it a length first.")
    if end - start - section["length_m"] > _SHORTEST_PART_M:
        raise Refusal(f"'{section['section_id']}' comes in several pieces.", "Correct its file instead.")
    if not start + _SHORTEST_PART_M <= at_m <= end - _SHORTEST_PART_M:
        (unit, factor), decimals = (distance_unit(units), 3) if by_chainage else (shown_unit("m", units), 0)
        ends = f"{start * factor:.{decimals}f} and {end * factor:.{decimals}f} {unit}"
        raise Refusal(f"That is not within '{section['section_id']}'.", f"Split it between {ends}.")
    return float((at_m - start) / (end - start))


def _parts(whole: pd.Series, own: str, share: float, cross: str, ids: Sequence[str], units: UnitSystem) -> pd.DataFrame:
    shares = np.array([share, 1 - share])
    parts = pd.DataFrame({name: (whole[name] * shares).round(4) for name in ("length_m", "area_m2")})
    parts = parts.assign(former_id=own, **whole[["route", "street", "latitude", "longitude"]])
    if pd.notna(whole["from_m"]):
        middle = round(whole["from_m"] + share * (whole["to_m"] - whole["from_m"]), 4)
        parts = parts.assign(
            from_m=[whole["from_m"], middle], to_m=[middle, whole["to_m"]], route=without_part(parts["route"])
        )
    if cross or (whole["from_street"] + whole["to_street"] and pd.isna(whole["from_m"])):
        unit, factor = shown_unit("m", units)
        start = whole["from_street"] or "start"
        cross = cross or f"{parts['length_m'].iat[0] * factor:.0f} {unit} from {start}"
        parts = parts.assign(from_street=[start, cross], to_street=[cross, whole["to_street"]])
    if ids:
        if len(ids) != 2 or not all(map(str.strip, ids)):
            raise Refusal("The two parts need an id each.")
        return parts.assign(section_id=[each.strip() for each in ids])
    if own == block_names(whole.to_frame().T).iat[0] and "from_street" in parts:
        return parts.assign(section_id=block_names(parts))
    return parts.assign(section_id=[f"{without_part(pd.Series([own])).iat[0]}-{number}" for number in (1, 2)])


def _split_line(network: Network, section: int, share: float) -> pd.DataFrame:
    """VERTICES for rows 1 and 2. A line may be drawn either way, so the cross streets' lines say where it starts."""
    line = network.lines[network.lines["section"] == section]
    if len(line) < 2:
        return pd.DataFrame()
    scale, degrees = np.array([np.cos(np.radians(line["latitude"].iat[0])), 1]), ["longitude", "latitude"]
    streets, forward = Streets(network.sections), 0.0
    for name, sign in (("from_street", 1), ("to_street", -1)):
        crossing = np.setdiff1d(streets.named(network.sections[name].iat[section]), [section])
        if len(others := network.lines.loc[network.lines["section"].isin(crossing), degrees].to_numpy()):
            first, last = (np.hypot(*((others - end) * scale).T).min() for end in line[degrees].to_numpy()[[0, -1]])
            forward += sign * (last - first)
    line = line if forward >= 0 else line.iloc[::-1]
    points, part = line[degrees].to_numpy(), line["part"].to_numpy()
    along = np.cumsum(np.r_[0, np.hypot(*(np.diff(points, axis=0) * scale).T)] * ~axis.firsts(part))
    at = max(int(np.searchsorted(along, share * along[-1])), 1)
    cut = [np.interp(share * along[-1], along[at - 1 : at + 1], each[at - 1 : at + 1]) for each in points.T]
    vertices = pd.DataFrame(np.insert(points, [at, at], cut, axis=0), columns=degrees)
    return vertices.assign(row=1 + (vertices.index > at), part=np.insert(part, [at, at], part[at]))

"""Working out the figures of an import's account, from its tables and from the network before and after."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from pavedesk.domain.dates import calendar_years
from pavedesk.domain.network import PLACE, Network, Readings, Sections
from pavedesk.importing.aligning.alignment import Alignment
from pavedesk.importing.delivery import Delivery
from pavedesk.importing.roles import ATTRIBUTE, IGNORE
from pavedesk.programme.inputs.settings import ProgrammeSettings
from pavedesk.programme.pavements.quantities import quantities
from pavedesk.referencing import axis
from pavedesk.referencing.layout import Layout
from pavedesk.referencing.locator import Locator
from pavedesk.referencing.own_sections import AGENCY_ID
from pavedesk.referencing.roads import numbered
from pavedesk.referencing.rows import text_of
from pavedesk.workspace.importing.account import ColumnAccount, Extent, IndicatorAccount, Match, TableAccount
from pavedesk.workspace.importing.previews import Preview

_DAYS = 1 << 20  # more than lie between any two dates


def table_account(preview: Preview) -> TableAccount:
    table, found = preview.table, preview.found
    if not preview.included:
        why = "it is hidden" if table.sheet.hidden else "it is not a table of road data"
        return TableAccount(name=preview.name, left_out="it was not chosen" if preview.decided else why)
    used, listed, flagged = np.zeros((3, table.rows.max() + 1), dtype=bool)
    reasons = Counter[str]()
    for delivery in found.deliveries:
        rows, rejected = delivery.rows, delivery.rejected
        empty = np.all([np.isnan(rows[name].to_numpy()) for name in delivery.indicators], axis=0)
        used[rows["row"].to_numpy()[~empty if delivery.indicators else ...]] = True
        used[delivery.distresses["row"]] = True
        if delivery.indicators and "flag" in rows:
            flagged[rows["row"][rows["flag"] != ""]] = True
        if len(rejected):
            listed[rejected["row"]] = True
            for (header, reason), count in rejected.value_counts(["column", "reason"]).to_dict().items():
                reasons[f"'{header}', {reason}" if header else reason] += count
    blank = int(np.sum(~(used | listed)[table.rows])) if found.kind == "surveys" and not found.samples_used else 0
    with_role = [use for use in found.uses_as_read if use.role not in (ATTRIBUTE, IGNORE)]
    return TableAccount(
        name=preview.name,
        kind=found.kind,
        rows_in=len(table.rows),
        rows_accepted=found.samples_used or int(used.sum()),
        rows_flagged=0 if found.samples_used else int(np.sum(used & flagged)),
        rejected=dict(reasons),
        columns=tuple(ColumnAccount(header=use.header, role=use.role, unit=use.unit) for use in with_role),
        attributes=tuple(use.header for use in found.uses_as_read if use.role == ATTRIBUTE),
        notes=(*found.notes, *[f"Rows that give no reading: {blank:,}."] * bool(blank)),
    )


def sections_reached(layout: Layout, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of the layout's survey rows that are marked, cut at section ends: each piece's section in it, and its row."""
    places = layout.surveys.loc[rows, ["section", "road", "from_m", "to_m", "date"]]
    at, section, _ = layout.pieces(places)
    return section, np.flatnonzero(rows)[at]


def readings_from(network: Network, layout: Layout, positions: Collection[int]) -> Readings:
    """The readings to which the imports at these positions gave rows."""
    own, readings = layout.surveys["source"].isin(positions).to_numpy(), network.readings
    if own.all():
        return readings
    readings = readings[readings["date"].isin(layout.surveys["date"][own].unique())]
    held = pd.Index(_visits(readings["section"].to_numpy(), readings["date"].to_numpy()))
    section, row = sections_reached(layout, own)
    visits = _visits(network.positions(layout.sections["section_id"])[section], layout.surveys["date"].to_numpy()[row])
    given = np.zeros(len(readings), dtype=bool)
    for name in readings["indicator"].unique():
        measured = layout.surveys[name].notna().to_numpy()[row]
        ours = (readings["indicator"] == name).to_numpy()
        given[ours] = held[ours].isin(visits[measured])
    return readings[given]


def _visits(section: np.ndarray, date: np.ndarray) -> np.ndarray:
    return np.asarray(section.astype("int64") * _DAYS + date.astype("datetime64[D]").astype("int64"))


def years_of(readings: Readings) -> tuple[int, ...]:
    return tuple(np.unique(calendar_years(pd.unique(readings["date"].to_numpy()))).astype(int).tolist())


def indicator_accounts(network: Network, readings: Readings, surveys: Sequence[Delivery]) -> list[IndicatorAccount]:
    """For each indicator of these surveys, of which `readings` were made."""
    accounts, values = [], readings["value"].to_numpy()
    for name, indicator in network.indicators.items():
        if given := [int(each.rows[name].count()) for each in surveys if name in each.indicators]:
            own = values[(readings["indicator"] == name).to_numpy()]
            lowest, mean, highest = (float(of(own)) if len(own) else None for of in (np.min, np.mean, np.max))
            figures = {"lowest": lowest, "mean": mean, "highest": highest}
            accounts.append(IndicatorAccount(indicator=indicator, values_in=sum(given), readings=len(own), **figures))
    return accounts


def extent_of(sections: Sections, settings: ProgrammeSettings) -> Extent:
    """Directions and lanes that lie side by side count once in the centre line. Lanes are as a plan prices them."""
    has_length = sections["length_m"] > 0
    measured = (sections if has_length.all() else sections[has_length]).reset_index(drop=True)
    if measured.empty:
        return Extent(sections=len(sections), without_length=len(sections))
    paved = quantities(measured, settings)
    return Extent(
        sections=len(sections),
        centre_line_m=centre_line_m(measured),
        lane_m=float(np.sum(paved.length_m * paved.lanes)),
        without_length=len(sections) - len(measured),
        lanes_assumed=int(paved.lanes_assumed.sum()),
    )


def centre_line_m(sections: Sections) -> float:
    """On each route, the length of its longest road, and whatever chainage only its other roads reach."""
    ranged = (sections["to_m"] > sections["from_m"]) & ((sections["direction"] != "") | (sections["lane"] != ""))
    others, along = sections[~ranged], sections[ranged]
    alone = others["length_m"].groupby(others[AGENCY_ID]).max() if AGENCY_ID in others else others["length_m"]
    if along.empty:
        return float(alone.sum())
    # Where chainage starts afresh in each section, the section is the route.
    route = along["route"].where(along["route"] != "", along.get(AGENCY_ID, along["section_id"]))
    line = numbered(along.assign(route=route), ["route", "part"])[0]
    covered = axis.united(axis.stretches(line, along))
    longest = along["length_m"].groupby([line, along["direction"], along["lane"]]).sum().groupby(level=0).max()
    reached = np.bincount(axis.road_of(covered.start), (covered.end - covered.start) / axis.TICKS_PER_M)
    laid = along["length_m"].groupby(line).sum()
    return float(alone.sum() + np.clip(reached, longest.to_numpy(), laid.to_numpy()).sum())


def match_of(
    before: Network, after: Network, aligned: Alignment, positions: Collection[int], settings: ProgrammeSettings
) -> Match:
    """How the imports at these positions lie on the network that was there `before` them."""
    layout = aligned.layout
    own = layout.surveys["source"].isin(positions).to_numpy()
    surveyed = np.unique(sections_reached(layout, own)[0])
    ids = layout.sections["section_id"].take(surveyed)
    surveyed, ids = (each[after.positions(ids) >= 0] for each in (surveyed, ids))
    known = before.positions(ids) >= 0
    if not known.all() and (after.positions(before.sections["section_id"]) < 0).any():
        # Sections that were cut again have new ids, but lie where earlier surveys do.
        known |= np.isin(surveyed, sections_reached(layout, ~own)[0])
    others = [rows[rows["source"].isin(positions)] for kind, rows in aligned.rows.items() if kind != "surveys"]
    return Match(
        sections=len(surveyed),
        sections_matched=int(known.sum()),
        other_rows=sum(map(len, others)),
        other_rows_matched=sum(_rows_on(before.sections, aligned.placeable(rows)) for rows in others if len(rows)),
        before=extent_of(before.sections, settings),
        after=extent_of(after.sections, settings),
    )


def _rows_on(sections: Sections, rows: pd.DataFrame) -> int:
    names = [*PLACE, *(name for name in ("district", "station", "latitude", "longitude") if name in rows)]
    place, places = numbered(rows.assign(district=text_of(rows, "district")), names)
    return int(np.isin(place, Locator(sections).pieces(places)["at"]).sum())

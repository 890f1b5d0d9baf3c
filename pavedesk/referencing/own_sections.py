"""The agency's own sections: those that an inventory or a survey names by id."""

import numpy as np
import pandas as pd

from pavedesk.domain.network import PLACE
from pavedesk.referencing import axis
from pavedesk.referencing.roads import ROAD, agree, joined, numbered
from pavedesk.referencing.rows import PLACED, Places, SourceRows, among

# The id as the agency writes it. It differs from `section_id` where one id stands for several lanes or directions.
AGENCY_ID = "agency_id"
EXTENT = ["from_m", "to_m", "length_m"]


def own_sections(inventory: SourceRows, surveys: SourceRows) -> tuple[Places, pd.Series]:
    """From rows that have ids: the sections, and the id of the section to which each survey row belongs."""
    if inventory.empty and surveys.empty:
        ids = surveys["section_id"]
        return surveys[PLACE].assign(length_m=np.nan, **{AGENCY_ID: ids}), ids
    inventory, surveys = (rows[list(PLACED)].rename(columns={"section_id": AGENCY_ID}) for rows in (inventory, surveys))
    split = {name: _ids_with_several(name, inventory).union(_ids_with_several(name, surveys)) for name in ROAD}
    inventory, surveys = (rows.assign(section_id=_told_apart(rows, split)) for rows in (inventory, surveys))
    listed, surveyed = _described(inventory), _described(surveys)

    # An inventory's row for a whole section describes each surveyed lane of it.
    whole = listed.reindex(surveyed[AGENCY_ID]).set_axis(surveyed.index)
    divided = surveyed.loc[surveyed.index != surveyed[AGENCY_ID], AGENCY_ID]
    sections = listed.drop(divided, errors="ignore").combine_first(whole[["route", *EXTENT]]).combine_first(surveyed)
    sections = sections.astype(dict.fromkeys([AGENCY_ID, *ROAD], "str")).fillna(dict.fromkeys(ROAD, ""))
    return sections.reset_index(names="section_id"), surveys["section_id"]


def by_chainage(rows: Places, sections: Places) -> Places:
    """The rows, with each id of one of these sections exchanged for the stretch of road that it stands for."""
    if sections.empty:
        return rows
    named = among(rows["section_id"], sections[AGENCY_ID])
    if not named.any():
        return rows
    places = sections[[AGENCY_ID, *ROAD, "from_m", "to_m"]].rename(columns=lambda name: f"own {name}")
    found = rows[named].merge(places, left_on="section_id", right_on=f"own {AGENCY_ID}")
    for name in ("direction", "lane"):
        ours, theirs = found[name], found[f"own {name}"]
        found = found.assign(**{name: ours.where(ours != "", theirs)})[agree(ours, theirs)]
    # Where chainage starts afresh in each section, the section is the route.
    route = found["own route"].where(found["own route"] != "", found["section_id"])
    ends = {name: found[name].fillna(found[f"own {name}"]) for name in ("from_m", "to_m")}
    found = found.assign(section_id="", route=route, **ends)
    return pd.concat([rows[~named], found[rows.columns]], ignore_index=True)


def _ids_with_several(column: str, rows: pd.DataFrame) -> pd.Index:
    # Routes are renamed over the years, so only two at once show that ids start afresh on each route.
    within = [AGENCY_ID, "date"] if column == "route" else [AGENCY_ID]
    named = rows.loc[rows[column] != "", [*within, column]].drop_duplicates()
    return pd.Index(named.loc[named.duplicated(within), AGENCY_ID].unique())


def _told_apart(rows: pd.DataFrame, split: dict[str, pd.Index]) -> pd.Series:
    parts = [rows[name].where(among(rows[AGENCY_ID], ids), "") for name, ids in split.items() if len(ids)]
    return joined(rows[AGENCY_ID], *parts)


def _described(rows: pd.DataFrame) -> pd.DataFrame:
    """By section id: its latest names, and its extent in the year that covered most of it."""
    rows = rows.sort_values(["date", *ROAD], na_position="first")
    names = rows[[AGENCY_ID, *ROAD]].replace("", np.nan).groupby(rows["section_id"]).last()
    ranges = rows.assign(year=rows["date"].dt.year.fillna(0))
    ranges = ranges[ranges["from_m"].notna()].sort_values(["section_id", "year", "from_m"])
    group, extents = numbered(ranges, ["section_id", "year"])
    lengths = axis.shares(group, axis.Intervals(axis.ticks(ranges["from_m"]), axis.ticks(ranges["to_m"])))
    extents["from_m"], extents["to_m"] = ranges["from_m"].groupby(group).min(), ranges["to_m"].groupby(group).max()
    covered = pd.Series(np.bincount(group, lengths) / axis.TICKS_PER_M, dtype=float)
    extents["length_m"] = covered.where(covered > 0)
    widest = extents.sort_values(["length_m", "year"], na_position="first").drop_duplicates("section_id", keep="last")
    return names.join(widest.set_index("section_id")[EXTENT])

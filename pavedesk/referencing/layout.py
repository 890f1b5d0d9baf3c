"""Which sections a project has, and on which of them each survey row lies."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd

from pavedesk.domain.network import PLACE
from pavedesk.domain.schema import (
    BOOLEAN,
    INTEGER,
    NUMBER,
    TEXT,
    Schema,
)
from pavedesk.referencing import axis
from pavedesk.referencing.axis import Intervals
from pavedesk.referencing.own_sections import AGENCY_ID, by_chainage, own_sections
from pavedesk.referencing.roads import ROAD, joined, matching, numbered, road_names
from pavedesk.referencing.rows import PLACES, SOURCE_ROWS, Chainages, Places, SourceRows, among, source_rows
from pavedesk.referencing.sectioning import Sectioning, grid, range_names, refuse_too_many
from pavedesk.runtime.caching import cached_property

_MIN_BREAK_M = 1.0

# `section` is for rows that name theirs and `road` for the others; each is else -1.
LAID_SURVEYS = Schema(**SOURCE_ROWS, section=INTEGER, road=INTEGER)
LaidSurveys = Annotated[pd.DataFrame, LAID_SURVEYS]
Extents = Annotated[pd.DataFrame, Schema(from_m=NUMBER, to_m=NUMBER, length_m=NUMBER)]
# `road` is -1 without surveys by chainage.
LaidSections = Annotated[pd.DataFrame, Schema(**PLACES, length_m=NUMBER, agency_id=TEXT, road=INTEGER, on_grid=BOOLEAN)]


@dataclass(frozen=True, eq=False)
class Layout:
    sections: LaidSections
    surveys: LaidSurveys
    dissolved: Places  # own sections that gave way to another sectioning, and are now only stretches of road

    @cached_property
    def _along_roads(self) -> tuple[np.ndarray, Intervals]:
        positions = np.flatnonzero(self.sections["road"] >= 0)
        along = self.sections.iloc[positions]
        at, held = held_stretches(along["road"].to_numpy(), along)
        return positions[at], held

    def pieces(self, surveys: Chainages) -> tuple[np.ndarray, np.ndarray, Intervals]:
        """Some of the survey rows, cut at section ends: each piece's row position, section, and chainage in ticks."""
        section, road = surveys["section"].to_numpy(), surveys["road"].to_numpy()
        along, named = np.flatnonzero(road >= 0), np.flatnonzero(section >= 0)
        positions, sections = self._along_roads
        row, found, shared = onto(axis.stretches(road[along], surveys[["from_m", "to_m"]].iloc[along]), sections)
        origin = road[along][row] * axis.ROAD_SPAN
        if not len(named):
            return along[row], positions[found], Intervals(shared.start - origin, shared.end - origin)
        ends = surveys[["from_m", "to_m"]].iloc[named]
        whole = self.sections.iloc[section[named]].set_axis(ends.index)
        start = ends["from_m"].fillna(whole["from_m"]).fillna(0)
        ends = ends.assign(from_m=start, to_m=ends["to_m"].fillna(whole["to_m"]).fillna(start))
        own = axis.stretches(np.zeros(len(named)), ends)
        parts = Intervals(np.r_[shared.start - origin, own.start], np.r_[shared.end - origin, own.end])
        return np.r_[along[row], named], np.r_[positions[found], section[named]], parts


def held_stretches(road: np.ndarray, sections: Extents) -> tuple[np.ndarray, Intervals]:
    """Each section's position beside its road. One that comes in pieces lacks the sections that lie between them."""
    whole = axis.stretches(road, sections)
    broken = (sections["to_m"] - sections["from_m"] - sections["length_m"] > _MIN_BREAK_M).to_numpy()
    if not broken.any():
        return np.arange(len(sections)), whole
    outer, others = np.flatnonzero(broken), np.flatnonzero(~broken)
    our, their, shared = axis.overlaps(whole.take(outer), whole.take(others))
    between = (shared.start > whole.start[outer[our]]) & (shared.end < whole.end[outer[our]])
    at, left = axis.outside(whole.take(outer), whole.take(others[their[between]]))
    held = Intervals(np.r_[whole.start[others], left.start], np.r_[whole.end[others], left.end])
    return np.r_[others, outer[at]], held


def onto(rows: Intervals, sections: Intervals) -> tuple[np.ndarray, np.ndarray, Intervals]:
    """`axis.overlaps`, where a point at the very end of a road belongs to the section that ends there."""
    at_end = rows.end - rows.start == 1
    if at_end.any():
        at_end &= np.isin(rows.start, sections.end) & ~np.isin(rows.start, sections.start)
        rows = Intervals(rows.start - at_end, rows.end - at_end)
    return axis.overlaps(rows, sections)


def lay_out(
    surveys: SourceRows, inventory: SourceRows, sectioning: Sectioning, miles: bool, profiles: Collection[int] = ()
) -> Layout:
    """`surveys` are the rows that need sections, and `inventory` the rows of sections files.

    `profiles` are the sources that are raw profiles.
    """
    # A row that names a road and nothing else is about the whole of it.
    whole_road = (surveys["section_id"] == "") & surveys["from_m"].isna()
    if whole_road.any():
        surveys = surveys.assign(section_id=surveys["section_id"].mask(whole_road, road_names(surveys)))
    named = surveys["section_id"] != ""
    own, ids = own_sections(inventory[inventory["section_id"] != ""], surveys[named])

    dissolved = own.iloc[:0]
    grid_asked_for = sectioning.method == "auto" and sectioning.length_m and not named.any()
    if sectioning.method in ("grid", "ranges") or (grid_asked_for and len(surveys) and len(own)):
        dissolved = own[own["to_m"] > own["from_m"]]
        surveys = by_chainage(surveys, dissolved)
        named = surveys["section_id"] != ""
        kept = (inventory["section_id"] != "") & ~among(inventory["section_id"], dissolved[AGENCY_ID])
        own, ids = own_sections(inventory[kept], surveys[named])
    if sectioning.method == "ranges":
        ranges = source_rows([sectioning.ranges])[PLACE]
        names = range_names(ranges, miles)
        own = pd.concat([own, ranges.assign(section_id=names, **{AGENCY_ID: names})], ignore_index=True)

    along = (~named & surveys["from_m"].notna()).to_numpy()
    placed = surveys if along.all() else surveys[along]
    road, roads = numbered(placed)
    own = _on_roads(own, roads, ids)
    free = ~np.isin(road, own["road"].unique())
    parts = [own.assign(on_grid=False)]
    if free.any():
        length_m, ends = sectioning.grid_m(miles), _ends(inventory, roads)
        origin = _grid_origins(road, placed, profiles, length_m)
        surveyed = _moved(axis.stretches(road, placed).take(free), -origin)
        cells = _moved(grid(surveyed, ends - origin[axis.road_of(ends)], length_m), origin)
        parts.append(_grid_sections(cells, roads, miles).assign(on_grid=True))
    sections = _in_order(pd.concat(parts, ignore_index=True))

    section_of, road_of = np.full(len(surveys), -1), np.full(len(surveys), -1)
    road_of[along] = road
    if len(ids):
        section_of[named.to_numpy()] = pd.Index(sections["section_id"]).get_indexer(ids)
    return Layout(sections, surveys.assign(section=section_of, road=road_of), dissolved)


def _grid_origins(road: np.ndarray, rows: pd.DataFrame, profiles: Collection[int], length_m: float) -> np.ndarray:
    """By road, in ticks: 0, or on a road that only profiles have surveyed, where the first of them starts."""
    origin = np.zeros(road.max() + 1, dtype="int64")
    if profiles:
        only = np.bincount(road, ~rows["source"].isin(profiles)) == 0
        own = rows[["source", "from_m"]].assign(road=road)[only[road]]
        start = own.sort_values(["source", "from_m"]).groupby("road")["from_m"].first()
        start = start[(start % length_m).between(_MIN_BREAK_M, length_m - _MIN_BREAK_M)]
        origin[start.index] = axis.ticks(start)
    return origin


def _moved(parts: Intervals, by_road: np.ndarray) -> Intervals:
    if not by_road.any():
        return parts
    shift = by_road[axis.road_of(parts.start)]
    return Intervals(parts.start + shift, parts.end + shift)


def _on_roads(own: pd.DataFrame, roads: pd.DataFrame, surveyed_ids: pd.Series) -> pd.DataFrame:
    """Own sections, each with the surveyed road that it lies on. One that lies on several becomes one for each."""
    ranged = own[own["to_m"] > own["from_m"]]
    if ranged.empty or roads.empty:
        return own.assign(road=-1)
    number, own_roads = numbered(ranged)
    pairs = matching(roads, own_roads)
    for name in ("direction", "lane"):
        # A survey that does not say which of two directions it ran is a reading of neither.
        theirs = pd.Series(own_roads[name].array.take(pairs["their"]), index=pairs.index)
        unsaid = (roads[name].array.take(pairs["our"]) == "") & (theirs != "")
        pairs = pairs[~unsaid | (theirs.groupby(pairs["our"]).transform("nunique") == 1)]
    on_road = ranged.assign(their=number).merge(pairs.rename(columns={"our": "road"})).drop(columns="their")
    by_id = on_road["section_id"]
    suffixes = []
    for name in ("direction", "lane"):
        surveyed = pd.Series(roads[name].array.take(on_road["road"]))
        on_road[name] = surveyed.where(surveyed != "", on_road[name])
        suffixes.append(surveyed.where(surveyed.groupby(by_id).transform("nunique") > 1, ""))
    on_road["section_id"] = joined(by_id, *suffixes)
    replaced = among(own["section_id"], by_id) & ~among(own["section_id"], surveyed_ids)
    others = own[~replaced & ~among(own["section_id"], on_road["section_id"])]
    return pd.concat([others.assign(road=-1), on_road], ignore_index=True)


def _ends(inventory: pd.DataFrame, roads: pd.DataFrame) -> np.ndarray:
    """Where the inventory says that each road ends."""
    if inventory["to_m"].isna().all():
        return np.zeros(0, dtype="int64")
    ends = inventory.dropna(subset="to_m").groupby(ROAD, as_index=False)["to_m"].max()
    pairs = matching(ends, roads)
    return np.asarray(pairs["their"].to_numpy() * axis.ROAD_SPAN + axis.ticks(ends["to_m"])[pairs["our"]])


def _grid_sections(cells: Intervals, roads: pd.DataFrame, miles: bool) -> pd.DataFrame:
    road = axis.road_of(cells.start)
    sections = roads.iloc[road].reset_index(drop=True)
    sections = sections.assign(road=road, from_m=axis.chainage(cells.start), to_m=axis.chainage(cells.end))
    names = range_names(sections, miles)
    return sections.assign(section_id=names, **{AGENCY_ID: names})


def _in_order(sections: pd.DataFrame) -> pd.DataFrame:
    refuse_too_many(len(sections))
    if not sections["on_grid"].all():
        sections = sections.sort_values([*ROAD, "from_m", "section_id"], ignore_index=True)
    if not sections["section_id"].is_unique:
        repeat = sections.groupby("section_id").cumcount()
        sections["section_id"] += (" (" + (repeat + 1).astype("str") + ")").where(repeat > 0, "")
    extent = (sections["to_m"] - sections["from_m"]).round(4)
    return sections.assign(length_m=sections["length_m"].fillna(extent.where(extent > 0)))

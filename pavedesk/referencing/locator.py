"""Which sections a file's row or a typed place is about, and the reverse."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd

from pavedesk.domain.schema import (
    INTEGER,
    Schema,
)
from pavedesk.referencing import axis
from pavedesk.referencing.layout import held_stretches, onto
from pavedesk.referencing.own_sections import AGENCY_ID, EXTENT
from pavedesk.referencing.parts import without_part
from pavedesk.referencing.place import Place
from pavedesk.referencing.roads import ROAD, adjoins, agree, keys, matching, numbered
from pavedesk.referencing.rows import PLACES, Places, Roads, among, source_rows, text_of
from pavedesk.referencing.sectioning import is_derived
from pavedesk.referencing.streets import Streets, street_keys
from pavedesk.runtime.caching import cached_property
from pavedesk.runtime.errors import Refusal

# How a row is placed, from the widest to the most particular. The more particular one wins.
NETWORK, DISTRICT, STATION, ROUTE, RANGE, SECTION = range(6)

_XYZ, _ENDS = ["x", "y", "z"], ["from_m", "to_m"]

# `at` is a row's position, and `way` how it was placed. `start` and `end` are the chainage that they share, in ticks.
Overlaps = Annotated[pd.DataFrame, Schema(at=INTEGER, section=INTEGER, way=INTEGER, start=INTEGER, end=INTEGER)]


def placing(rows: Places) -> np.ndarray:
    """How each row is placed: NETWORK to SECTION."""
    located = rows["latitude"].notna() if "latitude" in rows else False
    ways = {
        SECTION: rows["section_id"] != "",
        RANGE: rows["from_m"].notna(),
        ROUTE: rows["route"] != "",
        STATION: (text_of(rows, "station") != "") | (located & (text_of(rows, "district") == "")),
        DISTRICT: text_of(rows, "district") != "",
    }
    return np.select([np.asarray(way) for way in ways.values()], list(ways), NETWORK)


@dataclass(frozen=True, eq=False)
class Locator:
    sections: Places

    @property
    def roads(self) -> Roads:
        """Each route, direction and lane once."""
        return self._roads[1]

    def prepare(self) -> None:
        """Work out now what the first question would otherwise wait for."""
        _ = self._along_roads, self.streets.by_name, self.streets.ends

    def pieces(self, rows: Places) -> Overlaps:
        """Each row beside each section that it lies on."""
        ways = placing(rows)
        finders = {
            SECTION: self._by_id,
            RANGE: self._by_range,
            ROUTE: self._by_route,
            STATION: self._by_station,
            DISTRICT: self._by_district,
            NETWORK: self._everywhere,
        }
        found = [self._whole(np.zeros(0, int), np.zeros(0, int)).assign(way=NETWORK)]
        for way in np.unique(ways):
            chosen = np.flatnonzero(ways == way)
            part = finders[way](rows.iloc[chosen].reset_index(drop=True))
            found.append(part.assign(at=chosen[part["at"].to_numpy()], way=way))
        return pd.concat(found, ignore_index=True)

    def sections_at(self, place: Place) -> np.ndarray:
        """Positions. A range takes the sections whose middle lies in it, or else the one that holds its own middle."""
        if place.section_ids:
            return np.unique(self._with_ids(place.section_ids)[1])
        roads = self._roads_at(place)
        if place.from_m is None or place.to_m is None:
            return np.flatnonzero(np.isin(self._roads[0], roads)) if len(roads) else self._on_street(place.road)
        return self.along(roads, place)

    def along(self, roads: np.ndarray, place: Place) -> np.ndarray:
        """As `sections_at`, for the place's range on these rows of `roads`."""
        assert place.from_m is not None and place.to_m is not None
        positions, held = self._along_roads
        on_road = np.isin(self._roads[0][positions], roads)
        positions, (low, high) = positions[on_road], map(axis.chainage, held.take(on_road))
        middle, centre, inside = (low + high) / 2, (place.from_m + place.to_m) / 2, np.ones(len(low), dtype=bool)
        for start, end in place.gaps:
            inside &= (low < start - 1) | (high > end + 1)
        within = inside & (middle >= place.from_m) & (middle < place.to_m)
        found = np.unique(positions[within if within.any() else inside & (low <= centre) & (centre < high)])
        return found if self.sections["route"].take(found).nunique() < 2 else found[:0]

    def require(self, place: Place) -> np.ndarray:
        """`sections_at`, but it refuses a place that has none, and any unknown id."""
        ids = place.section_ids
        if len(unknown := np.setdiff1d(np.arange(len(ids)), self._with_ids(ids)[0])):
            self._refuse_without_part(ids[unknown[0]], self._ids.to_series())
            raise Refusal(f"There is no section '{ids[unknown[0]]}'.", "Check its id against the list of sections.")
        if not len(found := self.sections_at(place)):
            self._refuse_without_part(place.route, self._roads[1]["route"])
            raise Refusal(f"No section lies at {place.text()}.", "Check the route and the chainage.")
        return found

    def place_of(self, rows: Places) -> Place:
        """The place of some sections of one road: by chainage, wherever that tells them from all others."""
        by_id = Place(tuple(rows["section_id"]))
        if rows[_ENDS].isna().any(axis=None):
            return by_id
        route, direction, lane = (str(rows[name].iat[0]) for name in ROAD)
        low, high = rows.sort_values("from_m")[_ENDS].to_numpy().T.tolist()
        gaps = tuple((start, end) for start, end in zip(high, low[1:], strict=False) if end - start > 1)
        place = Place((), route, direction, lane, low[0], high[-1], gaps)
        # Chainage that starts again in each county, or on each test section, runs over the same range twice.
        found = self.sections[_ENDS].take(self.sections_at(place)).sort_values("from_m")
        return by_id if (found["from_m"].shift(-1) < found.mean(axis=1)).any() else place

    def places_of(self, positions: np.ndarray) -> list[Place]:
        """Any sections as places: one for each unbroken run of chainage, and one for all that have none."""
        rows = self.sections.take(positions)
        placed = rows[_ENDS].notna().all(axis=1)
        along = rows[placed].sort_values([*ROAD, "from_m"])
        runs = along.groupby((~adjoins(along)).cumsum())
        return [self.place_of(run) for run in (*(run for _, run in runs), rows[~placed]) if len(run)]

    def rows_of(self, positions: np.ndarray) -> Places:
        """A row for each section that outlives another sectioning: the agency's id, or chainage for a grid's."""
        sections = self.sections.take(positions).reset_index(drop=True)
        derived = is_derived(sections)
        ids = sections.get(AGENCY_ID, sections["section_id"]).mask(derived, "")
        return sections[list(PLACES)].assign(section_id=ids, **{end: sections[end].where(derived) for end in _ENDS})

    @staticmethod
    def _refuse_without_part(name: str, known: pd.Series) -> None:
        if len(meant := known[(without_part(known) == name) & (known != name)].unique()) > 1:
            listed = ", ".join(f"'{each}'" for each in meant[:8])
            raise Refusal(f"There is a '{name}' in several counties, states or road parts.", f"Name one: {listed}.")

    @cached_property
    def streets(self) -> Streets:
        return Streets(self.sections)

    def _on_street(self, road: Mapping[str, str]) -> np.ndarray:
        """The sections of the street that a road's `route` names, where it is no route."""
        found = self.streets.named(road["route"]) if "street" in self.sections else np.zeros(0, int)
        for name in ("direction", "lane"):
            found = found[agree(keys(self.sections[name].take(found)), keys(pd.Series([road[name]], name=name)).iat[0])]
        return found

    def _matching(self, named: pd.DataFrame) -> pd.DataFrame:
        """`roads.matching`. A route that none has may lack its part, or be a street in another spelling."""
        roads = self._roads[1]
        pairs = matching(named, roads)
        lost = np.flatnonzero(~among(keys(named["route"]), keys(roads["route"])) & (named["route"] != ""))
        if not len(lost):
            return pairs
        ours = named.take(lost).assign(route=street_keys(named["route"].take(lost)))
        others = matching(ours, roads.assign(route=street_keys(without_part(roads["route"]))))
        return pd.concat([pairs, others.assign(our=lost[others["our"]])], ignore_index=True)

    @cached_property
    def _ids(self) -> pd.Index:
        return pd.Index(self.sections["section_id"])

    def _with_ids(self, ids: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Each id's position beside each of its sections. Most are a section's own, which the index finds at once."""
        own = self._ids.get_indexer(list(ids))
        if not len(others := np.flatnonzero(own < 0)):
            return np.arange(len(ids)), own
        found = self._by_id(source_rows([pd.DataFrame({"section_id": ids}).iloc[others]]))
        return np.r_[np.flatnonzero(own >= 0), others[found["at"]]], np.r_[own[own >= 0], found["section"]]

    def _roads_at(self, place: Place) -> np.ndarray:
        """The roads that a file's row would reach, narrowed to any that have the very direction or lane named."""
        named, roads = pd.DataFrame([place.road]), self._roads[1]
        roads = roads.take(self._matching(named)["their"])
        for name in ("direction", "lane"):
            if getattr(place, name) is not None and (same := keys(roads[name]) == keys(named[name]).iat[0]).any():
                roads = roads[same]
        return np.asarray(roads.index)

    @cached_property
    def extents(self) -> axis.Intervals:
        """Each section in ticks. One without chainage counts as a metre long."""
        ranged = self.sections["to_m"] > self.sections["from_m"]
        ends = self.sections["from_m"].where(ranged, 0), self.sections["to_m"].where(ranged, 1)
        return axis.Intervals(*map(axis.ticks, ends))

    @cached_property
    def _roads(self) -> tuple[np.ndarray, pd.DataFrame]:
        return numbered(self.sections)

    @cached_property
    def _along_roads(self) -> tuple[np.ndarray, axis.Intervals]:
        ranged = np.flatnonzero(self.sections["from_m"].notna())
        at, held = held_stretches(self._roads[0][ranged], self.sections[EXTENT].iloc[ranged])
        return ranged[at], held

    @cached_property
    def lengths(self) -> np.ndarray:
        """How much road each section holds, in ticks."""
        at, held = self._along_roads
        lengths = np.bincount(at, held.end - held.start, minlength=len(self.sections))
        return np.where(lengths > 1, lengths, self.extents.end - self.extents.start)

    def _whole(self, at: np.ndarray, section: np.ndarray) -> pd.DataFrame:
        start, end = self.extents.take(section)
        return pd.DataFrame({"at": at, "section": section, "start": start, "end": end}, copy=False)

    def _alike(self, ours: np.ndarray, theirs: np.ndarray, at: np.ndarray | None = None) -> pd.DataFrame:
        """Each row (or each of `at`) with every section that has the same code. A row's -1 matches nothing."""
        order = np.argsort(theirs, kind="stable")
        first, after = (np.searchsorted(theirs[order], ours, side=side) for side in ("left", "right"))
        owner, place = axis.runs(first, np.where(ours < 0, 0, after - first))
        return self._whole(owner if at is None else at[owner], order[place])

    def _same_text(self, ours: pd.Series, theirs: pd.Series) -> pd.DataFrame:
        codes = pd.factorize(pd.concat([theirs, ours], ignore_index=True))[0]
        return self._alike(np.where(ours == "", -1, codes[len(theirs) :]), codes[: len(theirs)])

    def _by_id(self, rows: pd.DataFrame) -> pd.DataFrame:
        found = self._same_text(rows["section_id"], self.sections["section_id"])
        if AGENCY_ID in self.sections and (divided := self.sections[AGENCY_ID] != self.sections["section_id"]).any():
            parts = self._same_text(rows["section_id"], self.sections[AGENCY_ID].where(divided, ""))
            for name in ROAD:
                parts = self._agreeing(parts, rows, name)
            found = pd.concat([found, parts], ignore_index=True)
        if len(lost := np.flatnonzero(~np.isin(np.arange(len(rows)), found["at"]))):
            found = pd.concat([found, self._by_other_names(rows.take(lost))], ignore_index=True)
        # A row with both an id and chainage covers only that much of its section.
        ends = rows[_ENDS].iloc[found["at"]].reset_index(drop=True)
        partial = ends["from_m"].notna() & self.sections["from_m"].notna().to_numpy()[found["section"]]
        start, end = axis.stretches(np.zeros(len(ends)), ends.fillna(0))
        inside = partial & (start < found["end"]) & (end > found["start"])
        # Chainage that misses the section is counted from the section's own start, so only its length is of use.
        end = np.where(inside, end, found["start"] + end - start)
        start = np.where(inside, np.maximum(start, found["start"]), found["start"])
        return found.assign(start=start, end=np.where(partial, np.minimum(end, found["end"]), found["end"]))

    def _by_other_names(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Of rows whose id no section has: an id that only one part has, or a street between two cross streets."""
        ids = self.sections.get(AGENCY_ID, self.sections["section_id"])
        bare = without_part(ids)
        only = (bare != ids) & (ids.groupby(bare).transform("nunique") == 1) if (bare != ids).any() else bare != ids
        found = self._same_text(rows["section_id"], bare.where(only, ""))
        if "from_street" in self.sections:
            codes, names = pd.factorize(rows["section_id"])
            blocks = pd.Series([self.streets.between(name) for name in names], dtype=object).take(codes)
            blocks = blocks.reset_index(drop=True).drop(found["at"]).explode().dropna()
            found = pd.concat([found, self._whole(blocks.index.to_numpy(int), blocks.to_numpy(int))], ignore_index=True)
        for name in ("direction", "lane"):
            found = self._agreeing(found, rows, name)
        return found.assign(at=rows.index[found["at"]])

    def _on_roads(self, rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Each row's position beside each road that it applies to: with no direction, both."""
        number, named = numbered(rows)
        pairs = pd.DataFrame({"our": number}).reset_index(names="at").merge(self._matching(named))
        return pairs["at"].to_numpy(), pairs["their"].to_numpy()

    def _by_route(self, rows: pd.DataFrame) -> pd.DataFrame:
        at, road = self._on_roads(rows)
        found = [self._alike(road, self._roads[0], at)]
        if "street" in self.sections and len(lost := rows[~rows.index.isin(at)]):
            for names, own in lost.groupby(ROAD).groups.items():
                sections = self._on_street(dict(zip(ROAD, names, strict=True)))
                found.append(self._whole(np.repeat(own.to_numpy(), len(sections)), np.tile(sections, len(own))))
        return self._agreeing(pd.concat(found, ignore_index=True), rows, "district")

    def _agreeing(self, found: pd.DataFrame, rows: pd.DataFrame, column: str) -> pd.DataFrame:
        if column not in rows or column not in self.sections:
            return found
        ours, theirs = (keys(text_of(table, column)).array for table in (rows, self.sections))
        return found[agree(ours.take(found["at"]), theirs.take(found["section"]))]

    def _by_range(self, rows: pd.DataFrame) -> pd.DataFrame:
        at, road = self._on_roads(rows)
        ranged, sections = self._along_roads
        pair, section, shared = onto(axis.stretches(road, rows[_ENDS].iloc[at]), sections)
        start, end = (edge - road[pair] * axis.ROAD_SPAN for edge in shared)
        found = pd.DataFrame({"at": at[pair], "section": ranged[section], "start": start, "end": end})
        if not (routes := self._roads[1]["route"]).str.endswith("]").any():
            return found
        # A range that several parts of its route have, and that names none of them, lies on none.
        return found[pd.Series(pd.factorize(routes)[0][road[pair]]).groupby(found["at"]).transform("nunique") == 1]

    def _by_district(self, rows: pd.DataFrame) -> pd.DataFrame:
        return self._same_text(keys(rows["district"]), keys(text_of(self.sections, "district")))

    def _everywhere(self, rows: pd.DataFrame) -> pd.DataFrame:
        return self._alike(np.zeros(len(rows), int), np.zeros(len(self.sections), int))

    def _by_station(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The station that a section names, else the nearest of those that reported in that year."""
        stations, assigned = keys(text_of(rows, "station")), keys(text_of(self.sections, "station"))
        found = [self._same_text(stations, assigned)]
        free = ~assigned.isin(stations[stations != ""].unique()).to_numpy()
        ours, theirs = _on_sphere(rows), _on_sphere(self.sections)
        station, places = numbered(pd.DataFrame(ours, columns=_XYZ).assign(name=stations), ["name", *_XYZ])
        if len(places) == 1:
            return pd.concat([*found, self._alike(station, np.where(free, 0, -1))], ignore_index=True)

        from scipy.spatial import KDTree

        free &= ~np.isnan(theirs).any(axis=1)
        years = rows["date"].dt.year.fillna(0)[~np.isnan(ours).any(axis=1)]
        for labels in years.groupby(years).groups.values():
            at = labels.to_numpy()
            reporting, nearest = np.unique(station[at]), np.full(len(free), -1)
            nearest[free] = reporting[KDTree(places[_XYZ].iloc[reporting]).query(theirs[free])[1]]
            found.append(self._alike(station[at], nearest, at))
        return pd.concat(found, ignore_index=True)


def _on_sphere(rows: pd.DataFrame) -> np.ndarray:
    north, east = np.radians(rows.reindex(columns=["latitude", "longitude"]).to_numpy(dtype=float)).T
    return np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])

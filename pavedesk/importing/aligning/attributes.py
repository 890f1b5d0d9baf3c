"""Traffic, climate, structure and all other columns onto sections. What came with a date is kept by year."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from pavedesk.domain.network import DRIVERS
from pavedesk.domain.schema import table_of
from pavedesk.domain.streets import STREETS
from pavedesk.referencing import axis
from pavedesk.referencing.layout import Layout
from pavedesk.referencing.locator import DISTRICT, RANGE, SECTION, STATION, Locator, placing
from pavedesk.referencing.own_sections import AGENCY_ID
from pavedesk.referencing.rows import SOURCE_ROWS, among, stacked, stated, text_of
from pavedesk.referencing.streets import BLOCK_NAME
from pavedesk.runtime.progress import Progress

_NOT_ATTRIBUTES = {*SOURCE_ROWS, "section", "road", "year", "vehicle", "flag"}
# Facts of a place, whichever survey brought them.
_TIMELESS = ("length_m", "site", "station", "latitude", "longitude", "construction_date", "part", "area_m2", *STREETS)
_LOOKED_UP = ("district", "station", "latitude", "longitude", *STREETS)
_WIDTH = "\tarea per metre"  # a working column, under a name that no header can have
_YEARS = 4096  # a section and a year make one key; year 0 is no year


class _Offers(NamedTuple):
    """A column's values for sections and years, sorted by key. Arrays, since a file may have a thousand columns."""

    key: np.ndarray
    way: np.ndarray  # how particularly the row was placed
    weight: np.ndarray
    value: ExtensionArray

    def take(self, which: np.ndarray) -> "_Offers":
        return _Offers(*(part[which] for part in self))


def described(
    layout: Layout, tables: pd.DataFrame, indicators: Collection[str], years: Sequence[int], progress: Progress
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`sections` with their attributes, and `yearly`, from the surveys' other columns and from `tables`."""
    found: dict[str, list[_Offers]] = {}
    surveys, sections = layout.surveys, layout.sections
    if names := [name for name in surveys if name not in _NOT_ATTRIBUTES and name not in indicators]:
        at, section, parts = layout.pieces(surveys)
        way = np.where(surveys["section"].to_numpy()[at] < 0, RANGE, SECTION)
        _collect(found, surveys, pd.DataFrame({"at": at, "section": section, "way": way, **parts._asdict()}), names)

    if tables.empty:
        return _filled(sections, found, years, progress)
    tables = with_station_places(tables)
    names = [name for name in tables if name not in _NOT_ATTRIBUTES]
    # Districts, stations and runs of blocks are looked up through what the other rows say of a section.
    indirect = np.isin(placing(tables), (DISTRICT, STATION))
    if "from_street" in tables:
        ids = tables["section_id"]
        indirect |= (ids.str.match(BLOCK_NAME) & ~among(ids, sections[AGENCY_ID])).to_numpy()
    _collect(found, tables[~indirect], Locator(sections).pieces(tables[~indirect]), names)
    if indirect.any():
        lookups = {name: found[name] for name in found if name in _LOOKED_UP}
        locator = Locator(_filled(sections, lookups, years, progress)[0])
        values = [name for name in names if name not in ("district", *_TIMELESS)]
        for columns, rows in _by_columns(tables[indirect], values):
            _collect(found, rows, locator.pieces(rows), columns)
    return _filled(sections, found, years, progress)


def with_station_places(tables: pd.DataFrame) -> pd.DataFrame:
    """A station's coordinates on all of its rows, whichever table gave them."""
    if not {"station", "latitude", "longitude"} <= set(tables):
        return tables
    station = text_of(tables, "station").where(placing(tables) == STATION, "")
    places = tables[["latitude", "longitude"]]
    return tables.assign(**places.where(station == "", places.groupby(station).transform("median"), axis=0))


def _by_columns(rows: pd.DataFrame, names: list[str]) -> list[tuple[list[str], pd.DataFrame]]:
    """The rows that hold each column, so that the nearest station is the nearest one that measured it."""
    alike: dict[bytes, tuple[list[str], pd.DataFrame]] = {}
    for name in names:
        if (known := stated(rows[name])).any():
            alike.setdefault(known.to_numpy().tobytes(), ([], rows[known]))[0].append(name)
    return list(alike.values())


def _collect(found: dict[str, list[_Offers]], rows: pd.DataFrame, pieces: pd.DataFrame, names: list[str]) -> None:
    at, way = pieces["at"].to_numpy(), pieces["way"].to_numpy()
    place = pieces["section"].to_numpy() * _YEARS
    year = rows["date"].dt.year.fillna(0).to_numpy(dtype=int)[at]
    order = np.argsort(place + year, kind="stable")
    at, way, place, year = at[order], way[order], place[order], year[order]
    weight = (pieces["end"] - pieces["start"]).to_numpy()[order]
    key = place + year
    if "area_m2" in names:
        # The area of a range is spread along it, and only that of a row without one is its whole section's.
        length = rows["to_m"] - rows["from_m"]
        widths = (rows["area_m2"] / length).where(length > 0)
        whole = (rows["section_id"] != "") & length.isna()
        rows, names = rows.assign(**{_WIDTH: widths, "area_m2": rows["area_m2"].where(whole)}), [*names, _WIDTH]
    for name in names:
        values = rows[name].array.take(at)
        known = ~np.asarray(values.isna())
        if isinstance(values.dtype, pd.StringDtype):
            known &= np.asarray(values != "")
        if name == "length_m":  # of a row that is the whole section; any other's is the row's own
            known = known & (way == SECTION) & rows["from_m"].isna().to_numpy()[at]
        if known.any():
            offers = _Offers(key, way, weight, values)
            found.setdefault(name, []).append(offers if known.all() else offers.take(known))


def _settled(found: list[_Offers]) -> tuple[np.ndarray, ExtensionArray]:
    """Keys and a value for each, from the rows placed most particularly: numbers by mean, the rest by most length."""
    offers = found[0]
    if len(found) > 1:
        key, way, weight = map(np.concatenate, zip(*(each[:3] for each in found), strict=True))
        value = stacked([pd.DataFrame({"value": each.value}) for each in found])["value"].array
        offers = _Offers(key, way, weight, value).take(np.argsort(key, kind="stable"))
    opens = axis.firsts(offers.key)
    if opens.all():
        return offers.key, offers.value
    place = np.cumsum(opens) - 1
    best = offers.way == np.maximum.reduceat(offers.way, np.flatnonzero(opens))[place]
    keys, place, weight, value = offers.key[opens], place[best], offers.weight[best], offers.value[best]
    if value.dtype.kind == "f":
        with np.errstate(invalid="ignore"):
            means = np.bincount(place, np.asarray(value) * weight) / np.bincount(place, weight)
        return keys, pd.arrays.NumpyExtensionArray(means.round(7))
    codes, distinct = pd.Series(value).factorize(sort=True)
    pairs, pair = np.unique(place * len(distinct) + codes, return_inverse=True)
    place, codes = np.divmod(pairs, len(distinct))
    longest = np.lexsort((-np.bincount(pair, weight), place))[axis.firsts(place)]
    return keys, distinct.array.take(codes[longest])


def _filled(
    sections: pd.DataFrame, found: dict[str, list[_Offers]], years: Sequence[int], progress: Progress
) -> tuple[pd.DataFrame, pd.DataFrame]:
    shown, by_year = dict[str, ExtensionArray](), dict[str, tuple[np.ndarray, ExtensionArray]]()
    for done, name in enumerate(sorted(found)):
        progress.report(done / len(found), "Joining traffic, climate and attributes")
        keys, values = _settled(found[name])
        (section, year), timeless = np.divmod(keys, _YEARS), name in (*_TIMELESS, _WIDTH)
        dated = year > 0
        if name not in DRIVERS:
            # Keys are in order, so a section is left with its latest value. A fact of the place that has no date wins.
            known, at = ~np.asarray(values.isna()), np.full(len(sections), -1)
            for chosen in (known, known & ~dated & timeless):
                at[section[chosen]] = np.flatnonzero(chosen)
            shown[name] = _taken(values, at)
        if name in DRIVERS or (dated.any() and not timeless):
            by_year[name] = (keys, values) if dated.all() else _carried(keys, values, years)
    if _WIDTH in shown:
        spread = (pd.Series(shown.pop(_WIDTH)) * sections["length_m"]).round(2)
        shown["area_m2"] = (pd.Series(shown["area_m2"]).fillna(spread) if "area_m2" in shown else spread).array
    for name in shown.keys() & set(sections):
        latest = pd.Series(shown[name])
        shown[name] = (latest.fillna(sections[name]) if name == "length_m" else sections[name].fillna(latest)).array
    sections = pd.concat([sections.drop(columns=list(shown), errors="ignore"), table_of(shown)], axis=1)
    return sections, _yearly(by_year) if by_year else pd.DataFrame()


def _taken(values: ExtensionArray, at: np.ndarray) -> ExtensionArray:
    """With no value, or empty text, for -1."""
    return values.take(at, allow_fill=True, fill_value="" if isinstance(values.dtype, pd.StringDtype) else None)


def _yearly(by_year: dict[str, tuple[np.ndarray, ExtensionArray]]) -> pd.DataFrame:
    """A row for each key that any column has."""
    first, *others = (keys for keys, _ in by_year.values())
    if others := [keys for keys in others if not np.array_equal(keys, first)]:
        first = np.unique(np.concatenate([first, *others]))
    section, year = np.divmod(first, _YEARS)
    columns = {"section": section.astype("int32"), "year": year.astype("int16")}
    for name, (keys, values) in by_year.items():
        if len(keys) < len(first):
            at = np.full(len(first), -1)
            at[np.searchsorted(first, keys)] = np.arange(len(keys))
            values = _taken(values, at)
        columns[name] = values
    return table_of(columns)


def _carried(keys: np.ndarray, values: ExtensionArray, years: Sequence[int]) -> tuple[np.ndarray, ExtensionArray]:
    """An undated value holds in every survey year until the section's first dated one."""
    section, year = np.divmod(keys, _YEARS)
    dated, undated = np.flatnonzero(year > 0), np.flatnonzero(year == 0)
    # A section's undated key is just before its first dated one.
    following = np.minimum(undated + 1, len(keys) - 1)
    since = np.where((section[following] == section[undated]) & (following > undated), year[following], _YEARS)
    owner, held = np.nonzero(np.array(years, dtype=int) < since[:, None])
    at = np.r_[dated, undated[owner]]
    keys = np.r_[keys[dated], keys[undated[owner]] + np.array(years, dtype=int)[held]]
    order = np.argsort(keys, kind="stable")
    return keys[order], values.take(at[order])

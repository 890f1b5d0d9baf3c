"""Traffic, climate, structure and all other columns onto sections. What came with a date is kept by year."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from pavedesk.domain.network import DRIVERS, latest_by_section
from pavedesk.domain.streets import STREETS
from pavedesk.referencing import axis
from pavedesk.referencing.layout import Layout
from pavedesk.referencing.locator import DISTRICT, RANGE, SECTION, STATION, Locator, placing
from pavedesk.referencing.own_sections import AGENCY_ID
from pavedesk.referencing.rows import SOURCE_ROWS, among, is_text, stacked, stated, text_of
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
        known = stated(column := rows[name]).to_numpy()[at]
        if name == "length_m":  # of a row that is the whole section; any other's is the row's own
            known = known & (way == SECTION) & rows["from_m"].isna().to_numpy()[at]
        if known.any():
            offers = _Offers(key, way, weight, column.array.take(at))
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
        return keys, pd.Series(means.round(7)).array
    codes, distinct = pd.Series(value).factorize(sort=True)
    pairs, pair = np.unique(place * len(distinct) + codes, return_inverse=True)
    place, codes = np.divmod(pairs, len(distinct))
    longest = np.lexsort((-np.bincount(pair, weight), place))[axis.firsts(place)]
    return keys, distinct.array.take(codes[longest])


def _filled(
    sections: pd.DataFrame, found: dict[str, list[_Offers]], years: Sequence[int], progress: Progress
) -> tuple[pd.DataFrame, pd.DataFrame]:
    shown, by_year = {}, {}
    for done, name in enumerate(sorted(found)):
        progress.report(done / len(found), "Joining traffic, climate and attributes")
        keys, values = _settled(found[name])
        section, dated, timeless = keys // _YEARS, keys % _YEARS > 0, name in (*_TIMELESS, _WIDTH)
        undated = pd.Series(values[~dated], section[~dated])
        if name not in DRIVERS:
            latest = latest_by_section(pd.DataFrame({"section": section, name: values}), name, len(sections))
            shown[name] = undated.reindex(latest.index).fillna(latest) if timeless else latest
        if name in DRIVERS or (dated.any() and not timeless):
            own = pd.Series(values[dated], keys[dated])
            by_year[name] = _carried(own, undated, years) if len(undated) else own
    if _WIDTH in shown:
        spread = (shown.pop(_WIDTH) * sections["length_m"]).round(2)
        shown["area_m2"] = shown["area_m2"].fillna(spread) if "area_m2" in shown else spread
    for name, latest in shown.items():
        if name in sections:
            latest = latest.fillna(sections[name]) if name == "length_m" else sections[name].fillna(latest)
        shown[name] = latest.fillna("") if is_text(latest) else latest
    sections = pd.concat([sections.drop(columns=list(shown), errors="ignore"), pd.DataFrame(shown)], axis=1)
    if not by_year:
        return sections, pd.DataFrame()
    yearly = pd.concat(by_year, axis=1).sort_index()
    yearly = yearly.fillna({name: "" for name in yearly if is_text(yearly[name])})
    section, year = np.divmod(yearly.index.to_numpy(), _YEARS)
    return sections, pd.concat(
        [pd.DataFrame({"section": section, "year": year}), yearly.reset_index(drop=True)], axis=1
    )


def _carried(dated: pd.Series, undated: pd.Series, years: Sequence[int]) -> pd.Series:
    """An undated value holds in every survey year until the section's first dated one."""
    keys = dated.index.to_numpy()
    since = pd.Series(keys % _YEARS).groupby(keys // _YEARS).min().reindex(undated.index, fill_value=_YEARS)
    owner, year = np.repeat(np.arange(len(undated)), len(years)), np.tile(np.array(years, dtype=int), len(undated))
    before = year < since.to_numpy()[owner]
    carried = undated.iloc[owner[before]]
    return pd.concat([dated, carried.set_axis(carried.index * _YEARS + year[before])]).sort_index()

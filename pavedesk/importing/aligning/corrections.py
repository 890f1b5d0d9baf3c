"""When one delivery corrects another, and what is left of the other afterwards.

A correction gives other values for the same place and day. Another day is another survey, and another stretch is more
of the same one, even where the two overlap a little at the seam. A row that is merely repeated corrects nothing.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import is_

import numpy as np
import pandas as pd

from pavedesk.domain.network import DRIVERS, LAYERS, PLACE, SECTIONS
from pavedesk.importing.aligning.editions import RERUN, are_editions
from pavedesk.importing.aligning.footprints import at_once, may_share_a_place
from pavedesk.importing.aligning.redeliveries import MOST, NEARLY_ALL, moved_on, withdrawn_rows
from pavedesk.importing.aligning.works import is_done
from pavedesk.importing.delivery import Delivery
from pavedesk.referencing import axis
from pavedesk.referencing.locator import DISTRICT, RANGE, SECTION, STATION, placing
from pavedesk.referencing.roads import ROAD, keys, numbered
from pavedesk.referencing.rows import SOURCE_ROWS, source_rows, stacked, stated, text_of

# Two files may share this much of the shorter one's length on a road, and still be two stretches.
_SEAM = 0.2
# Sources differ a little in these without either being wrong.
_APPROXIMATE = ("length_m", "latitude", "longitude")
_STUB = 50 * axis.TICKS_PER_M  # too short to be a reading by itself, so it could only taint its correction


def corrects(new: Delivery, old: Delivery, others: Iterable[Delivery] = ()) -> bool:
    """`others` may say where an id lies, for a file by id that corrects one by chainage, or the reverse."""
    if not (at_once(new, old) and may_share_a_place(new, old)):
        return False
    if new.kind == "treatments":
        # Each year's inventory names only the last works, and so drops the ones before.
        return not (new.split_off or old.split_off) and bool(_withdrawn_works(new, old).any())
    columns = [name for name in _compared(new) if name in _compared(old)]
    if not columns or are_editions(new, old):
        return False
    ours, theirs = _side_by_side(new, old, others)
    our, their, shared = axis.overlaps(ours, theirs)
    same_day = _times(new)[our] == _times(old)[their]
    if not same_day.any():
        return False
    our, their, shared = our[same_day], their[same_day], shared.take(same_day)
    for name in columns:
        values = stacked([new.rows[[name]].iloc[our], old.rows[[name]].iloc[their]])[name]
        values = keys(values) if name in ROAD else values.round(6) if values.dtype.kind == "f" else values
        one, other = np.split(np.where(stated(values), pd.factorize(values)[0], -1), 2)
        same = (one == other) & (ours.start[our] == theirs.start[their]) & (ours.end[our] == theirs.end[their])
        differs = (one >= 0) & (other >= 0) & (one != other) & ~np.isin(our, our[same])
        disputed = np.unique(axis.road_of(shared.start[differs]))
        common, *lengths = (_length_by_road(parts)[disputed] for parts in (shared, ours, theirs))
        if (common > _SEAM * np.minimum(*lengths)).any():
            return True
    return False


def replaced(earlier: Sequence[Delivery], new: Delivery, others: Sequence[Delivery]) -> list[Delivery]:
    """The earlier deliveries, less what `new` replaces. One of which it replaces nothing is returned as it is."""
    left = [_without(old, new, others, within_year=False) for old in earlier]
    if all(map(is_, left, earlier)):  # then its dates are what it corrects
        left = [_without(old, new, others, within_year=True) for old in earlier]
    return left


def _without(old: Delivery, new: Delivery, others: Iterable[Delivery], *, within_year: bool) -> Delivery:
    """`old` less what `new` replaces: its values for the same place and survey, and those that it withdraws."""
    if new.kind != old.kind:
        return old
    if (withdrawn := withdrawn_rows(old, new)).any():
        rows = old.rows[~withdrawn].reset_index(drop=True)
        old = replace(old, rows=rows, vertices=old.vertices[old.vertices["row"].isin(rows["row"])])
    if old.rows.empty:
        return old
    ours, theirs = _side_by_side(old, new, others)
    our, their, shared = axis.overlaps(ours, theirs)
    same = _same_survey(old, new, our, their, within_year)
    if new.kind == "treatments":
        gone = _withdrawn_works(new, old) | np.isin(np.arange(len(old.rows)), our[same])
        gone &= ~(new.split_off & moved_on(old, new))
        return replace(old, rows=old.rows[~gone]) if gone.any() else old
    our, their, shared = our[same], their[same], (shared.end - shared.start)[same]
    if not len(our) or (new.indicators and not set(new.indicators) & set(old.indicators)):
        return old
    rows, remnants = old.rows.reset_index(drop=True), []
    fixed = [name for name in rows if name in (*SOURCE_ROWS, "vehicle", "flag")]
    if new.kind == "sections":  # an id's new row also moves it
        moved = np.isin(rows.index, our) & (text_of(rows, "section_id") != "")
        rows = rows.assign(**{n: rows[n].mask(moved) for n in PLACE[1:] if n in rows and n in new.rows})
    # A cell that was emptied withdraws that day's reading, unless each row is about one indicator of several.
    one_a_row = len(new.indicators) > 1 and new.rows[list(new.indicators)].count(axis=1).max() == 1
    blanks = (_times(old)[our] == _times(new)[their]) & (not one_a_row)
    editions = are_editions(old, new)  # the rows that the later one lacks were not withdrawn, but surveyed again
    placed_by = {"district": DISTRICT, "station": STATION}
    for name in [name for name in rows if name in new.rows and name not in fixed]:
        if name in placed_by and (placing(source_rows([rows])) == placed_by[name]).any():
            continue
        is_reading = name in new.indicators and name in old.indicators
        hit = (stated(new.rows[name]).to_numpy()[their] | blanks & is_reading) & stated(rows[name]).to_numpy()[our]
        gone = np.zeros(len(rows), dtype=bool)
        if is_reading and not editions:
            repeated = our[hit & np.isclose(rows[name].to_numpy()[our], new.rows[name].to_numpy()[their])]
            covered = np.bincount(our[hit], shared[hit], minlength=len(rows))
            gone = _withdrawn_readings(rows, name, ours.end - ours.start, covered, np.isin(rows.index, repeated))
        cut = hit & ~gone[our]
        remnants.append(_remnants(rows[[*fixed, name]], ours, our[cut], theirs.take(their[cut])))
        rows[name] = rows[name].mask(gone | np.isin(rows.index, our[hit]))
    vertices = old.vertices[~old.vertices["row"].isin(rows["row"].iloc[our])] if len(new.vertices) else old.vertices
    return replace(old, rows=pd.concat([rows, *remnants], ignore_index=True), vertices=vertices)


def _withdrawn_readings(
    rows: pd.DataFrame, name: str, length: np.ndarray, covered: np.ndarray, repeated: np.ndarray
) -> np.ndarray:
    """The rows of which nothing stands: those of a survey that came again whole, and those left with a mere stub.

    A patch holds only the rows that were wrong. A whole delivery has nearly all, or most with some that were right.
    """
    covered = np.minimum(covered, length)
    where = {column: text_of(rows, column) for column in (*ROAD, "district")}
    survey = numbered(pd.DataFrame(where).assign(year=rows["date"].dt.year), [*where, "year"])[0]
    days = rows["date"].where(covered > 0).groupby(survey)
    then = (rows["date"].between(days.transform("min"), days.transform("max")) & rows[name].notna()).to_numpy()
    share = np.bincount(survey, covered) / np.maximum(np.bincount(survey, then * length), 1)
    whole = (share >= NEARLY_ALL) | (share > MOST) & (np.bincount(survey, repeated) > 0)
    return np.asarray(then & whole[survey] | (length - covered < np.minimum(covered, _STUB)))


def _compared(delivery: Delivery) -> list[str]:
    if delivery.kind == "surveys":
        return list(delivery.indicators)
    known = [name for name in (*SECTIONS, *DRIVERS, *LAYERS) if name in delivery.rows and name not in _APPROXIMATE]
    return known if delivery.kind == "sections" and "section_id" in known else [n for n in known if n not in PLACE]


def _times(delivery: Delivery) -> np.ndarray:
    dates = delivery.rows["date"] if "date" in delivery.rows else pd.Series(pd.NaT, index=delivery.rows.index)
    return np.asarray(dates.to_numpy(dtype="datetime64[us]").view("int64"))


def _side_by_side(one: Delivery, other: Delivery, others: Iterable[Delivery]) -> tuple[axis.Intervals, axis.Intervals]:
    """Both deliveries' rows on one line, on which each id, road, district or station has its own part."""
    rows = source_rows([one.rows, other.rows])
    if one.kind == "surveys" and {SECTION, RANGE} <= set(np.unique(placing(rows))):
        rows = _ids_as_ranges(rows, others)
    way = placing(rows)
    by_id = way == SECTION
    place = pd.DataFrame({"section_id": rows["section_id"], "route": keys(rows["route"]).mask(by_id, "")})
    halves = np.arange(len(rows)) < len(one.rows)
    for name in ("direction", "lane"):
        # A file that names none is compared with one that names just one.
        several = max(keys(rows.loc[half, name]).nunique() for half in (halves, ~halves)) > 1
        both = all((rows.loc[half, name] != "").any() for half in (halves, ~halves))
        place[name] = keys(rows[name]) if several or both else ""
    place["district"] = keys(text_of(rows, "district")).where(way == DISTRICT, "")
    place["station"] = keys(text_of(rows, "station")).where(way == STATION, "")
    if "latitude" in rows:
        nameless = (way == STATION) & (place["station"] == "")
        place = place.assign(**{name: rows[name].where(nameless) for name in ("latitude", "longitude")})
    # Ids are compared whole, unless both surveys cut them up by chainage.
    whole = rows["from_m"].isna() | by_id & (one.kind == "sections" or rows.loc[by_id, "from_m"].isna().any())
    number = numbered(place.assign(whole=whole), [*place, "whole"])[0]
    both_sides = axis.stretches(number, rows[["from_m", "to_m"]].mask(whole, 0, axis=0))
    return both_sides.take(halves), both_sides.take(~halves)


def _ids_as_ranges(rows: pd.DataFrame, others: Iterable[Delivery]) -> pd.DataFrame:
    listed = source_rows([each.rows for each in others if {"section_id", "to_m"} <= set(each.rows)])
    listed = listed[(listed["section_id"] != "") & listed["to_m"].notna()].groupby("section_id")
    own = listed.agg({**dict.fromkeys(ROAD, "max"), "from_m": "min", "to_m": "max"})
    own = own.reindex(rows["section_id"]).set_axis(rows.index)
    rows = rows.assign(**{name: rows[name].where(stated(rows[name]), own[name]) for name in own})
    return source_rows([rows.assign(section_id=rows["section_id"].mask(rows["to_m"].notna(), ""))])


def _length_by_road(parts: axis.Intervals) -> pd.Series:
    covered = axis.united(parts)
    return pd.Series(covered.end - covered.start).groupby(axis.road_of(covered.start)).sum()


def _same_survey(old: Delivery, new: Delivery, our: np.ndarray, their: np.ndarray, within_year: bool) -> np.ndarray:
    """Of pairs of rows at one place. A new row replaces that of its own day, or failing that a near day's."""
    then, now = (pd.Series(_times(d)[at].view("datetime64[us]")) for d, at in ((old, our), (new, their)))
    exact = ((then == now) | (then.isna() & now.isna())).to_numpy()
    bare_year = (then.dt.month * 100 + then.dt.day == 701) | (now.dt.month * 100 + now.dt.day == 701)
    near = ((then - now).abs() <= RERUN) | (bare_year | within_year) & (then.dt.year == now.dt.year)
    return np.asarray(exact | near.to_numpy() & ~np.isin(their, their[exact]) & (within_year or old.kind != "drivers"))


def _remnants(rows: pd.DataFrame, ours: axis.Intervals, at: np.ndarray, taken: axis.Intervals) -> pd.DataFrame:
    """The parts of the rows `at` that lie outside what is `taken` from each."""
    if "from_m" not in rows:
        return rows.iloc[:0]
    # Each row gets its own part of the line, since rows of other years lie at the same chainage.
    hit, own = np.unique(at, return_inverse=True)
    shift = (np.arange(len(hit)) - axis.road_of(ours.start[hit])) * axis.ROAD_SPAN
    whole = axis.Intervals(ours.start[hit] + shift, ours.end[hit] + shift)
    which, left = axis.outside(whole, axis.Intervals(taken.start + shift[own], taken.end + shift[own]))
    return rows.iloc[hit[which]].assign(from_m=axis.chainage(left.start), to_m=axis.chainage(left.end))


def _withdrawn_works(new: Delivery, old: Delivery) -> np.ndarray:
    """Where `new` repeats most of what `old` says of its years, it is the same register: the works it withdraws."""
    rows = source_rows([old.rows, new.rows])
    number = numbered(rows.assign(treatment=text_of(rows, "treatment")), [*PLACE, "date", "treatment"])[0]
    repeated = np.isin(number[: len(old.rows)], number[len(old.rows) :])
    years = new.rows["date"].dt.year
    in_its_years = old.rows["date"].dt.year.between(years.min(), years.max()).to_numpy()
    same_register = 2 * repeated.sum() >= max(in_its_years.sum(), 1)
    done = is_done(rows).to_numpy()
    still_done = np.isin(number[: len(old.rows)], number[len(old.rows) :][done[len(old.rows) :]])
    return np.asarray(in_its_years & done[: len(old.rows)] & ~still_done & same_register)

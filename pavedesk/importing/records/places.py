"""Where each row lies: its ids, and its chainage in metres."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from pavedesk.domain.indicators import BUILT_IN
from pavedesk.importing.delivery import PREFIX
from pavedesk.importing.parsing.cells import CellColumn
from pavedesk.importing.parsing.chainage import metres, notation_of, postmiles
from pavedesk.importing.parsing.headers import unit_named
from pavedesk.importing.parsing.numbers import numbers_of
from pavedesk.importing.part_columns import part_columns
from pavedesk.importing.recognition.columns import ColumnUse
from pavedesk.importing.recognition.questions import (
    SettingQuestion,
    UnitQuestion,
    as_answers,
)
from pavedesk.importing.records.measures import Context, lacks_unit, plain_values, propose_unit, quantile, unit_factors
from pavedesk.importing.records.posts import POST_UNITS, in_one_column, in_two_columns, offsets_of, placed
from pavedesk.importing.roles import ROLES
from pavedesk.referencing.axis import MAX_CHAINAGE_M
from pavedesk.referencing.streets import street_keys

_LONGEST_INTERVAL_M, _SHORTEST_INTERVAL_M = 75_000, 0.2  # of a typical row
_ROUNDED_ID = r"^\d\.\d+[eE]\+\d+$"


def classes(column: CellColumn) -> pd.Series:
    """Each row's class, in the commonest of its spellings: "LOCAL" and "Local." are "Local"."""
    spellings = column.texts.iloc[np.lexsort((column.texts.rank(), column.texts.str.isupper(), -column.counts))]
    usual = spellings.groupby(spellings.str.lower().str.rstrip(".")).transform("first")
    return column.spread(usual.sort_index().where(column.has_value, ""))


def names(column: CellColumn) -> pd.Series:
    """Each row's id or name. One that a spreadsheet rounded to 1.23E+11 is lost, since others round to it too."""
    lost = column.says(rf"(?i)^([-–—]|#?n/a|nan|<?null>?|#\w+[!?])$|{_ROUNDED_ID}")
    texts = pd.Series(pc.replace_substring_regex(pc.if_else(lost, "", column.array), r"\s+", " "), dtype="str")
    decimals = column.matches(r"^\d+[.,]\d+$")
    if decimals.any() and column.matches(r"^\d+[.,]0+$")[decimals].all() and not column.matches(r"^\d+$").any():
        texts = texts.str.replace(r"^(\d+)[.,]0+$", r"\1", regex=True)  # whole numbers that passed through floats
    return column.spread(texts)


def section_ids(context: Context, rows: pd.DataFrame) -> pd.Series:
    """Where each route has its own section 1, the ids alone would merge different roads."""
    ids, routes = rows["section_id"], rows["route"]
    named = (ids != "") & (routes != "")
    if context.choices.section_ids == "per-route":
        return (routes + " " + ids).where(named, ids)
    parts = list(part_columns(rows).values())
    pairs = rows.loc[named, ["section_id", "route", *parts]].drop_duplicates()
    pairs = pairs.assign(route=street_keys(pairs["route"]).str.replace(r"[ _]", "", regex=True)).drop_duplicates()
    shared = pairs.duplicated(["section_id", *parts], keep=False)
    if not context.choices.section_ids and shared.mean() > 0.3:  # a few are roads that were renumbered
        text = f"Section ids such as '{pairs['section_id'][shared].iloc[0]}' stand on several routes."
        year = rows["date"].dt.year if "date" in rows else 0
        in_a_year = rows[["section_id", "route"]].assign(year=year)[named].drop_duplicates()
        at_once = in_a_year.duplicated(["section_id", "year"]).any()
        context.findings.ask(SettingQuestion(text, "section_ids", proposal="per-route" if at_once else ""))
    return ids


class Chainage(NamedTuple):
    metres: list[np.ndarray]  # each row's, for each end. NaN where it has none
    unit: str  # that the file uses
    written: dict[str, np.ndarray | pd.Series]  # the posts or the prefixes, as a delivery keeps them


def chainage(context: Context, ends: list[ColumnUse], uses: list[ColumnUse], known: pd.DataFrame) -> Chainage:
    """Of the columns `ends`. `known` holds what else has been read of the rows."""
    columns = [context.table.columns[use.header] for use in ends]
    offsets = offsets_of(context, ends, uses)
    if said := next((each.unit for each in offsets if each and each.unit in POST_UNITS), ""):
        ends = [replace(use, unit=use.unit or said) for use in ends]
    role, unit = ROLES["chainage"], ends[0].unit
    notation = notation_of(columns, unit)
    unit_m = 1000 if notation == "kilometres" else role.units.get("ft" if unit == "100 ft" else unit, np.nan)
    places, written, posted, prefixes = [], [], [], []
    lacking = notation in ("stations", "posts") and not unit
    for use, column, offset in zip(ends, columns, offsets, strict=True):
        factor = role.units.get(use.unit, 1.0)
        plain = plain_values(context, use, (0, MAX_CHAINAGE_M / factor), whole=use.unit in ("m", "ft"))
        values = plain * unit_factors(numbers_of(column), use, role)
        if np.isnan(values[column.has_value]).any() and (marked := postmiles(column)):
            plain = np.where(marked[1] != "", marked[0], plain)
            values = np.where(marked[1] != "", plain * unit_m, values)
            prefixes.append(column.spread(marked[1]))
            lacking |= not unit
        if notation:
            # A bare 0 among such notations is the start of the road in any unit.
            values = np.where(np.isnan(plain), metres(column, notation, unit_m), np.where(plain == 0, 0, values))
        lacking |= not notation and lacks_unit(column, use, role)
        if notation == "kilometres" and use.unit in ("ft", "mi"):
            lacking |= not column.matches("(?i)k").any()
        written.append(plain[column.codes])
        places.append(np.where((values >= 0) | (notation == "posts"), values, np.nan)[column.codes].round(4))
        if notation in ("kilometres", "posts"):
            posted.append(in_one_column(context, use, notation, unit_m))
        elif offset:
            posted.append(in_two_columns(context, written[-1], offset, unit))
        elif any(offsets):
            posted.append((written[-1], np.zeros(len(column.codes))))
    kept: dict[str, np.ndarray | pd.Series] = {}
    if posted:
        at_posts, kept = placed(context, posted, unit_m, known)
        places = [
            np.where(np.isnan(post), own, at) for own, at, (post, _) in zip(places, at_posts, posted, strict=True)
        ]
    if len(prefixes) == len(ends):  # a row that runs from R12.3 to 12.5 leads back to the plain postmiles
        kept[PREFIX] = prefixes[0].where(prefixes[0] == prefixes[-1], "")

    at_posts_only = notation == "posts" or any(offsets) or bool(prefixes)
    answers = ("ft", "m") if notation == "stations" else POST_UNITS if at_posts_only else tuple(role.units)
    headers = tuple(use.header for use in ends)
    named = " and ".join(f"'{header}'" for header in headers)
    ask = partial(UnitQuestion, subject="chainage", answers=as_answers(answers), samples=columns[0].samples)
    if lacking:
        proposal = answers[0] if notation or at_posts_only else _propose(context, written, uses)
        proposal = "km" if any(each and each.unit == "m" for each in offsets) else proposal
        text = f"The unit of chainage is not given by {named}."
        context.findings.ask(ask(text, proposal=proposal))
    elif doubt := _contradiction(context, places, ends, uses):
        text = f"The chainage in {named} is said to be in {unit or 'km'}, but {doubt}. Check its unit."
        context.findings.ask(ask(text, headers=headers, proposal=_propose(context, written, uses)))
    if not unit and not notation:
        unit = unit_named(numbers_of(columns[0]).units.max(), role.units)
    return Chainage(places, "km" if notation == "kilometres" else "ft" if unit == "100 ft" else unit, kept)


def _typical_interval(places: list[np.ndarray]) -> float:
    lengths = np.abs(places[-1] - places[0])
    return float(np.median(lengths[lengths > 0])) if (lengths > 0).any() else np.nan


def _contradiction(context: Context, places: list[np.ndarray], ends: list[ColumnUse], uses: list[ColumnUse]) -> str:
    known = np.fmax(places[0], places[-1])
    known = known[~np.isnan(known)]
    if len(known) and np.mean(known > MAX_CHAINAGE_M) >= 0.5:
        return f"it then reaches {known.max() / 1000:,.0f} km, past the limit of {MAX_CHAINAGE_M // 1000:,} km"
    if context.unit_confirmed(ends[0]) or not any(context.roles[use.role].form == "reading" for use in uses):
        return ""
    interval = _typical_interval(places)
    if interval > _LONGEST_INTERVAL_M and len(known) > 1:
        return f"a reading then typically covers {interval / 1000:,.0f} km, past the limit of what a survey reports"
    return f"a reading then typically covers only {interval:g} m" if interval < _SHORTEST_INTERVAL_M else ""


def _propose(context: Context, written: list[np.ndarray], uses: list[ColumnUse]) -> str:
    """Small steps are in the long unit, and a file whose readings are in inches has miles."""
    imperial = False
    for use in uses:
        if use.role in BUILT_IN and BUILT_IN[use.role].facts.usual:
            column = context.table.columns[use.header]
            middle = quantile(numbers_of(column).under("."), column.counts, 0.5)
            imperial |= (use.unit or propose_unit(use.role, context.roles[use.role], middle)) in ("in/mi", "in", "mils")
    imperial |= any(use.role == "length" and use.unit in ("mi", "ft") for use in uses)
    known = written[0][~np.isnan(written[0])]
    short = (
        not (known % 1).any() if len(written) == 1 else _typical_interval(written) >= (20 if (known % 1).any() else 5)
    )
    return ("ft" if imperial else "m") if short else ("mi" if imperial else "km")

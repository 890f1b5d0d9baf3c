"""Ids and chainage that start again in each county, state or road part, judged over all of a project's files.

A part that changes along continuous chainage, or stands beside ids that are unique, changes nothing.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from pavedesk.importing.delivery import END_IN_PART, PREFIX, Delivery
from pavedesk.importing.part_columns import LEVELS, labels, part_columns
from pavedesk.referencing.parts import part_key, starts_again, with_part, without_part
from pavedesk.referencing.posts import POSTED
from pavedesk.referencing.roads import agree, keys, numbered
from pavedesk.referencing.rows import PLACED, among, is_text, source_rows, text_of

_ENDS = ["from_m", "to_m"]
_RECURRING = 0.1  # of the ids outside the largest part. Fewer are a few repeats, and no way of numbering
_ENOUGH_IDS = 10  # to show that ids are unique


def with_parts_told_apart(deliveries: Sequence[Delivery]) -> list[Delivery]:
    """The deliveries, with the part in each id and route that needs it."""
    columns = [part_columns(delivery.rows) for delivery in deliveries]
    found = {level: _labels(deliveries, columns, level) for level in LEVELS if any(level in each for each in columns)}
    found = {level: parts for level, parts in found.items() if parts[parts != ""].nunique() > 1}
    prefixed = any(PREFIX in delivery.rows for delivery in deliveries)
    if not found and not prefixed:
        return list(deliveries)
    rows = source_rows([_places(delivery, position) for position, delivery in enumerate(deliveries)])
    levels, before, used = pd.DataFrame(found), rows[["section_id", "route"]], pd.Series("", rows.index, dtype="str")
    for level in found:
        for name, parts in (("section_id", _of_ids(rows, levels, level)), ("route", _of_routes(rows, levels, level))):
            if (parts != "").any():
                rows[name] = with_part(rows[name], parts)
                used = used.where(used != "", parts)
    if prefixed:
        rows["route"] = with_part(rows["route"], _of_prefixes(rows))
    changed = (rows[list(before)] != before).any(axis=1)
    told = list(deliveries)
    if not changed.any():
        return told
    for position, own in rows.assign(part=used).groupby("source"):
        if changed[own.index].any():
            told[position] = _renamed(told[position], own, rows)
    return told


def _places(delivery: Delivery, position: int) -> pd.DataFrame:
    rows = delivery.rows
    # Works and traffic may overlap anyhow, so only surveys and inventories show how roads are numbered.
    shows = delivery.kind in ("surveys", "sections") and rows.get(END_IN_PART, pd.Series(np.nan, rows.index)).isna()
    return rows[[name for name in (*PLACED, PREFIX) if name in rows]].assign(source=position, shows=shows)


def _labels(deliveries: Sequence[Delivery], columns: list[dict[str, str]], level: str) -> pd.Series:
    """The part of every row of every delivery, in one spelling, or nothing where it is not known."""
    own = {at: labels(deliveries[at].rows[each[level]]) for at, each in enumerate(columns) if level in each}
    spellings = {at: [name for name in parts.unique() if name] for at, parts in own.items()}
    # The first survey's spellings hold, so that no later file renames a road. Codes cannot be compared with names.
    order = sorted(own, key=lambda at: (not spellings[at], deliveries[at].kind != "surveys"))
    coded = {at: all(name.isdecimal() for name in names) for at, names in spellings.items()}
    own = {at: own[at] for at in order if coded[at] == coded[order[0]]}
    usual = _usual_spellings([spellings[at] for at in own])
    every = []
    for at, delivery in enumerate(deliveries):
        codes, names = pd.factorize(own[at] if at in own else _by_values(delivery.rows, columns[at], usual))
        every.append(pd.Series(pd.array([usual.get(part_key(name), name) for name in names], dtype="str").take(codes)))
    return pd.concat(every, ignore_index=True)


def _usual_spellings(files: list[list[str]]) -> dict[str, str]:
    """By key. "OH" is "Ohio" where no file has both, and it could be short for no other."""
    names = [name for names in files for name in sorted(names)]
    usual = {part_key(name): re.sub(r"[\[\]]", "", name) for name in reversed(names)}
    rank = {name: at for at, name in enumerate(dict.fromkeys(map(part_key, names)))}
    for short in dict.fromkeys(name for name in names if re.fullmatch("[A-Z]{2,3}", name)):
        beside = {part_key(name) for names in files if short in names for name in names}
        letters = ".*".join(short.lower())
        longer = [key for key in usual if key not in beside and len(key) > 3 and re.match(letters, key)]
        if len(longer) == 1:
            both = part_key(short), longer[0]
            usual |= dict.fromkeys(both, usual[min(both, key=rank.__getitem__)])
    return usual


def _by_values(rows: pd.DataFrame, named: dict[str, str], usual: dict[str, str]) -> pd.Series:
    """In a table that does not name this level, a column that holds the same parts under another header."""
    for name in (name for name in rows if name not in PLACED and (is_text(rows[name]) or name in named.values())):
        sample = [part_key(each) for each in labels(rows[name].head(1000).drop_duplicates()) if each]
        # Small numbers are anything's codes, so those count only in the column that was given the role.
        telling = name == "part" or not all(each.isdecimal() for each in sample)
        if telling and 2 * sum(each in usual for each in sample) > len(sample):
            return labels(rows[name])
    return pd.Series("", index=rows.index, dtype="str")


def _spans(rows: pd.DataFrame, names: pd.Series, parts: pd.Series) -> pd.DataFrame:
    return rows[[*_ENDS, "shows"]].assign(name=names, part=parts, year=rows["date"].dt.year.fillna(0))


def _in_several_parts(spans: pd.DataFrame) -> np.ndarray:
    """For each row, whether its name also stands beside another part. No other name can start again."""
    name, part = pd.factorize(spans["name"])[0], pd.factorize(spans["part"])[0]
    some_part = np.zeros(len(spans), dtype=int)
    some_part[name] = part
    return np.isin(name, name[part != some_part[name]])


def _restarting(shown: pd.DataFrame, by: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The values of `by` whose parts lie over one another, and those whose parts follow one another."""
    shown = shown[_in_several_parts(shown)]
    number, groups = numbered(shown, by)
    if shown.empty:
        return groups, groups
    again, onward = starts_again(number, pd.factorize(shown["part"])[0], shown[_ENDS])
    return groups[again], groups[onward]


def _of_routes(rows: pd.DataFrame, levels: pd.DataFrame, level: str) -> pd.Series:
    """For each row, the part that its route must carry."""
    spans = _spans(rows, keys(rows["route"]), levels[level])
    spans = spans[(rows["route"] != "") | (rows["section_id"] == "") & rows["from_m"].notna()]
    shown = spans[spans["shows"] & spans["from_m"].notna() & (spans["part"] != "")]
    if shown.empty:
        return pd.Series("", index=rows.index, dtype="str")
    again, onward = (set(each["name"]) for each in _restarting(shown, ["name", "year"]))
    # Where one year shows that chainage runs on, another part at the same place is a boundary that moved.
    runs_on = len(onward) > len(again) or (level == "district" and not again)
    if not runs_on:
        over_the_years, following = (set(each["name"]) for each in _restarting(shown, ["name"]))
        again |= over_the_years | (following if len(over_the_years) > len(following) else set())
        runs_on = len(following) > len(again)
    return _needed(spans, shown, spans["name"].isin(again), levels.drop(columns=level), runs_on)


def _of_ids(rows: pd.DataFrame, levels: pd.DataFrame, level: str) -> pd.Series:
    """For each row, the part that its id must carry. A section that crosses a county line is still one section."""
    named = rows[rows["section_id"] != ""]
    spans = _spans(named, named["section_id"], levels[level])
    if not _in_several_parts(spans[spans["part"] != ""]).any():
        return pd.Series("", index=rows.index, dtype="str")
    ids = pd.factorize(named["section_id"])[0]
    routes = keys(named["route"]).replace("", np.nan).groupby(ids).transform("nunique")
    whole = named["from_m"].isna().groupby(ids).transform("any") | (routes > 1)
    spans[_ENDS] = spans[_ENDS].mask(whole, 0, axis=0)
    shown = spans[spans["shows"] & (spans["part"] != "")]
    if shown.empty:
        return pd.Series("", index=rows.index, dtype="str")
    again = _restarting(shown, ["name", "year"])[0]
    recurring, outside = _recurring(shown, again, ["year"])
    unique = recurring <= _RECURRING * outside and (outside >= _ENOUGH_IDS or level == "district")
    recurring, outside = _recurring(shown.assign(year=0), _restarting(shown, ["name"])[0].assign(year=0), ["year"])
    everywhere = not unique and recurring > _RECURRING * outside
    restarts = among(spans["name"], again["name"]) | everywhere
    unique |= not everywhere and outside > 0
    return _needed(spans, shown, restarts, levels.drop(columns=level), unique)


def _recurring(shown: pd.DataFrame, again: pd.DataFrame, by: list[str]) -> tuple[int, int]:
    """How many ids another part has too, and how many lie outside the largest part."""
    pairs = shown[["name", "part", *by]].drop_duplicates()
    largest = pairs.groupby([*by, "part"]).size().groupby(by).max().sum()
    return len(pairs.merge(again)) - len(again), len(pairs) - int(largest)


def _needed(
    spans: pd.DataFrame, shown: pd.DataFrame, restarts: pd.Series, others: pd.DataFrame, unique: bool
) -> pd.Series:
    """The part of each row whose name `restarts`. Unless names are `unique`, another county's works stay there."""
    needed = restarts
    if not unique:
        needed = needed | ~spans["shows"] & among(spans["name"], shown["name"]) & ~among(spans["part"], shown["part"])
    if not needed.any():
        return pd.Series("", index=others.index, dtype="str")
    parts = spans["part"].where(needed, "")
    if (unsaid := restarts & (parts == "")).any():
        # A row that names no part lies in the only one that it can.
        extents = shown.join(others.add_prefix("in ")).groupby(["name", "part"], as_index=False)
        extents = extents.agg({"from_m": "min", "to_m": "max"} | {f"in {level}": "max" for level in others})
        pairs = spans.loc[unsaid, ["name", *_ENDS]].join(others).reset_index().merge(extents, on="name")
        fits = ~((pairs["from_m_x"] > pairs["to_m_y"]) | (pairs["to_m_x"] < pairs["from_m_y"]))
        fits &= ~((pairs["from_m_x"] == pairs["to_m_y"]) & (pairs["to_m_x"] > pairs["from_m_x"]))
        for level in others:
            fits &= agree(pairs[level], pairs[f"in {level}"])
        only = pairs[fits].drop_duplicates("index", keep=False)
        parts.loc[only["index"].to_numpy()] = only["part"].to_numpy()
    return parts.reindex(others.index, fill_value="")


def _of_prefixes(rows: pd.DataFrame) -> pd.Series:
    """R12.3 is the postmile 12.3 of a realigned stretch. It is another road only where 12.3 is still there too."""
    spans = _spans(rows, keys(rows["route"]), text_of(rows, PREFIX))
    shown = spans[spans["shows"] & spans["from_m"].notna()]
    again = _restarting(shown, ["name", "year"])[0]["name"] if len(shown) else []
    return spans["part"].where(spans["name"].isin(again), "")


def _renamed(delivery: Delivery, own: pd.DataFrame, every: pd.DataFrame) -> Delivery:
    rows, own = delivery.rows, own.set_axis(delivery.rows.index)
    rows = rows.assign(**{name: own[name] for name in ("section_id", "route") if (own[name] != "").any()})
    if "part" not in delivery.indicators:
        rows["part"] = own["part"].where(own["part"] != "", text_of(rows, "part"))
    if END_IN_PART in rows and "route" in rows:
        crossing = rows[END_IN_PART].notna() & (without_part(rows["route"]) != rows["route"])
        rows = pd.concat([rows[~crossing], _in_each_part(rows[crossing], every)], ignore_index=True)
    return replace(delivery, rows=rows)


def _in_each_part(crossing: pd.DataFrame, every: pd.DataFrame) -> pd.DataFrame:
    """Rows that end in another part, as one row for each: to the first part's end, and from the last one's start."""
    shown = every[every["shows"] & every["from_m"].notna()]
    extents = shown.groupby("route", as_index=False).agg(low=("from_m", "min"), high=("to_m", "max"))
    extents["part"] = extents["route"].str.extract(r"\[([^\]]*)\]", expand=False).fillna("")
    extents["road"], extents["key"] = keys(without_part(extents["route"])), extents["part"].map(part_key)
    number = pd.to_numeric(extents["key"], errors="coerce")
    numbers = number.groupby(extents["road"])
    # Road parts are counted along their road, so those between two of them are known. Counties are not.
    extents["number"] = number.where(numbers.transform("max") < 2 * numbers.transform("nunique"))

    ends = pd.DataFrame({"first": crossing["part"].map(part_key), "last": crossing["to_part"].map(part_key)})
    ends = ends.assign(start=crossing["from_m"] + crossing["to_m"] - crossing[END_IN_PART], end=crossing[END_IN_PART])
    pairs = ends.assign(road=keys(without_part(crossing["route"]))).reset_index().merge(extents, on="road")
    first, last = (pd.to_numeric(pairs[name], errors="coerce") for name in ("first", "last"))
    back = (first > last) & pairs["number"].notna()
    opens, closes = (
        pairs["key"] == pairs["first"].mask(back, pairs["last"]),
        pairs["key"] == pairs["last"].mask(back, pairs["first"]),
    )
    pairs["from_m"] = pairs["start"].mask(back, pairs["end"]).where(opens, pairs["low"])
    pairs["to_m"] = pairs["end"].mask(back, pairs["start"]).where(closes, pairs["high"])
    between = pairs["number"].between(np.fmin(first, last), np.fmax(first, last))
    pairs = pairs[(opens | closes | between) & (pairs["to_m"] > pairs["from_m"])].set_index("index")
    pieces = crossing.drop(columns=list(POSTED), errors="ignore").loc[pairs.index]
    return pieces.assign(**{name: pairs[name].array for name in ("route", "part", *_ENDS)})

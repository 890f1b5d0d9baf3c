"""A road is one lane of one direction of a route. Files spell each of the three in several ways."""

import re
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import numpy as np
import pandas as pd

from pavedesk.domain.schema import (
    INTEGER,
    AnyTable,
    Schema,
)
from pavedesk.referencing.rows import ROADS, Ranges, Roads, SourceRows

ROAD = list(ROADS)

_DIRECTIONS = {
    "n": ("nb", "north", "northbound"),
    "s": ("sb", "south", "southbound"),
    "e": ("eb", "east", "eastbound"),
    "w": ("wb", "west", "westbound"),
    "increasing": ("inc", "incr"),
    "decreasing": ("dec", "decr"),
    "forward": ("fwd",),
    "left": ("l", "lhs"),
    "right": ("rhs",),
    "": ("both", "all", "bothdirections", "bothways"),
}
_SAME_DIRECTION = {spelling: name for name, spellings in _DIRECTIONS.items() for spelling in spellings}
# "US-56" is "US 56" and "US56", but "1-10" is not "11-0".
_IDLE_SEPARATOR = re.compile(r"(?<=[^\W\d])[\s_-]+|[\s_-]+(?=[^\W\d])")


def _plain(text: str) -> str:
    return _IDLE_SEPARATOR.sub("", text.casefold())


def _direction(text: str) -> str:
    return _SAME_DIRECTION.get(plain := _plain(re.sub(r"(?<=[^\W\d])[./]", "", text)), plain)


def _number_or_name(text: str, word: str) -> str:
    """3, 03, 3.0 and, with the word "lane", Lane 3 are one."""
    return re.sub(r"^0*(\d+)(\.0+)?$", r"\1", _plain(text).removeprefix(word))


def _district(text: str) -> str:
    return _number_or_name(text, "district").removesuffix("district") or _plain(text)


def _lane(text: str) -> str:
    plain = _number_or_name(text, "lane")
    return "" if plain in ("all", "both", "alllanes") else plain


_KEYS: dict[str, Callable[[str], str]] = {"direction": _direction, "lane": _lane, "district": _district}


def keys(names: pd.Series) -> pd.Series:
    """What is left of each name when its spelling is set aside. The series' name says what kind of name it holds."""
    codes, spellings = pd.factorize(names)
    key = _KEYS.get(str(names.name), _plain)
    plain = pd.array([key(spelling) for spelling in spellings.tolist()], dtype="str")
    return pd.Series(plain.take(codes), index=names.index, name=names.name)


def respelled(tables: Sequence[SourceRows]) -> list[SourceRows]:
    """The tables with one spelling for each route, direction and lane: the first in the alphabet."""
    tables = list(tables)
    for column in ROAD:
        key, first = _KEYS.get(column, _plain), {"": ""}
        names = sorted({name for table in tables for name in table[column].unique().tolist()})
        if changes := {name: chosen for name in names if (chosen := first.setdefault(key(name), name)) != name}:
            tables = [t.assign(**{column: t[column].map(changes).fillna(t[column]).astype("str")}) for t in tables]
    return tables


def numbered(rows: AnyTable, columns: Sequence[str] = ROAD) -> tuple[np.ndarray, AnyTable]:
    """A number for each row's combination of `columns`, and the sorted table of those combinations."""
    number = np.zeros(len(rows), dtype="int64")
    for column in columns:
        codes, names = pd.factorize(rows[column], sort=True, use_na_sentinel=False)
        if len(names) > 1:
            number = pd.factorize(number * len(names) + codes, sort=True)[0] if number.any() else codes
    example = np.zeros(number.max(initial=-1) + 1, dtype="int64")
    example[number] = np.arange(len(number))
    return number, rows[list(columns)].iloc[example].reset_index(drop=True)


def with_implied_roads(surveys: SourceRows) -> SourceRows:
    """Years that name no direction or lane take the route's only one, so that a new column breaks no history."""
    for column, within in (("direction", ["route"]), ("lane", ["route", "direction"])):
        blank = surveys[column] == ""
        if blank.all() or not blank.any():
            continue
        group, _ = numbered(surveys, within)
        named = surveys[column].where(~blank).groupby(group)
        by_year = blank.groupby([group, surveys["date"].dt.year])
        side_by_side = (by_year.transform("any") & ~by_year.transform("all")).groupby(group).transform("any")
        implied = blank & (named.transform("nunique") == 1) & ~side_by_side & (surveys["section_id"] == "")
        surveys = surveys.assign(**{column: surveys[column].mask(implied, named.transform("first"))})
    return surveys


def agree(ours: Any, theirs: Any) -> np.ndarray:
    """Where two columns of names are the same, or either is blank."""
    return np.asarray((ours == theirs) | (ours == "") | (theirs == ""))


def adjoins(rows: Ranges) -> pd.Series:
    """Whether each row begins where the one before it ends, on the same road."""
    return ((rows["from_m"] - rows["to_m"].shift()).abs() < 1) & (rows[ROAD] == rows[ROAD].shift()).all(axis=1)


def matching(ours: Roads, theirs: Roads) -> Annotated[pd.DataFrame, Schema(our=INTEGER, their=INTEGER)]:
    """Pairs of positions, `our` and `their`, of roads that agree wherever both name a direction or a lane."""
    left = pd.DataFrame({name: keys(ours[name]).array for name in ROAD}).reset_index(names="our")
    right = pd.DataFrame({name: keys(theirs[name]).array for name in ROAD}).reset_index(names="their")
    if right["route"].nunique() == 1:
        left["route"] = left["route"].replace("", right["route"].iloc[0])
    pairs = left.merge(right, on="route")
    for name in ("direction", "lane"):
        pairs = pairs[agree(pairs[f"{name}_x"], pairs[f"{name}_y"])]
    return pairs[["our", "their"]].reset_index(drop=True)


def joined(*parts: pd.Series, by: str = "/") -> pd.Series:
    """The parts that are not empty, as one text."""
    text = parts[0]
    for part in parts[1:]:
        if (given := part != "").any():
            text = (text + by + part).where((text != "") & given, text + part)
    return text


def road_names(roads: Roads) -> pd.Series:
    """Such as "A1/N/2"."""
    return joined(*(roads[name] for name in ROAD))

"""Files whose rows would lie over one another, where only their names tell the road, county, direction or lane."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pavedesk.importing.delivery import Delivery
from pavedesk.importing.interpretation import Interpretation
from pavedesk.importing.parsing.file_names import NamedPlace, place_in_name
from pavedesk.importing.part_columns import part_columns
from pavedesk.importing.recognition.questions import Question, SettingQuestion
from pavedesk.referencing import axis
from pavedesk.referencing.roads import ROAD, keys, numbered
from pavedesk.referencing.rows import source_rows, text_of
from pavedesk.referencing.streets import STREET_TYPES, street_key
from pavedesk.runtime.caching import cached_property

_ROAD_NAME = rf"\b({'|'.join(STREET_TYPES)}|route|rte|[a-z]{{1,3}} ?\d{{1,4}}[a-z]?)\b"
_SAME_LENGTH = 0.9


@dataclass(frozen=True, eq=False)
class _File:
    delivery: Delivery

    @cached_property
    def name(self) -> NamedPlace:
        return place_in_name(self.delivery.file)

    @cached_property
    def years(self) -> set[int]:
        return set(range(self.delivery.rows["date"].min().year, self.delivery.rows["date"].max().year + 1))

    @cached_property
    def routes(self) -> set[str]:
        return set(keys(text_of(self.delivery.rows, "route").drop_duplicates())) - {""}

    @cached_property
    def bare(self) -> bool:
        """It has chainage, and nothing to say on which road."""
        return "from_m" in self.delivery.rows and not {"section_id", "route"} & set(self.delivery.rows)

    @cached_property
    def lengths(self) -> dict[str, float]:
        """By id, where it has neither chainage nor a part."""
        rows = self.delivery.rows
        if not {"section_id", "length_m"} <= set(rows) or "from_m" in rows or "part" in part_columns(rows):
            return {}
        return dict(rows.groupby("section_id")["length_m"].max().dropna().items())

    @property
    def may_need_name(self) -> bool:
        """Whether `_what_tells_apart` could have an answer for it, beside any other file."""
        return self.bare or bool(self.name.direction or self.name.lane or self.lengths)

    @cached_property
    def key(self) -> str:
        return str(keys(pd.Series([self.name.road], name="route")).iat[0])


def file_name_questions(found: Sequence[Interpretation], held: Sequence[Delivery]) -> dict[int, Question]:
    """By position in `found`, for the surveys whose file's name may be all that keeps them from another's road."""
    new = {
        at: _File(one.deliveries[0])
        for at, one in enumerate(found)
        if one.kind == "surveys" and one.deliveries and len(one.deliveries[0].rows)
    }
    earlier = [_File(each) for each in held if each.kind == "surveys" and len(each.rows)]
    questions: dict[int, Question] = {}
    for at, one in new.items():
        if not one.may_need_name or (one.bare and any(each.bare and each.key == one.key for each in earlier)):
            continue
        told = ((other, _what_tells_apart(one, other)) for other in (*new.values(), *earlier) if other is not one)
        other, gives = next((pair for pair in told if pair[1]), (one, ""))
        if gives:
            text = "Only the files' names tell which road, direction or lane each is of. What does the name give?"
            names = tuple(sorted({one.delivery.file, other.delivery.file}))
            questions[at] = SettingQuestion(text, "file_names", proposal=gives, samples=names)
    return questions


def _what_tells_apart(one: _File, other: _File) -> str:
    """An answer to `file_names`, or nothing where the two may well be surveys of one road."""
    if one.bare and one.key in other.routes:
        return "route"
    if one.name == other.name:
        return ""
    at_once = bool(one.years & other.years)
    if one.bare and other.bare and one.key != other.key:
        named = all(re.search(_ROAD_NAME, street_key(each.name.road)) for each in (one, other))
        ends = sorted(each.delivery.rows["to_m"].max() for each in (one, other))
        if (at_once or named or ends[0] < _SAME_LENGTH * ends[1]) and (named or _overlap(one, other)):
            return "route"
    for side in ("direction", "lane") if at_once else ():
        ours, theirs = getattr(one.name, side), getattr(other.name, side)
        if ours and theirs and ours != theirs and side not in one.delivery.rows and _overlap(one, other):
            return side
    return "part" if at_once and one.key != other.key and _other_lengths(one.lengths, other.lengths) else ""


def _overlap(one: _File, other: _File) -> bool:
    """Whether most rows of either lie on the other's."""
    rows = source_rows([one.delivery.rows, other.delivery.rows])
    line = axis.stretches(numbered(rows, ["section_id", *ROAD])[0], rows[["from_m", "to_m"]].fillna(0))
    first = np.arange(len(rows)) < len(one.delivery.rows)
    ours, theirs = axis.united(line.take(first)), axis.united(line.take(~first))
    shared, *lengths = (np.sum(each.end - each.start) for each in (axis.overlaps(ours, theirs)[2], ours, theirs))
    return bool(2 * shared > min(lengths))


def _other_lengths(one: dict[str, float], other: dict[str, float]) -> bool:
    """Whether most ids of either are the other's too, but of another length."""
    both = one.keys() & other.keys()
    differing = sum(min(one[name], other[name]) < _SAME_LENGTH * max(one[name], other[name]) for name in both)
    return 2 * differing > min(len(one), len(other))

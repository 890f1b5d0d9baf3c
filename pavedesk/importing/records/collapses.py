"""Rows that would become one reading although a column tells them apart: it is probably part of the place or date.

Repeat runs, wheel paths and the intervals within a section are meant to be averaged, and are only counted.
"""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pavedesk.importing.delivery import PREFIX, Kind
from pavedesk.importing.parsing.cells import CellColumn
from pavedesk.importing.parsing.dates import dates_of
from pavedesk.importing.parsing.headers import words
from pavedesk.importing.part_columns import NO_PLACE, names_a_part, part_columns
from pavedesk.importing.recognition.columns import CHOSEN, ColumnUse, roles_of
from pavedesk.importing.recognition.questions import RoleQuestion
from pavedesk.importing.records.measures import Context
from pavedesk.importing.roles import ATTRIBUTE, CHAINAGE, DATES, SECTION_OR_CHAINAGE
from pavedesk.referencing import axis
from pavedesk.referencing.roads import ROAD, numbered
from pavedesk.runtime.caching import cached_property

# Words in the headers of what numbers the repeats at one place, and of what only describes a run or a road.
_REPEAT = r"run|pass|repeat|rep|trial|drop|wheel(path)?|path|wp|track|sample|interval|seq(uence)?|sub\w*|visit|layer"
_REMARK = (
    r"time|speed|temp(erature)?|weather|season|inspector|operator|rater|surveyor|driver|crew|by|contractor|vendor|load"
    r"|comments?|notes?|remarks?|photo|image|file(name)?|severity|distress|quantity|width|length|method|source"
)
_OTHER_EVENT = (
    r"(re)?(paved?|built|const\w*|surf\w*)|overlay|treat\w*|rehab\w*|imp\w*|edit\w*|updated?|modified|created"
)
_COMPASS = r"(?i)^([nsew]b?|(north|south|east|west) ?(bound)?)\.?$"
_NOT_A_PLACE = (
    rf"{NO_PLACE}|^(spring|summer|autumn|fall|winter|[lr]wp|(left|right) wheel.*|(run|pass) ?\d+|\d\d?:\d\d.*)$"
)
_DIRECTIONS = (
    rf"{_COMPASS}|^([-+lrid]|left|right|[lr]hs|(in|de)c\w*|pos\w*|neg\w*|up|down"
    r"|fwd|forward|rev(erse)?|back(ward)?|in(bound)?|out(bound)?|a?cw|ccw|(non.?)?cardinal|primary|secondary)\.?$"
)
_LANES = (
    r"(?i)^([1-6]|(lane|ln|c?[lr]|[nsew]b?) ?[1-6]|(slow|fast|inner|outer|inside|outside|middle|driving|passing).*)$"
)

_WIDESPREAD = 0.1  # more readings than there would be without the column
_NEARLY_ALL = 0.95
_MOST_LANES, _MOST_RUNS = 6, 12
_ANSWERS = {
    "year": "The year of the survey",
    "date": "The date of the survey",
    "part": "The county, state or road part",
    "route": "The road",
    "section": "The section's id",
    "direction": "The direction",
    "lane": "The lane",
    ATTRIBUTE: "Something else: average the rows",
}


@dataclass(frozen=True, eq=False)
class _Places:
    """The rows, numbered alike where they would be taken for one road or section at one time."""

    number: np.ndarray
    ends: pd.DataFrame | None

    def split_by(self, codes: np.ndarray | pd.Series) -> "_Places":
        codes = pd.factorize(codes, use_na_sentinel=False)[0]
        return _Places(pd.factorize(self.number * (codes.max() + 1) + codes)[0], self.ends)

    def take(self, kept: np.ndarray) -> "_Places":
        return _Places(self.number[kept], None if self.ends is None else self.ends[kept])

    @cached_property
    def _line(self) -> axis.Intervals:
        return (
            axis.Intervals(self.number, self.number + 1)
            if self.ends is None
            else axis.stretches(self.number, self.ends)
        )

    @cached_property
    def surplus(self) -> int:
        """How many rows lie mostly over an earlier one."""
        start, end = self._line.take(np.argsort(self._line.start, kind="stable"))
        shared = np.minimum(np.maximum.accumulate(end)[:-1], end[1:]) - start[1:]
        return int(np.sum(2 * shared > (end - start)[1:]))

    @cached_property
    def depth(self) -> int:
        """The most rows at any one spot."""
        start, end = np.sort(self._line.start), np.sort(self._line.end)
        return int((np.arange(1, len(start) + 1) - np.searchsorted(end, start, side="right")).max())

    @cached_property
    def stretches(self) -> int:
        """Into how many unbroken runs of the file's rows the places fall. Chainage that goes back starts another."""
        opens = axis.firsts(self.number)
        if self.ends is not None:
            step = np.sign(np.diff(self._line.start))
            opens[1:] |= step != (1 if step.sum() >= 0 else -1)
        return int(opens.sum())


@dataclass(frozen=True, eq=False)
class _Suspect:
    """A column that has no part in the place or the date so far."""

    header: str
    column: CellColumn
    codes: np.ndarray  # by row
    may_be_id: bool  # the table has no section ids and no chainage, only names of roads or blocks

    def mostly(self, pattern: str) -> bool:
        return self.column.share(self.column.matches(pattern)) >= _NEARLY_ALL

    @cached_property
    def distinct(self) -> int:
        return len(pd.unique(self.codes))

    @cached_property
    def in_turn(self) -> bool:
        """Whether the file has the rows of one value, and then those of the next."""
        return bool(axis.firsts(self.codes).sum() <= max(self.distinct, len(self.codes) / 3))

    @cached_property
    def counts_up(self) -> bool:
        """Whether it numbers the rows of each place, further than lanes go."""
        numbers = pd.to_numeric(self.column.texts, errors="coerce").to_numpy(float)[self.codes]
        return self.distinct > _MOST_LANES and bool(np.mean(np.diff(numbers) == 1) > 0.8)

    @cached_property
    def role(self) -> str:
        """What its values look like, or nothing where they are measurements or remarks."""
        if self.mostly(_NOT_A_PLACE):
            return ""
        if self.mostly(r"(?i)^(fy ?)?(19[5-9]|20\d)\d([.,]0+|[-/]\d\d(\d\d)?)?$"):
            return "year"
        dated = self.mostly(r"\d[-/. ]\w+[-/. ]\d|^\d+/\d+$|^(19|20)\d{6}$|^[A-Za-z]{3,9}[- ]\d+$")
        if dated and self.column.share(dates_of(self.column).readable) >= _NEARLY_ALL:
            return "date"
        if self.mostly(r"^-?\d+([.,]\d+)?$") and (not self.mostly(r"^\d+([.,]0+)?$") or self.mostly(r"^(0|\d+00)$")):
            return ""
        if self.mostly(_DIRECTIONS):
            return "direction"
        if self.may_be_id and (self.distinct > _MOST_RUNS or not self.in_turn):
            return "section"
        return "lane" if self.mostly(_LANES) else "part"

    def tells_apart(self, places: _Places) -> bool:
        """Whether it separates the rows at one place as a part of the place would, and not by chance."""
        count, split = len(self.codes), places.split_by(self.codes)
        if not (parted := places.surplus - split.surplus):
            return False
        share, widespread = parted / places.surplus, parted >= _WIDESPREAD * (count - places.surplus)
        # Most places have most years of a survey, and few of the years in which other things happened to them.
        crossed = self.role == "year" and 2 * parted >= (self.distinct - 1) * (count - places.surplus)
        plain = crossed or self.role == "direction" or (self.role == "lane" and not self.mostly(r"^\d$"))
        # The intervals of one section stand together, so a column that changes among them cuts their run of rows.
        in_turn = self.in_turn and split.stretches <= 1.1 * places.stretches
        if not widespread:
            return (
                share >= _NEARLY_ALL
                and parted >= (3 if plain or in_turn else 20)
                and (in_turn or self.distinct <= _MOST_RUNS)
            )
        if self.role == "section":
            return share >= 0.9  # a few ids repeat in most registers
        if plain or in_turn:
            return True
        if self.role in DATES:
            return share >= _NEARLY_ALL
        numbers = self.mostly(r"^\d")
        few = self.distinct <= max(2 * places.depth, count / (5 if numbers else 2))
        return few and not self.counts_up and share >= (0.99 if numbers else _NEARLY_ALL)


def check_collapses(
    context: Context, kind: Kind, uses: list[ColumnUse], rows: pd.DataFrame, content: tuple[str, ...]
) -> None:
    """Ask about the columns that tell such rows apart, or else count the rows. `content` names their values."""
    if kind == "treatments" or (kind == "surveys" and not content):
        return
    named = [name for name in ("section_id", *ROAD, "station", PREFIX, *part_columns(rows).values()) if name in rows]
    if _in_order(rows, named):
        return
    if content and (known := rows[list(content)].notna()).sum().min() < len(rows):
        rows = rows[known[known.sum().idxmax()]]  # a table may have a row for each indicator
    if len(rows) < 2 or any(each.proposal in CHAINAGE for each in context.findings.questions):
        return
    ends = rows[["from_m", "to_m"]].fillna(0) if "from_m" in rows else None
    where = _Places(numbered(rows, named)[0], ends)
    if not where.surplus:
        return
    when = rows["date"] if "date" in rows else pd.Series(pd.Timestamp(0), index=rows.index)
    at_once = where.split_by(when)
    suspects, repeats = _suspects(context, uses, np.searchsorted(context.table.rows, rows["row"]), named)
    for codes in repeats:
        where = where.split_by(codes)
    if kind != "surveys":
        roles = {"part", "section", *(["year"] if kind == "drivers" else [])}
        suspects = [each for each in suspects if each.role in roles]
    found = []
    if suspects and at_once.surplus:
        found = _telling(suspects, where.split_by(when), rows[list(content)], kind == "surveys")
    if kind == "surveys" and not found and (parts := [each for each in suspects if each.role not in DATES]):
        found = _telling_at_other_times(parts, where, rows)
    for suspect in found:
        _ask(context, uses, suspect, "reading" if kind == "surveys" else "row")
    if kind == "surveys" and at_once.surplus:
        context.findings.note(f"Rows at the same place and date as another, and merged with it: {at_once.surplus:,}.")


def _in_order(rows: pd.DataFrame, named: list[str]) -> bool:
    """Whether each road comes once, with each row after the last, as a survey vehicle writes them. Quick to tell."""
    if "from_m" not in rows or rows.empty:
        return False
    opens = np.r_[True, rows["from_m"].to_numpy()[1:] < rows["to_m"].to_numpy()[:-1] - 0.001]
    onward = (rows["to_m"] > rows["from_m"]).all()
    same_road = all(np.asarray(rows[name].array[1:] == rows[name].array[:-1])[~opens[1:]].all() for name in named)
    once = opens.sum() == 1 or (named and not rows.loc[opens, named].duplicated().any())
    return bool(onward and same_road and once)


def _suspects(
    context: Context, uses: list[ColumnUse], positions: np.ndarray, named: list[str]
) -> tuple[list[_Suspect], list[np.ndarray]]:
    """The columns that may be part of the place or the date, and the codes of those that number repeat runs."""
    suspects, repeats, unnumbered = [], [], not roles_of(uses) & SECTION_OR_CHAINAGE
    unused = {ATTRIBUTE, "site", *(["year"] if "date" in roles_of(uses) else [])}
    for use in uses:
        if use.role not in unused or use.stem in named:
            continue
        column = context.table.columns[use.header]
        suspect = _Suspect(use.header, column, column.codes[positions], unnumbered)
        if use.rank == CHOSEN and use.role != "year":  # nor is its twin asked about, such as a code beside a name
            repeats += [suspect.codes] if suspect.distinct <= max(len(positions) / 2, _MOST_RUNS) else []
        elif suspect.distinct == 1 or (suspect.role in DATES and _has_word(_OTHER_EVENT, use.stem)):
            continue
        elif suspect.role == "year" or suspect.mostly(_COMPASS):  # under any name, such as "Run direction"
            suspects.append(suspect)
        elif _has_word(_REPEAT, use.stem):
            repeats += [suspect.codes] if suspect.distinct <= _MOST_RUNS else []
        elif suspect.role and not _has_word(_REMARK, use.stem):
            suspects.append(suspect)
    return suspects, repeats


def _has_word(pattern: str, header: str) -> bool:
    return any(re.fullmatch(pattern, word) for word in words(header))


def _telling(suspects: list[_Suspect], places: _Places, values: pd.DataFrame, averaged: bool) -> list[_Suspect]:
    """The fewest of the columns that tell apart rows which differ, the most telling first."""
    if not averaged:  # a section may have a row for each layer or count, and these stand together
        suspects = [each for each in suspects if each.role != "part" or each.in_turn]
    both = values.assign(number=places.number, **({} if places.ends is None else places.ends))
    if len(values.columns) and both.duplicated().sum() > _NEARLY_ALL * places.surplus:
        return []  # the same values again, as from a join with another table
    found: list[_Suspect] = []
    while suspects and places.surplus:
        ranked = sorted(
            suspects, key=lambda each: (each.role not in DATES, places.split_by(each.codes).surplus, each.distinct)
        )
        best = next(([each] for each in ranked if each.tells_apart(places)), None) or _pair(ranked, places)
        if not best:
            break
        for each in best:
            places = places.split_by(each.codes)
        found, suspects = found + best, [each for each in suspects if each not in best]
    return found


def _pair(ranked: list[_Suspect], places: _Places) -> list[_Suspect]:
    """Two columns, such as a county and a lane, of which neither does it alone."""
    few = [each for each in ranked if each.distinct <= 2 * places.depth][:4]
    for at, one in enumerate(few):
        for other in few[at + 1 :]:
            if not places.split_by(one.codes).split_by(other.codes).surplus and places.surplus >= 20:
                return [one, other]
    return []


def _telling_at_other_times(suspects: list[_Suspect], where: _Places, rows: pd.DataFrame) -> list[_Suspect]:
    """Two states' section 101 are seldom surveyed on one day. They are in one year, or differ in length or position."""
    year = rows["date"].dt.year
    in_a_year = where.split_by(year)
    fewest = _WIDESPREAD * (len(rows) - in_a_year.surplus)
    for suspect in suspects if in_a_year.surplus >= fewest else ():
        if in_a_year.surplus - in_a_year.split_by(suspect.codes).surplus >= fewest and suspect.tells_apart(in_a_year):
            return [suspect]
    facts = [name for name in ("length_m", "latitude", "construction_date") if name in rows]
    if where.ends is not None or not facts:
        return []
    first = ~rows[facts].assign(number=where.number).duplicated().to_numpy()
    sections = where.take(first)
    for suspect in suspects if sections.surplus >= max(3, _WIDESPREAD * first.sum()) else ():
        lasting = pd.Series(suspect.codes).groupby([rows[name].to_numpy() for name in facts] + [where.number]).nunique()
        of_the_year = pd.Series(suspect.codes).groupby(year.to_numpy()).nunique().max() == 1
        apart = not sections.split_by(suspect.codes[first]).surplus
        if apart and lasting.max() == 1 and not of_the_year and suspect.distinct <= first.sum() / 2:
            return [suspect]
    return []


def _ask(context: Context, uses: list[ColumnUse], suspect: _Suspect, merged: str) -> None:
    held, header, role = {use.role: use.header for use in uses}, suspect.header, suspect.role
    if held.get("year") == header:
        text = f"Rows of one place and '{held['date']}' differ in '{header}', so it may not be the survey's date."
        answers = {ATTRIBUTE: f"It is not: date the rows by '{header}'"}
        context.findings.ask(RoleQuestion(text, held["date"], (held["date"],), answers=answers, proposal=ATTRIBUTE))
        return
    if (role in held and role not in DATES) or (role == "lane" and any(map(names_a_part, words(header)))):
        role = "part"
    elif role == "part" and not held.keys() & {"route", "section"}:
        role = "route"
    free = {role, "part", ATTRIBUTE} | (_ANSWERS.keys() - held.keys() - DATES)
    answers = {name: label for name, label in _ANSWERS.items() if name in free}
    text = f"Rows that differ in '{header}' would be merged into one {merged} or one section. What does it hold?"
    if role in DATES:  # which settles the question for a date, if the table had none
        context.findings.questions[:] = [each for each in context.findings.questions if each.subject != "date"]
    samples = suspect.column.samples
    context.findings.ask(RoleQuestion(text, header, (header,), answers=answers, proposal=role, samples=samples))

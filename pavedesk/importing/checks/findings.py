"""A finding, and the source rows behind it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd

from pavedesk.domain.network import Network, Readings
from pavedesk.domain.schema import INTEGER, NUMBER, TEXT, ColumnType, Schema, conform
from pavedesk.domain.streets import STREETS
from pavedesk.domain.units import UnitSystem, distance_unit, shown_unit
from pavedesk.domain.wording import counted
from pavedesk.importing.aligning.alignment import Alignment
from pavedesk.referencing import axis
from pavedesk.referencing.layout import LAID_SURVEYS, LaidSurveys
from pavedesk.referencing.roads import numbered
from pavedesk.referencing.rows import PLACED
from pavedesk.runtime.caching import cached_property

FINDINGS = Schema(
    check=TEXT,
    section=ColumnType("int64", -1),  # where the check knows it
    **PLACED,
    **dict.fromkeys(STREETS, TEXT),
    year=NUMBER,
    indicator=TEXT,
    text=TEXT,
    flag=TEXT,  # of flagged rows
    shift_m=NUMBER,  # what would mend a chainage shift
)
# `source` is the position of the row's delivery.
EVIDENCE = Schema(finding=ColumnType("int64", 0), source=INTEGER, row=INTEGER)
Findings = Annotated[pd.DataFrame, FINDINGS]
EvidenceRows = Annotated[pd.DataFrame, EVIDENCE]

MAX_LISTED = 500  # of each check: the most serious


@dataclass(frozen=True, eq=False)
class Found:
    """`evidence` refers to findings by position. `count` is of all, listed or not."""

    findings: Findings
    evidence: EvidenceRows
    count: int


_NOTHING = Found(conform(pd.DataFrame(), FINDINGS), conform(pd.DataFrame(), EVIDENCE), 0)


def found(
    findings: pd.DataFrame,
    text: Callable[[pd.Series], str],
    evidence: Callable[[pd.DataFrame], pd.DataFrame],
) -> Found:
    """The findings of greatest `size`, put into words. `evidence` gives rows with the `finding` that each supports."""
    if findings.empty:
        return _NOTHING
    listed = findings.sort_values("size", ascending=False, kind="stable").head(MAX_LISTED)
    listed = listed.assign(text=[text(finding) for _, finding in listed.iterrows()], finding=np.arange(len(listed)))
    rows = conform(evidence(listed)[list(EVIDENCE)], EVIDENCE).drop_duplicates()
    return Found(conform(listed, FINDINGS)[list(FINDINGS)], rows, len(findings))


def grouped(rows: pd.DataFrame, by: list[str], text: Callable[[pd.Series], str]) -> Found:
    """One finding for each group of rows, with its number of rows as its `size` and their extent as its place."""
    if rows.empty:
        return _NOTHING
    number, groups = numbered(rows, by)
    groups["size"] = np.bincount(number, minlength=len(groups))
    if "route" in by:
        groups = groups.assign(from_m=rows["from_m"].groupby(number).min(), to_m=rows["to_m"].groupby(number).max())

    def evidence(listed: pd.DataFrame) -> pd.DataFrame:
        finding = listed["finding"].reindex(groups.index).to_numpy()[number]
        return rows.assign(finding=finding).dropna(subset="finding")

    return found(groups, text, evidence)


def rows_text(count: int, verb: str = "") -> str:
    """ "1 row lies" or "2 rows lie", from the verb's two forms: "lies|lie"."""
    return f"{counted(count, 'row')} {verb.split('|')[-1 if count != 1 else 0]}".rstrip()


@dataclass(frozen=True, eq=False)
class CheckedData:
    """What the checks look at."""

    alignment: Alignment
    network: Network
    carried_over: Readings  # readings that were set aside as copies
    units: UnitSystem

    @cached_property
    def surveys(self) -> LaidSurveys:
        surveys = self.alignment.layout.surveys
        return surveys.assign(year=surveys["date"].dt.year)

    @cached_property
    def pieces(self) -> Annotated[pd.DataFrame, Schema(at=INTEGER, section=INTEGER)]:
        """Each survey row's position `at`, beside each `section` of the network that it lies on."""
        layout = self.alignment.layout
        at, section, _ = layout.pieces(layout.surveys)
        section = self.network.positions(layout.sections["section_id"])[section]
        return pd.DataFrame({"at": at, "section": section})[section >= 0]

    @cached_property
    def along_roads(
        self,
    ) -> Annotated[pd.DataFrame, Schema(**LAID_SURVEYS, survey=INTEGER, start=INTEGER, end=INTEGER)]:
        """The survey rows that have length, by `survey` (a road's year) and chainage, with `start` and `end` on a
        line on which each survey has its own part."""
        rows = self.surveys[(self.surveys["road"] >= 0) & (self.surveys["to_m"] > self.surveys["from_m"])]
        survey = numbered(rows, ["road", "year"])[0]
        start, end = axis.stretches(survey, rows)
        return rows.assign(survey=survey, start=start, end=end).iloc[np.lexsort((end, start))].reset_index(drop=True)

    def length(self, metres: float) -> str:
        """As text, in the user's units."""
        unit, factor = distance_unit(self.units) if abs(metres) >= 1000 else shown_unit("m", self.units)
        return f"{metres * factor:,.{2 if abs(metres) >= 1000 else 0}f} {unit}"

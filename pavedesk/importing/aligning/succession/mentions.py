"""When the files name each of the agency's own sections, and so which of two on the same ground is the later."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd

from pavedesk.domain.schema import DATE, INTEGER, NUMBER, TEXT, AnyTable, Schema, conform
from pavedesk.referencing.layout import Layout
from pavedesk.referencing.locator import Locator
from pavedesk.referencing.own_sections import AGENCY_ID
from pavedesk.referencing.roads import agree, keys
from pavedesk.referencing.rows import SourceRows, stacked, stated
from pavedesk.runtime.caching import cached_property

_TEXTS = ("street", "from_street", "to_street", "district", "former_id")
# A row of a survey or a sections file. `listed` is the import that brought an undated one, counted from 1.
MENTIONS = Schema(
    section=INTEGER,
    date=DATE,
    listed=NUMBER,
    **dict.fromkeys(("from_m", "to_m", "length_m"), NUMBER),
    **dict.fromkeys(_TEXTS, TEXT),
    retired_on=DATE,
)
# The section `new` has the ground of `old` from the day `since`, which an undated sections file does not give.
LINKS = Schema(old=INTEGER, new=INTEGER, since=DATE, basis=TEXT, shared_m=NUMBER)
Links = Annotated[pd.DataFrame, LINKS]

MOST = 0.8  # of a section: with this much of it gone, the rest is a difference of measurement
_SEASON = np.timedelta64(90, "D")  # one round of surveys may run over the new year
_SIDES = [("n", "s"), ("e", "w"), ("nb", "sb"), ("eb", "wb"), ("i", "d"), ("l", "r"), ("+", "-")]


@dataclass(frozen=True, eq=False)
class Mentions:
    layout: Layout
    inventory: SourceRows
    batches: Sequence[int]  # of each source
    indicators: Sequence[str]

    def have(self, *columns: str) -> bool:
        """Whether any file has these columns."""
        return any(set(columns) <= set(rows) - set(self.indicators) for rows in (self.layout.surveys, self.inventory))

    @cached_property
    def rows(self) -> Annotated[pd.DataFrame, MENTIONS]:
        """In order of date. A survey's row without a reading says nothing of whether its section is still in use."""
        surveys, inventory = self.layout.surveys, self.inventory[self.inventory["section_id"] != ""]
        columns = [name for name in MENTIONS if name not in self.indicators]
        named = surveys[surveys["section"] >= 0]
        read = named[list(self.indicators)].notna().any(axis=1)
        found = Locator(self.layout.sections).pieces(inventory)
        listed = inventory.iloc[found["at"]].assign(section=found["section"].array)
        order = np.unique(self.batches, return_inverse=True)[1] + 1
        listed["listed"] = np.where(listed["date"].isna(), order[listed["source"]], np.nan)
        rows = stacked([named.assign(date=named["date"].where(read)).filter(columns), listed.filter(columns)])
        return conform(rows.sort_values("date", kind="stable"), MENTIONS)

    @cached_property
    def sections(self) -> AnyTable:
        """By position: `spans`, and the latest that the files say of each section."""
        rows, sections = self.rows, self.layout.sections
        said = {
            name: rows[stated(rows[name])].groupby("section")[name].last().reindex(sections.index)
            for name in ("district", "length_m", "retired_on")
        }
        table = spans(rows, ["section"]).set_index("section").reindex(sections.index).assign(**said)
        first_length = rows.groupby("section")["length_m"].first().reindex(sections.index)
        return table.assign(
            district=keys(table["district"].fillna("")),
            length_m=sections["length_m"].fillna(table["length_m"]),
            first_length_m=sections["length_m"].fillna(first_length),
            retired_on=table["retired_on"].where(table["retired_on"] <= pd.Timestamp.today()),
        )

    def succeeds(self, pairs: AnyTable) -> pd.Series:
        """Of pairs on the same ground, with `spans` suffixed `_old` and `_new`: whether `new` came after `old`."""
        if pairs.empty:
            return pd.Series(False, index=pairs.index)
        old, new = (self.sections.iloc[pairs[side]].set_axis(pairs.index) for side in ("old", "new"))
        last, first = pairs["last_old"], pairs["first_new"]
        later = (first.dt.year > last.dt.year) & (first - last > _SEASON)
        # Where either was never surveyed, the latest sections file says which is in use.
        later |= (first.isna() | last.isna()) & (pairs["listed_new"] > pairs["listed_old"].fillna(0))
        # Two that are listed together at the same place, or named as two sides, are carriageways surveyed in turn.
        same_length = ~((old["length_m"] - new["length_m"]).abs() > 0.1 * old["length_m"])
        later &= ~((pairs["listed_old"] == pairs["listed_new"]) & same_length & (pairs["old"] != pairs["new"]))
        later[later] = ~self._are_sides(pairs[later])
        later |= old["retired_on"].notna() & ~(new["retired_on"] <= old["retired_on"])
        for name in ("direction", "lane"):
            ours, theirs = (self.layout.sections[name].array.take(pairs[side]) for side in ("old", "new"))
            later &= agree(ours, theirs)
        return later

    def _are_sides(self, pairs: AnyTable) -> np.ndarray:
        """As 12N and 12S."""
        ids = self.layout.sections[AGENCY_ID].str.lower()
        old, new = (ids.iloc[pairs[side]].reset_index(drop=True) for side in ("old", "new"))
        sides = np.zeros(len(pairs), dtype=bool)
        for one, other in [*_SIDES, *(each[::-1] for each in _SIDES)]:
            sides |= old.str.endswith(one) & (old.str.removesuffix(one) + other == new)
        return np.asarray(sides)


def spans(rows: AnyTable, by: list[str]) -> AnyTable:
    """For each group of mentions: its `first` and `last` date, and the latest import that `listed` it."""
    return rows.groupby(by, as_index=False).agg(first=("date", "min"), last=("date", "max"), listed=("listed", "max"))


def paired(table: AnyTable, old: np.ndarray, new: np.ndarray) -> AnyTable:
    """Rows of a table of `spans` side by side, as `Mentions.succeeds` takes them."""
    sides = [table.iloc[at].add_suffix(f"_{side}").reset_index(drop=True) for at, side in ((old, "old"), (new, "new"))]
    return pd.concat(sides, axis=1).rename(columns={"section_old": "old", "section_new": "new"})

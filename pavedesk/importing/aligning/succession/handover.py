"""The rows of earlier sections, handed over to their successors."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
import pandas as pd

from pavedesk.domain.network import PLACE
from pavedesk.domain.schema import DATE, NUMBER, TEXT, AnyTable, Schema, conform
from pavedesk.domain.streets import STREETS
from pavedesk.importing.aligning.succession.mentions import Mentions
from pavedesk.importing.aligning.succession.successors import Successors
from pavedesk.referencing import axis
from pavedesk.referencing.layout import Layout
from pavedesk.referencing.locator import Locator
from pavedesk.referencing.own_sections import AGENCY_ID
from pavedesk.referencing.roads import ROAD
from pavedesk.referencing.rows import PLACES, SOURCE_ROWS, Places, is_text, stated
from pavedesk.runtime.caching import cached_property

# Each section that is retired, or gave up a part, as it last was. `successors` are ids, joined by ", ".
FORMER_SECTIONS = Schema(
    **PLACES,
    agency_id=TEXT,
    **dict.fromkeys(STREETS, TEXT),
    length_m=NUMBER,
    change=TEXT,  # "split", "merged", "renamed" or "retired"; or "shortened" for one that is still in use
    retired_on=DATE,
    successors=TEXT,
    basis=TEXT,
)
FormerSections = Annotated[pd.DataFrame, FORMER_SECTIONS]

_ENDS = ["from_m", "to_m"]
_OF_THE_WHOLE = ("length_m", "area_m2", "from_street", "to_street", "latitude", "longitude")
_OF_THE_ID = ("former_id", "retired_on")


@dataclass(frozen=True, eq=False)
class Handover:
    mentions: Mentions
    found: Successors

    @cached_property
    def layout(self) -> Layout:
        """Without the retired sections, and with their survey rows on their successors."""
        before, now = self.mentions.layout, self.found.stretches
        extents = now.assign(length_m=(now["to_m"] - now["from_m"]).round(4)).groupby("section")
        sections = before.sections.copy()
        sections.update(extents.agg({"from_m": "min", "to_m": "max", "length_m": "sum"}))
        surveys = self._handed_over(before.surveys, np.arange(len(before.surveys)), before.surveys, inclusive=True)
        kept = ~sections.index.isin(self.found.retired.index)
        position = np.r_[np.where(kept, np.cumsum(kept) - 1, -1), -1]
        surveys = surveys[~surveys["section"].isin(self.found.retired.index)].reset_index(drop=True)
        surveys = surveys.assign(section=position[surveys["section"]])
        # A retired section's line is cut onto those that have its chainage.
        lines = before.sections[~kept & (sections["to_m"] > sections["from_m"]) & ~sections["on_grid"]]
        dissolved = pd.concat([before.dissolved, lines], ignore_index=True)
        return replace(before, sections=sections[kept].reset_index(drop=True), surveys=surveys, dissolved=dissolved)

    def rows(self, rows: Places, *, values: bool = False) -> Places:
        """Rows that name an earlier section, put on its successors. Of `values`, a successor's own come first."""
        sections, transfers = self.mentions.layout.sections, self.found.transfers
        hull = pd.concat([transfers.set_index("old")[_ENDS], sections[_ENDS]]).groupby(level=0)
        rows = rows.reset_index(drop=True)
        named = np.flatnonzero(rows["section_id"] != "")
        pieces = Locator(sections.assign(**hull.agg({"from_m": "min", "to_m": "max"}))).pieces(rows.iloc[named])
        pieces["at"] = named[pieces["at"]]
        involved = pieces["at"][pieces["section"].isin([*transfers["old"], *transfers["new"]])]
        pieces = pieces[pieces["at"].isin(involved)]
        partial = (
            rows["from_m"].notna().to_numpy()[pieces["at"]] & sections["from_m"].notna().to_numpy()[pieces["section"]]
        )
        ends = {
            name: (pieces[edge] / axis.TICKS_PER_M).where(partial)
            for name, edge in zip(_ENDS, ("start", "end"), strict=True)
        }
        places = pieces[["section"]].assign(**ends, date=rows["date"].to_numpy()[pieces["at"]])
        moved = self._handed_over(rows, pieces["at"].to_numpy(), places, inclusive=values, own_first=values)
        moved = moved[~moved["section"].isin(self.found.retired.index)]
        names = sections[["section_id", *ROAD]].iloc[moved["section"]].set_axis(moved.index)
        return pd.concat(
            [rows.drop(involved.unique()), moved.assign(**names).drop(columns="section")], ignore_index=True
        )

    def shortened(self, sections: Places) -> Places:
        """With only the length and area that is left to each section that gave up a part."""
        ids = self.mentions.layout.sections["section_id"]
        share = sections["section_id"].map(self.found.remaining.rename(ids)).astype(float).fillna(1)
        share = share.where(sections["from_m"].isna(), 1)
        return sections.assign(**{name: sections[name] * share for name in ("length_m", "area_m2") if name in sections})

    @cached_property
    def former_sections(self) -> FormerSections:
        sections, retired = self.mentions.layout.sections, self.found.retired
        links = self.found.transfers.drop_duplicates(["old", "new"])
        merged = links["new"].duplicated(keep=False)
        links = links.assign(merged=merged, successor=sections["section_id"].array.take(links["new"]))
        by_old = links[links["old"] != links["new"]].sort_values("new").groupby("old")
        table = by_old.agg(
            successors=("successor", ", ".join),
            basis=("basis", "first"),
            count=("new", "size"),
            merged=("merged", "any"),
        )
        table = table.join(retired, how="outer")
        staying = table.index.isin(links.loc[links["old"] == links["new"], "old"]) & ~table.index.isin(retired.index)
        ways = [staying, table["count"].isna(), table["count"] > 1, table["merged"].fillna(False).astype(bool)]
        table["change"] = np.select(ways, ["shortened", "retired", "split", "merged"], "renamed")
        streets = self.mentions.rows.set_index("section")[list(STREETS)].replace("", np.nan).groupby(level=0).last()
        table = table.join([sections[[*PLACE, AGENCY_ID]], streets, self.mentions.sections[["length_m"]]])
        return conform(table, FORMER_SECTIONS)[list(FORMER_SECTIONS)]

    def _handed_over(
        self, rows: AnyTable, at: np.ndarray, places: AnyTable, *, inclusive: bool, own_first: bool = False
    ) -> AnyTable:
        """The rows `at`, whose `places` have a section, chainage and date, on the sections that they belong to now.

        A successor takes what holds for most of it, and if `inclusive`, what holds for just half.
        """
        places = places[["section", *_ENDS, "date"]].assign(at=at, inherited=False, whole=True).reset_index(drop=True)
        places["former_m"] = self.mentions.sections["first_length_m"].to_numpy()[places["section"]]
        transfers = self.found.transfers.rename(columns={name: f"old_{name}" for name in _ENDS})
        # A retired section's id may live on in later files, such as a works register.
        until = transfers.groupby("old")["since"].transform("max")
        transfers["until"] = until.mask(transfers["old"].isin(self.found.retired.index))
        step = transfers.groupby("old")["since"].transform("min").dt.year.fillna(9999)
        # A successor may itself be retired within the same step, as a part is that was split again.
        onward = transfers[transfers["old"].isin(self.found.retired.index) & transfers["old"].isin(transfers["new"])]
        for links in (*(links for _, links in transfers.groupby(step)), *[onward] * onward["old"].nunique()):
            pairs = places.reset_index(names="place").merge(links, left_on="section", right_on="old")
            pairs = pairs[~(pairs["date"] >= pairs["until"])]
            if links is onward and pairs.empty:
                break
            places = pd.concat([places.drop(pairs["place"].unique()), _moved(pairs, inclusive)], ignore_index=True)
        places = places.sort_values("at", kind="stable", ignore_index=True)
        moved = rows.iloc[places["at"]].reset_index(drop=True)
        if {"area_m2"} <= set(moved) - set(self.mentions.indicators):
            length = moved.reindex(columns=["length_m"])["length_m"].fillna(moved["to_m"] - moved["from_m"])
            length = length.fillna(places["former_m"])
            width = (moved["area_m2"] / length.where(length > 0)).where(~places["whole"])
            moved["width_m"] = width.fillna(moved["width_m"]) if "width_m" in moved else width
        year = moved["date"].dt.year.fillna(0).to_numpy(dtype=int) + 4096 * places["section"].to_numpy(dtype=int)
        for name in moved.columns.difference([*SOURCE_ROWS, *self.mentions.indicators]):
            lost = ~places["whole"] & (name in _OF_THE_WHOLE) | places["inherited"] & (name in _OF_THE_ID)
            if own_first:
                lost |= places["inherited"] & np.isin(year, year[~places["inherited"] & stated(moved[name])])
            if lost.any():
                moved[name] = moved[name].mask(lost, "") if is_text(moved[name]) else moved[name].mask(lost)
        return moved.assign(**places[["section", *_ENDS]])


def _moved(pairs: AnyTable, inclusive: bool) -> AnyTable:
    """Places beside the transfers of their sections, as places on the successors."""
    low, high = pairs["old_from_m"], pairs["old_to_m"]
    start, end = pairs["from_m"].fillna(low), pairs["to_m"].fillna(high)
    outside = ((end <= low) | (start >= high)) & (end > start) | (end < low) | (start > high)
    length = (high - low).where(high > low)
    fractions = {"from_m": ((start - low) / length).fillna(0), "to_m": ((end - low) / length).fillna(1)}
    span = pairs["new_to_m"] - pairs["new_from_m"]
    all_of_it = pairs["from_m"].isna() & (pairs["share"] == 1) & (pairs["basis"] != "chainage")
    ends = {
        name: (pairs["new_from_m"] + span * each.clip(0, 1)).round(4).mask(all_of_it)
        for name, each in fractions.items()
    }
    # Without chainage, nothing else would notice that a year's rows are about a small part of a merged section.
    year = [pairs["new"], pairs["date"].dt.year.fillna(0)]
    once = ~pd.concat([pairs["old"], *year], axis=1).duplicated()
    share = (pairs["share"] * once).groupby(year).transform("sum")
    moved = pairs[["date", "at", "former_m"]].assign(
        section=pairs["new"],
        **ends,
        inherited=pairs["inherited"] | (pairs["old"] != pairs["new"]),
        whole=pairs["whole"] & pairs["renamed"],
    )
    return moved[~outside & (share > 0.5 + (-1e-6 if inclusive else 1e-6))]

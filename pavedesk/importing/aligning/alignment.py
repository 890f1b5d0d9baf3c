"""Deliveries, a sectioning and the engineer's edits, made into one network."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from pavedesk.domain.indicators import BUILT_IN, Indicator
from pavedesk.domain.network import Network
from pavedesk.domain.schema import conform
from pavedesk.importing.aligning.additional_units import with_additional_units_weighed
from pavedesk.importing.aligning.attributes import described
from pavedesk.importing.aligning.centre_lines import centre_lines
from pavedesk.importing.aligning.corrections import replaced
from pavedesk.importing.aligning.editions import Repeats, without_repeats
from pavedesk.importing.aligning.edits import Edits
from pavedesk.importing.aligning.flags import left_out_flags
from pavedesk.importing.aligning.profiles import with_profiles_cut
from pavedesk.importing.aligning.readings import aligned_readings
from pavedesk.importing.aligning.realignment import Drifts, realigned
from pavedesk.importing.aligning.references import on_common_references
from pavedesk.importing.aligning.succession.handover import FORMER_SECTIONS, FormerSections, Handover
from pavedesk.importing.aligning.succession.mentions import Mentions
from pavedesk.importing.aligning.succession.successors import successors
from pavedesk.importing.aligning.typed_sections import with_cuts, with_typed_attributes
from pavedesk.importing.aligning.works import aligned_works, is_done
from pavedesk.importing.aligning.zeros import Zeros, unsurveyed_zeros
from pavedesk.importing.delivery import Delivery, Kind, in_miles
from pavedesk.referencing.layout import Layout, lay_out
from pavedesk.referencing.locator import STATION, Locator, placing
from pavedesk.referencing.own_sections import AGENCY_ID, by_chainage
from pavedesk.referencing.roads import respelled, with_implied_roads
from pavedesk.referencing.rows import SOURCE_ROWS, Places, SourceRows, source_rows, text_of
from pavedesk.referencing.sectioning import Sectioning, snapped
from pavedesk.runtime.caching import cached_property
from pavedesk.runtime.progress import Part, Progress
from pavedesk.works.classification import classes_of

# The steps that rest on the files alone, and those that also rest on the sectioning and on all edits but _LAID_OVER.
_OF_FILES = ("referenced", "_replacements", "_editions")
_OF_LAYOUT = ("rows", "_delivered", "_realigned", "_handover", "flagged_out", "_unflagged", "zeros", "layout")
_LAID_OVER = ("works", "classes", "exclusions", "counts_copies", "readings", "attributes")


@dataclass(frozen=True, eq=False)
class Source:
    delivery: Delivery
    snap: bool = False
    replaces: bool = False  # it corrects what came before it
    batch: int = 0  # files that come together never replace each other


@dataclass(frozen=True, eq=False)
class Alignment:
    """Each step is worked out when it is first needed, so the checks can look at the steps as well."""

    sources: Sequence[Source]
    sectioning: Sectioning
    edits: Edits
    definitions: Mapping[str, Indicator] = field(default_factory=BUILT_IN.copy)

    def reuse(self, earlier: "Alignment") -> None:
        """Take over the steps that `earlier` has worked out, as far as they rest on the same files and decisions."""
        if len(self.sources) != len(earlier.sources) or not all(map(_same, self.sources, earlier.sources)):
            return
        laid_out = _same(self.sectioning, earlier.sectioning) and _same(self.edits, earlier.edits, but=_LAID_OVER)
        steps = _OF_FILES + (_OF_LAYOUT if laid_out and self.definitions == earlier.definitions else ())
        vars(self).update({name: vars(earlier)[name] for name in steps if name in vars(earlier)})

    @cached_property
    def referenced(self) -> list[Delivery]:
        """The deliveries, with one name and one chainage for each place."""
        return on_common_references([source.delivery for source in self.sources])

    @cached_property
    def _replacements(self) -> tuple[list[Delivery], list[int]]:
        delivered, idle = self.referenced, []
        standing = list(delivered)
        for position, source in enumerate(self.sources):
            if source.replaces:
                earlier = [at for at in range(position) if self.sources[at].batch != source.batch]
                left = replaced([standing[at] for at in earlier], delivered[position], delivered)
                changed = {at: rest for at, rest in zip(earlier, left, strict=True) if rest is not standing[at]}
                standing = [changed.get(at, each) for at, each in enumerate(standing)]
                idle += [] if changed else [position]
        return standing, idle

    @property
    def standing(self) -> list[Delivery]:
        """The deliveries, less what later ones replaced."""
        return self._replacements[0]

    @property
    def idle_replacements(self) -> list[Source]:
        """Those that came as replacements, and found nothing to replace."""
        return [self.sources[at] for at in self._replacements[1]]

    @cached_property
    def _editions(self) -> tuple[list[Delivery], Repeats]:
        return without_repeats(self.standing)

    @property
    def repeats(self) -> Repeats:
        return self._editions[1]

    @cached_property
    def miles(self) -> bool:
        return in_miles((s.delivery.kind, s.delivery.chainage_unit, len(s.delivery.rows)) for s in self.sources)

    @cached_property
    def indicators(self) -> list[str]:
        return sorted({name for delivery in self.standing for name in delivery.indicators})

    @cached_property
    def rows(self) -> dict[Kind, SourceRows]:
        """The standing source rows of each kind, with one spelling for each road."""
        tables: dict[Kind, list[pd.DataFrame]] = {"surveys": [], "sections": [], "treatments": [], "drivers": []}
        for position, (source, delivery) in enumerate(zip(self.sources, self._editions[0], strict=True)):
            rows = delivery.rows.assign(source=np.int32(position))
            if source.snap and "to_m" in rows and self.sectioning.method != "ranges":
                rows = snapped(rows, self.sectioning.grid_m(self.miles))
            tables[delivery.kind].append(rows)
        by_kind = dict(zip(tables, respelled([source_rows(each) for each in tables.values()]), strict=True))
        return by_kind | {"surveys": self.edits.shifted(with_implied_roads(by_kind["surveys"]))}

    @cached_property
    def _delivered(self) -> Layout:
        """The sections and rows as the files have them."""
        surveys, inventory = self.rows["surveys"], self.rows["sections"]
        if len(surveys) or (inventory["section_id"] != "").any():
            profiles = [at for at, source in enumerate(self.sources) if len(source.delivery.profile)]
            layout = lay_out(surveys, inventory, self.sectioning, self.miles, profiles)
            return with_cuts(layout, self.edits.cuts, self.miles)
        # Until a survey arrives, the other files say where the roads are.
        others = source_rows([rows[list(SOURCE_ROWS)] for rows in (inventory, self.rows["treatments"])])
        layout = lay_out(
            others[(others["section_id"] != "") | others["from_m"].notna()], inventory, self.sectioning, self.miles
        )
        return replace(layout, surveys=layout.surveys.iloc[:0])

    @cached_property
    def _realigned(self) -> tuple[Layout, Drifts]:
        surveys, drifts = realigned(self._delivered.surveys, [each.indicators for each in self.standing], self.edits)
        return replace(self._delivered, surveys=surveys), drifts

    @property
    def drifts(self) -> Drifts:
        return self._realigned[1]

    @cached_property
    def _handover(self) -> Handover | None:
        batches = [source.batch for source in self.sources]
        mentions = Mentions(self._realigned[0], self.rows["sections"], batches, self.indicators)
        found = successors(mentions, self.standing, self.edits)
        return Handover(mentions, found) if found else None

    @property
    def former_sections(self) -> FormerSections:
        return self._handover.former_sections if self._handover else conform(pd.DataFrame(), FORMER_SECTIONS)

    @cached_property
    def flagged_out(self) -> dict[str, int]:
        """How many rows are left out, by their flag."""
        surveys = self.rows["surveys"]
        if "flag" not in surveys:
            return {}
        flags = surveys["flag"][surveys[self.indicators].notna().any(axis=1)]
        counts = flags[flags.isin(left_out_flags(flags, self.edits))].value_counts()
        return {flag: int(count) for flag, count in counts.sort_index().items()}

    @cached_property
    def _unflagged(self) -> Layout:
        layout = self._handover.layout if self._handover else self._realigned[0]
        if not self.flagged_out:
            return layout
        flagged = layout.surveys["flag"].isin(list(self.flagged_out)).to_numpy()
        return _without(layout, dict.fromkeys(self.indicators, flagged))

    @cached_property
    def zeros(self) -> Zeros:
        """Those that stand for "not surveyed", among the layout's rows."""
        judged = {name: self.definitions[name] for name in self.indicators if not self.edits.counts_zeros}
        return unsurveyed_zeros(self._unflagged, judged)

    @cached_property
    def layout(self) -> Layout:
        """The present sections, and the survey rows on them with the values that count."""
        rows = np.arange(len(self._unflagged.surveys))
        return _without(
            self._unflagged, {name: np.isin(rows, at) for name, at in self.zeros.groupby("indicator")["at"]}
        )

    def placeable(self, rows: Places, *, values: bool = False) -> Places:
        """The rows, with each id that is no section's any more exchanged for its chainage or its successors.

        Rows of `values` give a successor only what it has none of its own for.
        """
        rows = by_chainage(rows, self._delivered.dissolved)
        return self._handover.rows(rows, values=values) if self._handover and len(rows) else rows

    @cached_property
    def _excluded(self) -> pd.DataFrame:
        """The engineer's exclusions, as `aligned_readings` takes them."""
        if self.edits.exclusions.empty:
            return pd.DataFrame({"section": np.zeros(0, int), "indicator": ""})
        rows, locator = self.placeable(self.edits.exclusions), Locator(self.layout.sections)
        pieces = locator.pieces(rows)
        start, end = locator.extents.take(pieces["section"].to_numpy())
        what = {name: rows[name].array.take(pieces["at"]) for name in ("date", "indicator")}
        whole = (pieces["start"] == start) & (pieces["end"] == end)
        return pieces[["section", "start", "end"]].assign(whole=whole, **what)

    def network(self, progress: Progress) -> Network:
        """Without proposed works."""
        progress.report(0, "Gathering the files' rows")
        by_kind = self.rows
        progress.report(0.05, "Cutting routes into sections")
        layout = self.layout
        lines, middles = centre_lines(layout, self.standing)
        if len(middles):
            sections = layout.sections.assign(**middles[["latitude", "longitude"]])
            layout = replace(layout, sections=sections.fillna({"length_m": middles["length_m"]}))
        tables = source_rows([rows for rows in (by_kind["sections"], by_kind["drivers"]) if len(rows)])
        tables = self.placeable(tables, values=True)
        years = sorted(layout.surveys["date"].dt.year.unique())
        sections, yearly = described(layout, tables, self.indicators, years, Part(progress, 0.15, 0.4))
        weighed = with_additional_units_weighed(self.layout, sections, self.standing)
        cut = with_profiles_cut(weighed, [source.delivery for source in self.sources])
        pa.default_memory_pool().release_unused()  # of the work on names, before the readings take the most memory
        readings = aligned_readings(cut, self.indicators, self._excluded, Part(progress, 0.4, 0.9))
        sections = self._handover.shortened(sections) if self._handover else sections

        progress.report(0.9, "Placing works")
        works = self._works(sections)

        # A cell of the grid is a section once it has a reading.
        kept = ~sections["on_grid"].to_numpy() | layout.surveys.empty
        kept[readings["section"].to_numpy()] = True
        kept[self._excluded["section"].to_numpy()] = True
        inner = ["road", "on_grid", *([AGENCY_ID] if sections[AGENCY_ID].equals(sections["section_id"]) else [])]
        network = Network(sections.drop(columns=inner), readings, works, yearly, lines)
        network = network if kept.all() else network.subset(np.flatnonzero(kept))
        if (typed := self.edits.attributes).empty:
            return network
        typed = typed.reset_index(names="entry").assign(typed_for=typed["section_id"])
        return with_typed_attributes(network, self.placeable(typed))

    def _works(self, sections: pd.DataFrame) -> pd.DataFrame:
        recorded = self.rows["treatments"]
        if recorded.empty and self.edits.works.empty:
            return pd.DataFrame()
        # Weather spreads to every section near its station, and works do not.
        recorded = recorded[(placing(recorded) != STATION) & is_done(recorded)]
        recorded = recorded[list(SOURCE_ROWS)].assign(
            district=text_of(recorded, "district"),
            treatment=text_of(recorded, "treatment"),
            treatment_class=classes_of(recorded, self.edits.classes),
        )
        return aligned_works(
            self.placeable(source_rows([recorded, self.edits.works.drop(columns=["job", "area_m2"])])),
            Locator(sections),
        )


def _same(one: Source | Sectioning | Edits, other: object, but: Collection[str] = ()) -> bool:
    pairs = ((getattr(one, each.name), getattr(other, each.name)) for each in fields(one) if each.name not in but)
    return all(ours.equals(theirs) if isinstance(ours, pd.DataFrame) else ours == theirs for ours, theirs in pairs)


def _without(layout: Layout, blanks: Mapping[str, np.ndarray]) -> Layout:
    """The layout without each indicator's values in the rows marked for it."""
    surveys = layout.surveys.assign(**{name: layout.surveys[name].mask(rows) for name, rows in blanks.items()})
    return replace(layout, surveys=surveys) if blanks else layout

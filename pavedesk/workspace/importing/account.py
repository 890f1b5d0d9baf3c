"""The account of an import: what came in, what it became, and its words. The project keeps one for each import."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from pavedesk.domain.indicators import BUILT_IN, Indicator
from pavedesk.domain.units import UnitSystem, distance_unit
from pavedesk.domain.wording import counted, share_text
from pavedesk.importing.delivery import KINDS
from pavedesk.importing.roles import roles_with
from pavedesk.workspace.importing.open_questions import names_text
from pavedesk.workspace.state.slots import IMPORTS
from pavedesk.workspace.state.snapshot import Slot, Snapshot

_NAMED = 4  # headers, reasons or files in one list
_COUNT = re.compile(r"(?<=: )\d[\d,]*(?=\.$)")


@dataclass(frozen=True, kw_only=True)
class ColumnAccount:
    header: str
    role: str
    unit: str


@dataclass(frozen=True, kw_only=True)
class TableAccount:
    name: str
    left_out: str = ""  # why, if it was
    kind: str = ""
    rows_in: int = 0
    rows_accepted: int = 0
    rows_flagged: int = 0  # among those, as bridges and the like
    rejected: dict[str, int] = field(default_factory=dict)  # rows and cells, by header and reason
    columns: tuple[ColumnAccount, ...] = ()
    attributes: tuple[str, ...] = ()  # the headers that got no role
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class IndicatorAccount:
    """In stored units. The range is of the readings, each of which is a section's mean."""

    indicator: Indicator
    values_in: int
    readings: int
    lowest: float | None
    mean: float | None
    highest: float | None


@dataclass(frozen=True, kw_only=True)
class Extent:
    sections: int = 0
    centre_line_m: float = 0.0
    lane_m: float = 0.0
    without_length: int = 0  # sections, which count in neither length
    lanes_assumed: int = 0  # sections


@dataclass(frozen=True, kw_only=True)
class Match:
    """How an import lies on the network that the project had. It counts sections of surveys, and other files' rows."""

    sections: int
    sections_matched: int
    other_rows: int
    other_rows_matched: int
    before: Extent
    after: Extent


@dataclass(frozen=True, kw_only=True)
class Account:
    label: str
    batch: int  # as in Imported
    changed: bool
    tables: tuple[TableAccount, ...]
    rows_in: int
    readings_out: int
    extent: Extent  # of the sections that its surveys reach; with no survey, of the whole network
    years: tuple[int, ...]  # of its readings
    indicators: tuple[IndicatorAccount, ...]
    match: Match | None  # None for a project's first import
    cautions: tuple[str, ...]  # about the project as the import left it
    contents: str  # what the project then had, in a sentence or two
    units: UnitSystem  # of its files

    def topics(self, units: UnitSystem = "metric") -> dict[str, list[str]]:
        """The lines under each heading. Figures are given in the files' units too, where those are others."""
        systems = list(dict.fromkeys([units, self.units]))
        included = [table for table in self.tables if not table.left_out]
        topics = {
            "Rows": _rows_lines(included),
            "Readings": self._readings_lines(systems),
            "Sections": [_extent_text(self.extent, self.readings_out > 0, systems)] * bool(self.extent.sections),
            "Matched": _match_lines(self.match, systems) if self.match else [],
            "Set aside": _set_aside_lines(self.tables),
            "Check": [*_notes_lines(included), *self.cautions],
            "Read as": _columns_lines(included),
        }
        return {heading: lines for heading, lines in topics.items() if lines}

    def lines(self, units: UnitSystem = "metric") -> list[str]:
        """As plain text, with the headings in the margin."""
        topics = self.topics(units).items()
        body = [f"{'' if at else heading:<11}{line}" for heading, lines in topics for at, line in enumerate(lines)]
        return [*body, self.contents]

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def _readings_lines(self, systems: Sequence[UnitSystem]) -> list[str]:
        if not self.indicators:
            return []
        dated = f", of {_years_text(self.years)}" if self.years else ""
        return [counted(self.readings_out, "reading") + dated, *(_range_text(one, systems) for one in self.indicators)]


ACCOUNTS: Slot[tuple[Account, ...]] = Slot("import-accounts", tuple[Account, ...], tuple)


def accounts_of(snapshot: Snapshot) -> list[Account]:
    """Of the imports from which the project still holds a file, oldest first."""
    batches = {each.batch for each in snapshot.get(IMPORTS)}
    # The number of a batch that was taken out is used again.
    return list({each.batch: each for each in snapshot.get(ACCOUNTS) if each.batch in batches}.values())


def _listed(names: Iterable[str], separator: str = ", ", most: int = _NAMED) -> str:
    names = list(names)
    more = f"{separator}and {len(names) - most} more" if len(names) > most + 1 else ""
    return separator.join(names[:most] if more else names) + more


def _years_text(years: Sequence[int]) -> str:
    if len(years) < 3:
        return " and ".join(map(str, years))
    gaps = f" ({len(years)} years)" if len(years) <= years[-1] - years[0] else ""
    return f"{years[0]} to {years[-1]}{gaps}"


def _both(texts: Iterable[str]) -> str:
    first, *others = dict.fromkeys(texts)
    return first + "".join(f" ({text})" for text in others)


def _distance_text(metres: float, systems: Sequence[UnitSystem]) -> str:
    shown = ((metres * factor, unit) for unit, factor in map(distance_unit, systems))
    return _both(f"{length:,.{1 if length >= 10 else 2}f} {unit}" for length, unit in shown)


def _range_text(one: IndicatorAccount, systems: Sequence[UnitSystem]) -> str:
    def span(system: UnitSystem, lowest: float, highest: float, mean: float) -> str:
        _, factor, decimals = one.indicator.shown(system)
        ends = f"{lowest * factor:.{decimals}f} to {one.indicator.text(highest, system)}"
        return f"{ends}, mean {mean * factor:.{decimals}f}"

    if one.lowest is None or one.highest is None or one.mean is None:
        return f"{one.indicator.label}: no reading from {counted(one.values_in, 'value')}"
    spans = _both(span(system, one.lowest, one.highest, one.mean) for system in systems)
    origin = f" from {counted(one.values_in, 'value')}" if one.values_in != one.readings else ""
    return f"{one.indicator.label}: {spans}; {counted(one.readings, 'reading')}{origin}"


def _extent_text(extent: Extent, surveyed: bool, systems: Sequence[UnitSystem]) -> str:
    sections = f"{extent.sections:,} {'with readings' if surveyed else 'in the project'}"
    if extent.without_length == extent.sections:
        return f"{sections}; no file gives their length"
    centre, lanes = (_distance_text(metres, systems) for metres in (extent.centre_line_m, extent.lane_m))
    assumed = share_text(extent.lanes_assumed / (extent.sections - extent.without_length))
    remarks = [f"; the number of lanes is assumed for {assumed}"] * bool(extent.lanes_assumed)
    remarks += [f"; {extent.without_length:,} with no length"] * bool(extent.without_length)
    return f"{sections}: {centre} of centre line, {lanes} of lane{''.join(remarks)}"


def _match_lines(match: Match, systems: Sequence[UnitSystem]) -> list[str]:
    lines = [
        f"{matched:,} of its {counted(count, thing)} ({share_text(matched / count)}) {where}"
        for matched, count, thing, where in (
            (match.sections_matched, match.sections, "surveyed section", "matched the project's"),
            (match.other_rows_matched, match.other_rows, "other row", "matched the project's sections"),
        )
        if count
    ]
    before, after = match.before, match.after
    changes = [f"from {before.sections:,} to {counted(after.sections, 'section')}"] * (
        before.sections != after.sections
    )
    if abs(after.centre_line_m - before.centre_line_m) >= 1:
        old, new = (_distance_text(extent.centre_line_m, systems) for extent in (before, after))
        by = f", by {after.centre_line_m / before.centre_line_m - 1:+z.1%}" if before.centre_line_m else ""
        changes.append(f"from {old} to {new}{by}")
    return [*lines, f"The network went {', and '.join(changes)}" if changes else "The network did not grow"]


def _rows_lines(tables: Sequence[TableAccount]) -> list[str]:
    by_kind = defaultdict[str, list[TableAccount]](list)
    for table in tables:
        by_kind[table.kind].append(table)
    lines = []
    for kind, own in by_kind.items():
        rows_in, used = sum(table.rows_in for table in own), sum(table.rows_accepted for table in own)
        use = "all accepted" if used == rows_in else f"{used:,} accepted"
        if flagged := sum(table.rows_flagged for table in own):
            use = f"{used - flagged:,} accepted and {flagged:,} flagged"
        lines.append(f"{names_text([table.name for table in own])}: {KINDS[kind]}, {counted(rows_in, 'row')}, {use}")
    return lines


def _set_aside_lines(tables: Sequence[TableAccount]) -> list[str]:
    rejected, left_out = defaultdict[str, int](int), defaultdict[str, list[str]](list)
    for table in tables:
        for reason, count in table.rejected.items():
            rejected[reason] += count
        if table.left_out:
            left_out[table.left_out].append(table.name)
    reasons = sorted(rejected.items(), key=lambda pair: -pair[1])
    lines = [f"{count:,} rejected: {reason}" for reason, count in reasons[: 2 * _NAMED]]
    if rest := sum(count for _, count in reasons[2 * _NAMED :]):
        lines.append(f"{rest:,} rejected for other reasons")
    return lines + [f"{_listed(names)}: left out, because {why}" for why, names in left_out.items()]


def _notes_lines(tables: Sequence[TableAccount]) -> list[str]:
    """A note that several tables have is given once. Where it ends in a count, the counts are added up."""
    alike = defaultdict[str, list[tuple[str, str]]](list)
    for table in tables:
        for note in table.notes:
            alike[_COUNT.sub("", note)].append((table.name, note))
    lines = []
    for notes in alike.values():
        total = sum(int(found[0].replace(",", "")) for _, note in notes if (found := _COUNT.search(note)))
        names, text = [name for name, _ in notes], _COUNT.sub(f"{total:,}", notes[0][1])
        lines.append(text if len(names) == len(tables) else f"{names_text(names)}: {text}")
    return lines


def _columns_lines(tables: Sequence[TableAccount]) -> list[str]:
    """A line for each kind of table, with every header that had each role in any of them."""
    lines, known = [], roles_with(BUILT_IN)
    for kind in dict.fromkeys(table.kind for table in tables):
        own = [table for table in tables if table.kind == kind]
        roles = defaultdict[str, dict[str, None]](dict)
        for column in (column for table in own for column in table.columns):
            role = known[column.role].label if column.role in known else column.role
            roles[f"{role} ({column.unit})" if column.unit else role][column.header] = None
        lead = f"{names_text([table.name for table in own])}: " if len(own) < len(tables) else ""
        lines.append(lead + "; ".join(f"{role} = {_listed(headers)}" for role, headers in roles.items()))
    if attributes := dict.fromkeys(header for table in tables for header in table.attributes):
        lines.append(f"With no role, and kept as attributes: {_listed(attributes, most=3 * _NAMED)}")
    return lines

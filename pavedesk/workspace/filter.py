"""The one filter. It narrows what is shown, totalled and exported, and never what is trained or optimised.

It is no part of the project: the window or a command lays it over a snapshot, with `Snapshot.filtered`.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pavedesk.domain.network import SECTIONS, Network
from pavedesk.domain.ordering import naturally_sorted
from pavedesk.domain.schema import AnyTable
from pavedesk.reports.columns import plain_columns
from pavedesk.reports.workbook import Sheet
from pavedesk.runtime.errors import Refusal
from pavedesk.workspace.cache import cached_by
from pavedesk.workspace.state.section_filter import BLANK, Filter
from pavedesk.workspace.state.slots import NETWORK
from pavedesk.workspace.state.snapshot import Snapshot

MAIN_COLUMNS = ("district", "road_class", "pavement_type")

_OTHER_COLUMNS = ("part", "route", "direction", "lane", "lanes", "divided")
_FEW = 40  # values, with which any other column is offered
_OTHER_NAMES = {"ward": "district", "class": "road_class", "surface": "pavement_type"}


@dataclass(frozen=True, eq=False)
class RoadSet:
    """The sections behind a figure or a search."""

    title: str
    sections: np.ndarray


def shown(snapshot: Snapshot) -> np.ndarray:
    """For each section of the network, whether the filter shows it. With no filter, all are shown."""
    mask = np.ones(len(snapshot.get(NETWORK).sections), dtype=bool)
    for column, values in snapshot.filter.values.items():
        codes, texts = grouped_by(snapshot, column)
        mask &= np.isin(texts, values).take(codes)
    return mask


def is_shown(snapshot: Snapshot, sections: np.ndarray) -> np.ndarray:
    """Whether the filter shows each of these sections. It shows what is about no one section (-1)."""
    # A table that is out of sight may still be of a network with more sections.
    return np.append(shown(snapshot), True).take(sections, mode="wrap")


def shown_rows(snapshot: Snapshot, table: AnyTable) -> AnyTable:
    """The rows whose `section` is shown, and those about no one section (-1), under the index that they had."""
    if not snapshot.filter:
        return table
    return table[is_shown(snapshot, table["section"].to_numpy())]


def filter_note(snapshot: Snapshot) -> str:
    """Such as "Only Class: Arterial (57 of 569 sections).", for whatever follows the filter. Empty with none."""
    if not snapshot.filter:
        return ""
    mask = shown(snapshot)
    return f"Only {snapshot.filter.text} ({mask.sum():,} of {len(mask):,} sections)."


def about_filter(snapshot: Snapshot) -> dict[str, str]:
    """The line that an export which follows the filter adds to `provenance.about`."""
    return {"Filter": filter_note(snapshot)} if snapshot.filter else {}


def stamped(snapshot: Snapshot, table: AnyTable) -> AnyTable:
    """For a file with no room for notes: `table` with a last column, `filter`, if there is one."""
    if not snapshot.filter:
        return table
    return table.assign(filter=pd.Categorical.from_codes(np.zeros(len(table), "int8"), [snapshot.filter.text]))


def labelled_sheet(snapshot: Snapshot, sheet: Sheet) -> Sheet:
    """A sheet of rows that are filtered already, saying so: in a workbook's first note, and in a CSV's last column."""
    if not snapshot.filter:
        return sheet
    columns, notes = sheet.columns or plain_columns(sheet.table), [filter_note(snapshot), *sheet.notes]
    title = sheet.title or sheet.name
    return replace(sheet, table=stamped(snapshot, sheet.table), columns=columns, title=title, notes=notes)


def filter_choices(network: Network) -> dict[str, dict[str, int]]:
    """The columns that are worth filtering by, each with its values and their numbers of sections."""
    sections, choices = network.sections, {}
    for column in (*MAIN_COLUMNS, *_OTHER_COLUMNS, *(name for name in sections if name not in SECTIONS)):
        values = sections[column]
        is_main = column in MAIN_COLUMNS or (column == "route" and sections["from_m"].notna().any())
        if 1 < values.nunique(dropna=False) <= (len(sections) if is_main else _FEW):
            counts = _counts(values)
            if column in SECTIONS or not _are_measured(values, counts):
                choices[column] = counts
    return choices


def _are_measured(values: pd.Series, texts: Iterable[str]) -> bool:
    """Fractions and times of day name no group of roads, however few of them there are."""
    if values.dtype.kind == "f":
        return bool((values % 1 > 0).any())
    return any(re.search(r"\d:\d\d:\d\d", text) for text in texts)


def grouped(values: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each section's place among a column's values as the filter writes them, and those, in order with blanks last."""
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    written = [_text(value) for value in distinct]
    texts = sorted(naturally_sorted(dict.fromkeys(written)), key=BLANK.__eq__)
    return pd.Index(texts).get_indexer(written)[codes], texts


@cached_by()
def grouped_by(snapshot: Snapshot, column: str) -> tuple[np.ndarray, list[str]]:
    """`grouped`, of a column of the project's sections."""
    return grouped(snapshot.get(NETWORK).sections[column])


def with_filter(snapshot: Snapshot, conditions: Iterable[tuple[str, str]]) -> Snapshot:
    """A snapshot that shows the sections with these typed (column, value)s. A column named twice takes either."""
    network, found = snapshot.get(NETWORK), Filter()
    for name, typed in conditions:
        column = column_named(name, network)
        known = _counts(network.sections[column])
        if not (meant := [value for value in known if value.casefold() == typed.casefold()]):
            raise Refusal(f"No section has '{typed}' as its {name}.", f"They have: {', '.join(list(known)[:_FEW])}.")
        found = found.with_values(column, list(dict.fromkeys([*found.values.get(column, ()), *meant])))
    return snapshot.filtered(found)


def column_texts(network: Network, column: str) -> np.ndarray:
    """Each section's value in a column, as the filter names it."""
    codes, texts = grouped(network.sections[column])
    return np.asarray(np.array(texts, dtype=object)[codes])


def column_named(name: str, network: Network) -> str:
    """A column of that very name goes before "ward", "class" and "surface"."""
    columns = _OTHER_NAMES | {column.casefold(): column for column in network.sections}
    if name.casefold() not in columns:
        raise Refusal(f"The sections have no '{name}'.", f"Filter by: {', '.join(filter_choices(network)) or 'route'}.")
    return str(name if name in network.sections else columns[name.casefold()])


def _counts(values: pd.Series) -> dict[str, int]:
    codes, texts = grouped(values)
    return dict(zip(texts, np.bincount(codes).tolist(), strict=True))


def _text(value: object) -> str:
    if pd.isna(value) or value == "":
        return BLANK
    return f"{value:.10g}" if isinstance(value, float) else str(value).removesuffix(" 00:00:00")

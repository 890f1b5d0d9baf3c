"""Field workbooks that come back. What the crew typed is kept like any typed reading, with its inspector and note."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pandas as pd

from pavedesk.domain import field_workbook as form
from pavedesk.domain.network import Readings
from pavedesk.domain.schema import AnyTable
from pavedesk.domain.wording import counted
from pavedesk.importing.delivery import Delivery
from pavedesk.referencing.locator import Locator
from pavedesk.referencing.place import Place
from pavedesk.referencing.streets import street_keys
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.data.edits import with_origins
from pavedesk.workspace.field.notes import NOTES, Note
from pavedesk.workspace.field.places import present_sections
from pavedesk.workspace.field.readings import record_entries
from pavedesk.workspace.importing import account_figures as figures
from pavedesk.workspace.importing.account import Account, TableAccount
from pavedesk.workspace.importing.previews import Preview
from pavedesk.workspace.state.slots import NETWORK, PREFERENCES, SETTINGS
from pavedesk.workspace.state.snapshot import Snapshot

_KEY = ["section", "date", "indicator"]
_NAMED = 20  # cells that were left out, in each workbook


@dataclass(frozen=True, eq=False)
class FieldReturns:
    draft: Snapshot
    deliveries: Sequence[Delivery]
    account: Account  # without `label` and `contents`


def record_field_sheets(snapshot: Snapshot, previews: Sequence[Preview], progress: Progress) -> FieldReturns:
    """The draft with their readings and notes. What the project has of them already changes nothing."""
    if snapshot.get(NETWORK).sections.empty:
        raise Refusal(
            f"{previews[0].name} is a field workbook, and this project has no sections.",
            "Import it into the project that it was made from.",
        )
    deliveries = [_on_sections(snapshot, preview) for preview in previews]
    rows = pd.concat([each.rows.assign(file=each.file) for each in deliveries], ignore_index=True)
    names = list(dict.fromkeys(name for each in deliveries for name in each.indicators))
    given = rows.melt(["file", "row", "section_id", "section", "date", "inspector", "note"], names, "indicator")
    given = given.dropna(subset="value").round({"value": 6}).drop_duplicates([*_KEY, "value"])
    _refuse_conflicts(given)

    readings = snapshot.get(NETWORK).readings
    held = with_origins(snapshot, readings[readings["section"].isin(given["section"])]).astype({"indicator": "str"})
    given = given.merge(held, "left", _KEY, suffixes=("", "_held"))
    same = np.isclose(given["value"], given["value_held"], rtol=0, atol=1e-5)
    known = same & (given["inspector"] == given["inspector_held"]) & (given["note"] == given["remark"])
    entries = given[~known]
    draft = record_entries(snapshot, entries, progress) if len(entries) else snapshot
    draft, notes = _with_notes(draft, rows[rows["note"] != ""])

    remarks = {
        "Readings that the project had already": int(known.sum()),
        "Readings that replace another value of the same day": int((given["value_held"].notna() & ~same).sum()),
        "Notes kept": notes,
    }
    network = draft.get(NETWORK)
    recorded: Readings = network.readings.merge(entries[_KEY].astype({"indicator": "category"}))
    account = Account(
        label="",
        batch=0,
        changed=draft is not snapshot,
        tables=tuple(map(_table_account, previews, deliveries)),
        rows_in=sum(len(each.table.rows) for each in previews),
        readings_out=len(entries),
        extent=figures.extent_of(network.sections.take(entries["section"].unique()), draft.get(SETTINGS)),
        years=figures.years_of(recorded),
        indicators=tuple(each for each in figures.indicator_accounts(network, recorded, deliveries) if each.readings),
        match=None,
        cautions=tuple(f"{text}: {count:,}." for text, count in remarks.items() if count),
        contents="",
        units=draft.get(PREFERENCES).units,
    )
    return FieldReturns(draft, deliveries, account)


def joined(files: Account, field: Account) -> Account:
    """One account for an import that had both ordinary files and field workbooks."""
    readings = f"Readings from field workbooks, besides those above: {field.readings_out:,}."
    return replace(
        files,
        changed=files.changed or field.changed,
        tables=files.tables + field.tables,
        rows_in=files.rows_in + field.rows_in,
        cautions=(readings, *field.cautions, *files.cautions),
    )


def _on_sections(snapshot: Snapshot, preview: Preview) -> Delivery:
    """Its rows with their `section`. One that was split stands for its parts. Rows that lie on none are rejected."""
    (delivery,), network = preview.found.deliveries, snapshot.get(NETWORK)
    rows = delivery.rows.assign(section=network.positions(delivery.rows["section_id"]))
    if (lost := rows["section"] < 0).any():
        locator = Locator(network.sections)
        parts = [present_sections(snapshot, locator, Place((name,))) for name in rows["section_id"][lost]]
        found = rows[lost].assign(section=pd.Series(parts, rows.index[lost], object)).explode("section")
        rows = pd.concat([rows[~lost], found.fillna({"section": -1})], ignore_index=True).astype({"section": "int64"})
    # Another project may have the same ids, and a sort of one column moves ids to other rows.
    elsewhere = np.zeros(len(rows), dtype=bool)
    for name in ("street", "route"):
        printed, own = (
            street_keys(texts).str.lstrip("0").to_numpy()
            for texts in (rows[name], network.sections[name].take(rows["section"]))
        )
        elsewhere |= (printed != "") & (printed != own)
    reason = np.select(
        [rows["section"] < 0, elsewhere], ["the project has no such section", "the project has it on another road"], ""
    )
    faults = rows[["row"]].assign(column=form.SECTION, text=rows["section_id"], reason=reason)[reason != ""]
    rejected = pd.concat([delivery.rejected, faults.drop_duplicates()], ignore_index=True)
    return replace(delivery, rows=rows[reason == ""], rejected=rejected.sort_values("row", kind="stable"), typed=True)


def _refuse_conflicts(given: AnyTable) -> None:
    if len(twice := given[given.duplicated(_KEY, keep=False)].sort_values(_KEY, kind="stable")):
        one, other = twice.iloc[0], twice.iloc[1]
        raise Refusal(
            f"{one['file']}, row {one['row']}, and {other['file']}, row {other['row']}, give section "
            f"'{one['section_id']}' different readings for {one['date']:%Y-%m-%d}.",
            "Keep the one that is right.",
        )


def _with_notes(draft: Snapshot, rows: AnyTable) -> tuple[Snapshot, int]:
    """With the notes that it lacks, and their number. One with no date is of today."""
    held, locator, new = draft.get(NOTES), Locator(draft.get(NETWORK).sections), []
    seen = {(note.places, note.text, day) for note in held for day in (note.day, None)}
    for row in rows.itertuples():
        places, day = tuple(locator.places_of(np.array([row.section]))), None if pd.isna(row.date) else row.date.date()
        if (places, row.note, day) not in seen:
            seen.add((places, row.note, day))
            new.append(Note(places, day or date.today(), row.note, row.inspector))
    return draft.put(NOTES, (*held, *new)) if new else draft, len(new)


def _table_account(preview: Preview, delivery: Delivery) -> TableAccount:
    """It names each cell that was left out, since the project keeps no list of them."""
    table, rejected = preview.table, delivery.rejected
    account = figures.table_account(replace(preview, found=replace(preview.found, deliveries=(delivery,))))
    ids = table.columns[form.SECTION].at(np.searchsorted(table.rows, rejected["row"][:_NAMED]))
    lines = []
    for name, row in zip(ids, rejected.head(_NAMED).itertuples(), strict=True):
        cell = f" '{row.text}' under '{row.column}'" if row.text and row.column != form.SECTION else ""
        lines.append(f"Row {row.row}{f', section {name}' if name else ''}: left out{cell}, because {row.reason}.")
    if len(rejected):
        more = f"{counted(len(rejected) - _NAMED, 'more cell')} left out. " * (len(rejected) > _NAMED)
        lines.append(f"{more}Mend the workbook and import it again: nothing will count twice.")
    elif delivery.rows.empty:
        lines.append("Nothing is filled in: the workbook has no reading and no note.")
    notes, accepted = (*preview.found.notes, *lines), delivery.rows["row"].nunique()
    return replace(account, notes=notes, rows_accepted=accepted, attributes=())

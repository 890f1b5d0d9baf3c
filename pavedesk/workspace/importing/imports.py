"""The whole of an import, for the command line, the window and Python."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
import pyarrow as pa

from pavedesk.domain.indicators import Indicator
from pavedesk.domain.schema import AnyTable
from pavedesk.domain.settings import Setting
from pavedesk.domain.units import UnitSystem
from pavedesk.domain.wording import counted
from pavedesk.importing.aligning.alignment import Alignment
from pavedesk.importing.aligning.hpms_sections import hpms_sections
from pavedesk.importing.aligning.references import reference_notes
from pavedesk.importing.delivery import Delivery
from pavedesk.importing.options import TableOptions, names_of, typed_choices
from pavedesk.importing.parsing.cells import CellSheet, sheet_of
from pavedesk.importing.recognition.choices import Choices
from pavedesk.importing.recognition.questions import CorrectionQuestion, Question
from pavedesk.importing.roles import roles_with
from pavedesk.importing.spellings import near_spellings, respelled_as
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.files import long_path
from pavedesk.runtime.progress import Part, Progress
from pavedesk.workspace.data.indicators import with_current_network, with_indicator
from pavedesk.workspace.data.network import (
    SECTIONING,
    Conflict,
    Correction,
    alignment,
    keep_deliveries,
    rebuild,
    summary,
)
from pavedesk.workspace.data.sectioning import counts_in_miles, sections_of_latest_survey, set_sectioning
from pavedesk.workspace.importing import account_figures as figures
from pavedesk.workspace.importing.account import ACCOUNTS, Account, TableAccount
from pavedesk.workspace.importing.cautions import cautions
from pavedesk.workspace.importing.doubling import spelling_question, unmatched_surveys
from pavedesk.workspace.importing.open_questions import Asked, OpenQuestions
from pavedesk.workspace.importing.previews import Preview, is_field_sheet, preview_files
from pavedesk.workspace.importing.profiles import save_profile
from pavedesk.workspace.importing.proposals import METRIC_UNITS, US_UNITS, with_proposals
from pavedesk.workspace.importing.sources import with_sources
from pavedesk.workspace.preferences import Region, with_first_preferences
from pavedesk.workspace.state.slots import IMPORTS, NETWORK, SETTINGS, indicators_of
from pavedesk.workspace.state.snapshot import Snapshot

Source = Path | str | AnyTable | Preview

_SNAP_HELP = "otherwise a reading counts for each section by the length that they share"
_REPLACE = {"replace": "It is a correction, and replaces those values"}
_KEEP_BOTH = {"keep_both": "They are separate runs, to be averaged"}


@dataclass(frozen=True, kw_only=True)
class ImportOptions(TableOptions):
    per_file: Mapping[str, TableOptions] = field(default_factory=dict)  # by a file's name or path, or "file (sheet)"
    sheets: Sequence[str] = ()  # only these sheets or layers
    indicators: Sequence[Indicator] = ()  # to be defined with this import
    profile: Annotated[str | None, Setting("Vendor profile", help="read the files as this saved one says")] = None
    save_profile: Annotated[
        str | None, Setting("Save as a vendor profile", help="next year's files then need no answers")
    ] = None
    section_length_m: Annotated[float | None, Setting("Section length", unit="m", help="usually 100 m, or 0.1 mi")] = (
        None
    )
    snap: Annotated[bool, Setting("Round interval ends to the sections", help=_SNAP_HELP)] = False
    replace: Annotated[bool, Setting("Replace", help="a corrected delivery replaces the same survey")] = False
    keep_both: Annotated[bool, Setting("Keep both", help="a second run of the same survey is averaged with it")] = False
    own_intervals: bool = False  # the latest survey's intervals become the sections
    system: Region | None = None  # what the computer's region suggests for a new project


@dataclass(frozen=True, eq=False)
class ImportSummary:
    label: str  # of the change
    changed: bool
    counts: dict[str, int]  # the project's `summary`, after the import
    deliveries: Sequence[Delivery]
    account: Account


@dataclass(frozen=True, eq=False)
class Trial:
    """An import, carried out as far as it goes with every proposed answer taken."""

    questions: OpenQuestions | None
    outcome: tuple[Snapshot, ImportSummary] | None  # None where a question has no proposal
    previews: Sequence[Preview]  # as the proposals leave them, for a caller that gave previews


@dataclass(frozen=True, eq=False)
class _ReadTable:
    """What is needed of a Preview once it is read: its cells are as large as the network to come."""

    account: TableAccount
    choices: Choices
    deliveries: Sequence[Delivery]
    own_intervals: bool


def import_tables(
    snapshot: Snapshot, sources: Sequence[Source], options: ImportOptions, progress: Progress
) -> tuple[Snapshot, ImportSummary]:
    """The draft with these files, folders and DataFrames in it, and what was imported. Raises OpenQuestions.

    A Preview is a table that was read already, under its own choices. A DataFrame is listed under its `attrs["name"]`.
    """
    trial = try_import(snapshot, sources, options, progress)
    if trial.questions:
        raise trial.questions
    assert trial.outcome is not None
    return trial.outcome


def try_import(snapshot: Snapshot, sources: Sequence[Source], options: ImportOptions, progress: Progress) -> Trial:
    """All the questions of an import, and what it gives once they are answered as proposed."""
    if not sources:
        raise Refusal("There is nothing to import.", "Give at least one file or table.")
    if options.replace and options.keep_both:
        raise Refusal("A delivery cannot both replace another and be kept beside it.", "Choose one.")
    draft = snapshot
    for indicator in options.indicators:
        draft = with_indicator(draft, indicator)
    previews = _previews(draft, sources, options, Part(progress, 0, 0.3))
    previews, asked = with_proposals(draft, previews, Part(progress, 0.3, 0.4))
    headers = {
        one.name: {name for use in one.found.uses for name in names_of(one.found, use)}
        for one in previews
        if one.included
    }

    revised = previews if any(isinstance(source, Preview) for source in sources) else []

    def trial(outcome: tuple[Snapshot, ImportSummary] | None) -> Trial:
        return Trial(OpenQuestions(asked, headers, options, options.per_file) if asked else None, outcome, revised)

    label, paths = import_label(previews), [one.file.path for one in previews if one.included and one.file.path]
    settled = [one for one in previews if one.included and not one.questions]
    if options.save_profile is not None:
        draft = save_profile(draft, options.save_profile, [(one.found, one.choices) for one in settled])
    # Tables that wait for an answer of the engineer's own stay out, and the others may have more to ask.
    tables = [
        _ReadTable(
            figures.table_account(one),
            one.choices,
            one.found.deliveries if one.included else (),
            one.table.sheet.own_intervals,
        )
        for one in previews
        if (one in settled and not is_field_sheet(one)) or not one.included
    ]
    if asked and not settled:
        return trial(None)
    if field_sheets := list(filter(is_field_sheet, settled)):
        # Loaded late, since it brings in all that records readings and notes.
        from pavedesk.workspace.importing.field_sheets import joined, record_field_sheets
    if field_sheets and len(field_sheets) == len(settled):
        field = record_field_sheets(draft, field_sheets, Part(progress, 0.4, 1))
        draft, account = field.draft, field.account
        contents = ("" if account.changed else "Nothing new. ") + contents_text(draft)
        left_out = (table.account for table in tables)
        account = replace(account, label=label, contents=contents, tables=(*account.tables, *left_out))
        done = ImportSummary(label, account.changed, summary(draft), field.deliveries, account)
        answerable = all(question.proposal for _, question in asked)
        return trial((with_sources(draft, paths * account.changed), done) if answerable else None)
    del previews, settled
    pa.default_memory_pool().release_unused()  # the files' cells: NumPy, which does the rest, cannot reuse them
    tables, more = _respelled(draft, tables)
    asked += more
    try:
        draft, aligned, positions, more = _aligned(draft, tables, options, Part(progress, 0.4, 0.95))
    except Refusal as refusal:
        if not asked:
            raise
        asked.append(("", Question(f"The proposed answers would not do. {refusal}")))
        return trial(None)
    asked += more
    if not all(question.proposal for _, question in asked):
        return trial(None)

    progress.report(0.95, "Drawing up the account")
    account = _account(snapshot, draft, aligned, positions, tables, label)
    deliveries = [delivery for table in tables for delivery in table.deliveries]
    if field_sheets:
        field = record_field_sheets(draft, field_sheets, Part(progress, 0.95, 1))
        draft, account, deliveries = field.draft, joined(account, field.account), [*deliveries, *field.deliveries]
        account = replace(account, contents=contents_text(draft)) if field.account.changed else account
    if account.batch > max((each.batch for each in snapshot.get(IMPORTS)), default=0):
        draft = draft.put(ACCOUNTS, (*draft.get(ACCOUNTS), account))
    return trial(
        (with_sources(draft, paths), ImportSummary(label, account.changed, summary(draft), deliveries, account))
    )


def _previews(draft: Snapshot, sources: Sequence[Source], options: ImportOptions, progress: Progress) -> list[Preview]:
    roles = roles_with(indicators_of(draft))
    choices = typed_choices(options, roles)
    per_file = {name: typed_choices(own, roles) for name, own in options.per_file.items()}
    read, unread = [], list[Path | CellSheet]()
    for number, source in enumerate(sources, 1):
        if isinstance(source, Preview):
            read.append(source)
        elif isinstance(source, pd.DataFrame):
            unread.append(sheet_of(str(source.attrs.get("name", f"DataFrame {number}")), source))
        else:
            unread.append(long_path(source))
    return read + preview_files(draft, unread, choices, progress, options.profile, options.sheets, per_file)


def _respelled(draft: Snapshot, tables: Sequence[_ReadTable]) -> tuple[list[_ReadTable], Asked]:
    """The tables with the network's spelling of names that nearly match, and a question where that is not settled."""
    new = [delivery for table in tables for delivery in table.deliveries]
    near = dict(zip(new, near_spellings(new, [draft.get(each.slot) for each in draft.get(IMPORTS)]), strict=True))
    respelled, asked = [], []
    for table in tables:
        spellings = next(filter(None, (near[delivery] for delivery in table.deliveries)), None)
        if spellings and not table.choices.similar_names:
            asked.append((table.account.name, spelling_question(spellings)))
        if spellings and table.choices.similar_names != "different":
            note = f"Names that nearly matched, and were taken as the same: {sum(map(len, spellings.values())):,}."
            account = replace(table.account, notes=(*table.account.notes, note))
            deliveries = [respelled_as(each, near[each]) for each in table.deliveries]
            table = replace(table, account=account, deliveries=deliveries)
        respelled.append(table)
    return respelled, asked


def _aligned(
    draft: Snapshot, tables: Sequence[_ReadTable], options: ImportOptions, progress: Progress
) -> tuple[Snapshot, Alignment, list[int], Asked]:
    """The draft with its new network, its alignment, the deliveries' positions in that, and further questions."""
    before, held = draft.get(NETWORK), {each.fingerprint for each in draft.get(IMPORTS)}
    owners = [table for table in tables for _ in table.deliveries]
    deliveries = [delivery for table in tables for delivery in table.deliveries]
    kept, positions, asked = _kept(draft, deliveries, options, Part(progress, 0, 0.2))
    aligned = alignment(kept)
    uncut = before.readings.empty and not kept.version(SECTIONING) and aligned.rows["sections"].empty
    if uncut and all(table.own_intervals for table in owners) and (sectioning := hpms_sections(aligned)):
        aligned = alignment(kept := kept.put(SECTIONING, sectioning))
    if kept is not draft:
        kept = rebuild(kept, Part(progress, 0.2, 0.6 if options.own_intervals else 1), aligned)
    imports = kept.get(IMPORTS)
    fresh = {at: table for at, table in zip(positions, owners, strict=True) if imports[at].fingerprint not in held}
    for at, question in unmatched_surveys(before, kept.get(NETWORK), aligned, imports, fresh).items():
        if not (fresh[at].choices.unmatched or fresh[at].choices.similar_names == "different"):
            asked.append((fresh[at].account.name, question))
    if options.own_intervals:
        kept = set_sectioning(kept, sections_of_latest_survey(kept), Part(progress, 0.6, 1))
        aligned = alignment(kept)
    units = {column.unit for table in tables for column in table.account.columns}
    if not held:
        # Kilometres beside sections that are named in miles, or measured in feet, would look like a fault.
        in_us = counts_in_miles(kept) or (units & US_UNITS and not units & METRIC_UNITS)
        kept = with_first_preferences(
            kept, "us" if in_us else "metric" if units & METRIC_UNITS else None, options.system
        )
    return with_current_network(kept, Part(progress, 1, 1)), aligned, positions, asked


def _kept(
    draft: Snapshot, deliveries: Sequence[Delivery], options: ImportOptions, progress: Progress
) -> tuple[Snapshot, list[int], list[tuple[str, Question]]]:
    """As `keep_deliveries`, with a question in place of a refusal to correct what the project holds."""
    try:
        how = {name: getattr(options, name) for name in ("section_length_m", "snap", "replace", "keep_both")}
        return *keep_deliveries(draft, deliveries, progress, **how), []
    except Correction as found:
        question = CorrectionQuestion(found.cause, "correction", answers=_REPLACE | _KEEP_BOTH, proposal="replace")
        options = replace(options, replace=True)
    except Conflict as found:
        advice = "If one corrects the other, import only that one."
        question = CorrectionQuestion(f"{found.cause} {advice}", "conflict", answers=_KEEP_BOTH)
        options = replace(options, replace=False, keep_both=True)
    kept, positions, asked = _kept(draft, deliveries, options, progress)
    return kept, positions, [("", question), *asked]


def _account(
    before: Snapshot,
    after: Snapshot,
    aligned: Alignment,
    positions: list[int],
    tables: Sequence[_ReadTable],
    label: str,
) -> Account:
    network, settings, changed = after.get(NETWORK), after.get(SETTINGS), after is not before
    surveys = [delivery for table in tables for delivery in table.deliveries if delivery.kind == "surveys"]
    readings = figures.readings_from(network, aligned.layout, positions) if surveys else network.readings.iloc[:0]
    indicators = figures.indicator_accounts(network, readings, surveys)
    reached = np.sort(readings["section"].unique())
    had = before.find(NETWORK)
    contents = ("" if changed else "Nothing new. ") + contents_text(after)
    if had and len(network.readings) < len(had.readings) and any(each.replaces for each in after.get(IMPORTS)[-1:]):
        contents += f" Before the correction, it had {len(had.readings):,} readings."
    units = {column.unit for table in tables for column in table.account.columns}
    system: UnitSystem = "us" if units & US_UNITS else "metric"
    return Account(
        label=label,
        batch=max((each.batch for each in after.get(IMPORTS)), default=0),
        changed=changed,
        tables=tuple(table.account for table in tables),
        rows_in=sum(table.account.rows_in for table in tables),
        readings_out=sum(each.readings for each in indicators),
        extent=figures.extent_of(network.sections.take(reached) if surveys else network.sections, settings),
        years=figures.years_of(readings),
        indicators=tuple(indicators),
        match=figures.match_of(had, network, aligned, positions, settings) if had and len(had.sections) else None,
        cautions=(*reference_notes(aligned.referenced), *cautions(after, aligned)),
        contents=contents,
        units=system,
    )


def import_label(previews: Sequence[Preview]) -> str:
    """What completes "Undo …"."""
    files = list(dict.fromkeys(preview.file.name for preview in previews if preview.included))
    return f"Import {files[0]}" if len(files) == 1 else f"Import {len(files)} files"


def contents_text(snapshot: Snapshot) -> str:
    """How many sections, readings and works the project has, in a sentence."""
    counts = summary(snapshot)
    held = f"{counted(counts['sections'], 'section')}, {counted(counts['readings'], 'reading')}"
    works = "{recorded_works:,} recorded and {inferred_works:,} inferred works".format_map(counts)
    return f"The project has {held}, {works}."

"""Reading files for an import: each table as it would be imported, with its open questions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pavedesk.domain.wording import counted
from pavedesk.importing.delivery import KINDS
from pavedesk.importing.field_sheet import FieldSheet
from pavedesk.importing.files import distinct_files, interpret_in_file, read_tables, worth_importing
from pavedesk.importing.interpretation import Interpretation
from pavedesk.importing.options import check_against_files, overruled_headers
from pavedesk.importing.parsing.cells import CellSheet
from pavedesk.importing.recognition.choices import Choices
from pavedesk.importing.recognition.columns import CHOSEN, roles_of
from pavedesk.importing.recognition.questions import EncodingQuestion, Question
from pavedesk.importing.recognition.table import SourceTable
from pavedesk.importing.roles import ATTRIBUTE, LINEAR_PLACE, roles_with
from pavedesk.runtime.errors import Action, Refusal, Remedy
from pavedesk.runtime.files import long_path
from pavedesk.runtime.progress import SILENT, Part, Progress, share
from pavedesk.runtime.sharing import runner_for
from pavedesk.workspace.importing.deflection_defaults import as_last_normalised
from pavedesk.workspace.importing.profiles import PROFILES, matching_profile, profile_name, with_profile
from pavedesk.workspace.state.slots import indicators_of
from pavedesk.workspace.state.snapshot import Snapshot

_ANY_BYTES = "latin_1"
_ROW_BYTES = 40  # of a survey, roughly


@dataclass(frozen=True, eq=False)
class SourceFile:
    """A file, or a DataFrame, and its tables."""

    name: str  # unique in its import
    path: Path | None
    tables: tuple[SourceTable, ...]
    encoding: str = ""  # that it was read in, if one was named
    undecoded: str = ""  # why its letters are not to be trusted


@dataclass(frozen=True, eq=False)
class Preview:
    """One table of a file, as it would be imported."""

    table: SourceTable
    file: SourceFile
    choices: Choices
    found: Interpretation
    included: bool = True
    decided: bool = False  # the engineer has said whether it is included
    profile: str = ""  # the name of the one that `choices` started from

    @property
    def name(self) -> str:
        """Unique in its import."""
        return _table_name(self.file, self.table)

    @property
    def questions(self) -> tuple[Question, ...]:
        return (EncodingQuestion(self.file.undecoded),) if self.file.undecoded else self.found.questions


def is_field_sheet(preview: Preview) -> bool:
    return preview.included and isinstance(preview.table.sheet, FieldSheet)


def _table_name(file: SourceFile, table: SourceTable) -> str:
    return f"{file.name} ({table.name})" if table.name else file.name


def _named(sources: Sequence[Path | CellSheet]) -> dict[str, Path | CellSheet]:
    """Each file once, by its name, or by its path where two folders have that name."""
    paths = distinct_files([source for source in sources if isinstance(source, Path)])
    counts = Counter(path.name.casefold() for path in paths)
    named: dict[str, Path | CellSheet] = {
        path.name if counts[path.name.casefold()] == 1 else str(path): path for path in paths
    }
    for number, sheet in enumerate((source for source in sources if not isinstance(source, Path)), 1):
        named[f"{sheet.file} #{number}" if sheet.file in named else sheet.file] = sheet
    return named


def _rows_about(source: Path | CellSheet) -> int:
    """Before it is read. A file that is missing is refused then."""
    if isinstance(source, CellSheet):
        return source.height
    with suppress(OSError):
        return source.stat().st_size // _ROW_BYTES
    return 0


def _means(typed: str, path: Path | None, *names: str) -> bool:
    """Whether the engineer's word for a file is one of these names, its path, or its folder's."""
    if typed.casefold() in (name.casefold() for name in names):
        return True
    return path is not None and long_path(typed).resolve() in (path.resolve(), path.resolve().parent)


def _read(name: str, source: Path | CellSheet, choices: Choices, progress: Progress) -> SourceFile:
    """A file in an unknown encoding is read all the same, so that it can be asked about with everything else."""
    path = source if isinstance(source, Path) else None
    try:
        return SourceFile(name, path, tuple(read_tables(source, choices, progress)), choices.encoding)
    except Refusal as refusal:
        if choices.encoding or refusal.remedy != Remedy(Action.NAME_ENCODING):
            raise
        try:
            tables = read_tables(source, replace(choices, encoding=_ANY_BYTES), progress)
        except Refusal:
            raise refusal from None
        return SourceFile(name, path, tuple(tables), undecoded=f"{refusal.cause} Name its encoding.")


def _previews(
    snapshot: Snapshot, file: SourceFile, choices: Sequence[Choices], progress: Progress, profiles: Sequence[str] = ()
) -> list[Preview]:
    previews = []
    for index, (table, own) in enumerate(zip(file.tables, choices, strict=True)):
        progress.report(index / len(file.tables))
        own = as_last_normalised(snapshot, table, own)
        found = interpret_in_file(table, file.tables, own, indicators_of(snapshot))
        previews.append(Preview(table, file, own, found, profile=profiles[index] if profiles else ""))
    worth = worth_importing([preview.found for preview in previews])
    return [replace(preview, included=included) for preview, included in zip(previews, worth, strict=True)]


def preview_files(
    snapshot: Snapshot,
    sources: Sequence[Path | CellSheet],
    given: Choices,
    progress: Progress,
    profile: str | None = None,
    sheets: Sequence[str] = (),
    per_file: Mapping[str, Choices] | None = None,
) -> list[Preview]:
    """Several files under one set of choices, which `per_file` overrules. Each choice must fit one of its files."""
    saved = None if profile is None else snapshot.get(PROFILES)[profile_name(snapshot, profile)]
    named, scopes = _named(sources), per_file or {}

    def choices_for(path: Path | None, *names: str) -> Choices:
        choices = given
        for typed, own in scopes.items():
            choices = choices.merged(own) if _means(typed, path, *names) else choices
        return with_profile(choices, saved) if saved else choices

    def read(name: str, source: Path | CellSheet, part: Progress) -> list[Preview]:
        # What is said of one sheet may be what it takes to read its file.
        of_sheets = [own.encoding for typed, own in scopes.items() if typed.startswith(f"{name} (") and own.encoding]
        choices = choices_for(source if isinstance(source, Path) else None, name)
        file = _read(name, source, choices.merged(Choices(encoding=next(iter(of_sheets), ""))), Part(part, 0, 0.6))
        own = [choices_for(file.path, file.name, _table_name(file, table)) for table in file.tables]
        return _previews(snapshot, file, [replace(each, encoding=file.encoding) for each in own], Part(part, 0.6, 1))

    run = runner_for(map(_rows_about, named.values()))
    previews = [one for own in run([partial(read, *each) for each in named.items()], progress) for one in own]
    previews = _with_units_checked(snapshot, _of_sheets(previews, sheets), given, [True] * len(previews))
    for typed, choices in scopes.items():
        if not any(meant := [_means(typed, one.file.path, one.file.name, one.name) for one in previews]):
            names = ", ".join(f"'{one.name}'" for one in previews)
            raise Refusal(f"'{typed}' is none of the files of this import.", f"They are: {names}.")
        previews = _with_units_checked(snapshot, previews, choices, meant)
    return previews


def _of_sheets(previews: list[Preview], sheets: Sequence[str]) -> list[Preview]:
    if not sheets:
        return previews
    present = [preview.table.sheet.name for preview in previews if preview.table.sheet.name]
    wanted = [name.strip().casefold() for name in sheets]
    if missing := set(wanted) - {name.strip().casefold() for name in present}:
        raise Refusal(f"There is no sheet '{min(missing)}'.", f"The sheets: {', '.join(present) or 'none'}.")
    return [
        replace(one, included=one.table.sheet.name.strip().casefold() in ("", *wanted), decided=True)
        for one in previews
    ]


def _with_units_checked(
    snapshot: Snapshot, previews: list[Preview], given: Choices, meant: Sequence[bool]
) -> list[Preview]:
    """Refuses what does not fit the tables that it is `meant` for."""
    own = [one for one, is_meant in zip(previews, meant, strict=True) if is_meant]
    if not any(one.file.undecoded for one in own):
        check_against_files(given, [one.found for one in own], roles_with(indicators_of(snapshot)))
    if not (forced := overruled_headers(given, [one.found for one in own if one.included])):
        return previews
    return [
        revise(snapshot, one, Choices(column_units=forced).merged(one.choices)) if one in own else one
        for one in previews
    ]


def preview_dropped(
    snapshot: Snapshot, paths: Sequence[Path], progress: Progress
) -> tuple[list[Preview], list[Refusal]]:
    """Each file under the profile that fits it, and why the others cannot be read."""
    named, saved = _named(paths), snapshot.get(PROFILES)
    previews, refusals = [], []
    for index, (name, path) in enumerate(named.items()):
        part = share(progress, index, len(named))
        try:
            file = _read(name, path, Choices(), Part(part, 0, 0.6))
            profiles = [matching_profile(snapshot, table.columns) for table in file.tables]
            choices = [saved[profile].choices if profile else Choices() for profile in profiles]
            read = _previews(snapshot, file, choices, Part(part, 0.6, 1), profiles)
            previews += [revise(snapshot, one, one.choices) if one.choices.encoding else one for one in read]
        except Refusal as refusal:
            refusals.append(refusal)
    return previews, refusals


def revise(snapshot: Snapshot, preview: Preview, choices: Choices) -> Preview:
    """The same table under other choices. Its file is read again for another encoding."""
    file, table = preview.file, preview.table
    if file.path and choices.encoding != file.encoding:
        position, file = file.tables.index(table), _read(file.name, file.path, choices, SILENT)
        table = file.tables[min(position, len(file.tables) - 1)]
    found = interpret_in_file(table, file.tables, choices, indicators_of(snapshot))
    return replace(preview, table=table, file=file, choices=choices, found=found)


def reached_by(name: str, answer: Choices, previews: Sequence[Preview]) -> list[str]:
    """This table's name, and those of the others for which an answer about roles must hold too.

    They are sheets beside it that may have been left out for want of the role, and tables that the same column places.
    """
    files = {one.file.name for one in previews if one.name == name}

    def is_reached(one: Preview) -> bool:
        if not one.included:
            return one.file.name in files and not one.decided and answer.columns.keys() <= one.table.columns.keys()
        unknown = {use.header for use in one.found.uses if use.role == ATTRIBUTE and use.rank != CHOSEN}
        lacking = LINEAR_PLACE - roles_of(list(one.found.uses))
        return all(header in unknown and role in lacking for header, role in answer.columns.items())

    return [name, *(one.name for one in previews if answer.columns and one.name != name and is_reached(one))]


def answered(
    snapshot: Snapshot, previews: Sequence[Preview], answers: Iterable[tuple[str, Choices]], progress: Progress
) -> list[Preview]:
    """The tables with these answers, each beside the name of its table. One may bring a sheet in that was left out."""
    given = defaultdict[str, Choices](Choices)
    for name, choices in answers:
        for each in reached_by(name, choices, previews):
            given[each] = given[each].merged(choices)
    revised = []
    for index, one in enumerate(previews):
        progress.report(index / len(previews), f"Reading {one.name}")
        revised.append(revise(snapshot, one, one.choices.merged(given[one.name])) if one.name in given else one)

    def is_worth_it(preview: Preview) -> bool:
        in_file = [other for other in revised if other.file.name == preview.file.name]
        return worth_importing([other.found for other in in_file])[in_file.index(preview)]

    return [
        replace(one, included=is_worth_it(one)) if one.name in given and not (one.included or one.decided) else one
        for one in revised
    ]


def headline(found: Interpretation) -> str:
    """The kind of table, and how many of its rows are kept and rejected."""
    if not found.placed:
        return "Not recognised"
    if found.questions:
        return KINDS[found.kind]
    rejected = sum(len(delivery.rejected) for delivery in found.deliveries)
    rows = found.samples_used or found.deliveries[0].rows["row"].nunique()
    return f"{KINDS[found.kind]}, {counted(rows, 'row')}" + (f", {rejected:,} rejected" if rejected else "")

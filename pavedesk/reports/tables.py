"""One table to a file, in the format that the file's suffix names."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pavedesk.domain.schema import AnyTable
from pavedesk.reports.csv_file import write_csv
from pavedesk.reports.document.lists import list_document
from pavedesk.reports.document.output import write_pdf
from pavedesk.reports.letterhead import Letterhead
from pavedesk.reports.workbook import Sheet, add_about, add_sheet, check_rows, new_workbook
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import SILENT, Progress

TABLE_FORMATS = (".xlsx", ".csv")
LIST_FORMATS = (*TABLE_FORMATS, ".pdf")  # of a table that is meant to be read

_CSV_ROWS_AT_ONCE = 200_000


def format_of(path: Path, formats: Sequence[str] = TABLE_FORMATS) -> str:
    """The path's suffix in lower case, which must be one of `formats`."""
    if path.suffix.lower() not in formats:
        raise Refusal(
            f"The format of {path.name} is not one that this can write.", f"End it in {' or '.join(formats)}."
        )
    return path.suffix.lower()


def write_table(
    path: Path,
    sheet: Sheet,
    about: Mapping[str, str],
    progress: Progress = SILENT,
    letterhead: Letterhead | None = None,
) -> None:
    """A CSV file gets `sheet.table` as it is; a workbook gets the sheet's columns and title, and `about`.

    With a letterhead it can also be a PDF file, which holds what the workbook does.
    """
    suffix = format_of(path, LIST_FORMATS if letterhead else TABLE_FORMATS)
    if suffix == ".csv":
        write_csv(path, _parts(sheet.table, progress))
        return
    if letterhead and suffix == ".pdf":
        write_pdf(path, list_document(sheet, about, letterhead), progress)
        return
    check_rows(len(sheet.table))
    with new_workbook(path, letterhead) as book:
        add_sheet(book, sheet, progress)
        if about:
            add_about(book, about)


def _parts(table: AnyTable, progress: Progress) -> Iterator[AnyTable]:
    for start in range(0, max(len(table), 1), _CSV_ROWS_AT_ONCE):
        progress.report(start / max(len(table), 1), "Writing")
        yield table.iloc[start : start + _CSV_ROWS_AT_ONCE]

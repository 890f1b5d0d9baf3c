"""Excel and OpenDocument workbooks."""

import re
import warnings
import zipfile
from collections.abc import Callable, Iterable
from itertools import zip_longest
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from pavedesk.domain.errors import Refusal
from pavedesk.domain.progress import Progress, share
from pavedesk.importing.reading.cells import TYPED, Column, Sheet, cell_text, check_size

Cell = tuple[int, int]  # row and column

_FORMAT_ROWS = 300  # a column's number format is judged by its top
_TELLING_FORMAT = rb'<xf [^>]*numFmtId="(9|10)"|formatCode="([^"]*%[^"]*|00+)"'


def read_workbook(path: Path, progress: Progress) -> list[Sheet]:
    try:
        parts = _inspect(path)
        formats = _number_formats(path) if "formats" in parts else {}
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            listed = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
            sheets = []
            for index, entry in enumerate(listed):
                part = share(progress, index, len(listed))
                part.report(0)
                sheet = book.get_sheet_by_name(entry.name, load_merged_cells="ods" not in parts)
                merges = () if "ods" in parts else sheet.merged_cell_ranges or ()
                columns = _columns(path.name, sheet, merges, formats.get(entry.name, {}), part)
                hidden = entry.visible != SheetVisibleEnum.Visible
                sheets.append(Sheet(path.name, entry.name, columns, hidden=hidden, hides_percent="percent" in parts))
            return sheets
    except (CalamineError, zipfile.BadZipFile, KeyError, SyntaxError, ValueError) as error:
        raise Refusal(
            f"{path.name} cannot be read as a workbook: it is damaged, or has a password. "
            "Open it in your spreadsheet program and save it again as .xlsx, without a password."
        ) from error


def _inspect(path: Path) -> set[str]:
    """Refuse what would unpack past the limits. Finds "ods", "formats" worth reading, or "percent" ones unseen."""
    if not zipfile.is_zipfile(path):
        return {"percent"}
    with zipfile.ZipFile(path) as archive:
        check_size(f"{path.name}, once unpacked,", size=sum(entry.file_size for entry in archive.infolist()))
        names = archive.namelist()
        for name in (name for name in names if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)):
            with archive.open(name) as sheet:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4000))
            if corner:
                width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(corner[1])))
                # Formatting alone can stretch a sheet one way; only a vast rectangle exhausts the memory.
                check_size(path.name, cells=int(corner[2]) * width)
        if "xl/styles.xml" in names:
            return {"formats"} if re.search(_TELLING_FORMAT, archive.read("xl/styles.xml")) else set()
        if "content.xml" not in names:
            return {"percent"}
        return {"ods", "percent"} if b'value-type="percentage"' in archive.read("content.xml") else {"ods"}


def _number_formats(path: Path) -> dict[str, dict[tuple[int, int], str]]:
    """By sheet, the format of each number near the top, by row and column."""
    import openpyxl

    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        return {
            sheet.title: {
                (down, across): cell.number_format
                for down, row in enumerate(sheet.iter_rows(min_row=1, min_col=1, max_row=_FORMAT_ROWS))
                for across, cell in enumerate(row)
                if isinstance(cell.value, int | float)
            }
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
        }


def _as_shown(number_format: str) -> Callable[[object], str]:
    """A format changes what a cell says where it shows 0.05 as 5%, or 12 as 0012."""
    if "%" in re.sub(r'"[^"]*"|\\.', "", number_format):
        return lambda value: f"{TYPED}{100 * value:.13g}%" if isinstance(value, float) else cell_text(value)
    if re.fullmatch("00+", number_format):
        return lambda value: (
            TYPED + cell_text(value)[1:].zfill(len(number_format)) if isinstance(value, float) else cell_text(value)
        )
    return cell_text


def _columns(
    file: str,
    sheet: CalamineSheet,
    merges: Iterable[tuple[Cell, Cell]],
    formats: dict[tuple[int, int], str],
    progress: Progress,
) -> list[Column]:
    check_size(file, rows=sheet.height, columns=sheet.width)
    columns = [list(values) for values in zip_longest(*sheet.to_python(skip_empty_area=False), fillvalue="")]
    for (top, left), (bottom, _) in merges:
        # A cell merged downwards holds for each of its rows.
        if left < len(columns) and top < len(values := columns[left]):
            values[top : bottom + 1] = [values[top]] * len(values[top : bottom + 1])
    read = []
    for across, values in enumerate(columns):
        progress.report(across / len(columns))
        top_formats = [formats.get((down, across), "") for down in range(_FORMAT_ROWS)]
        usual = _as_shown(max(sorted(set(top_formats) - {""}), key=top_formats.count, default=""))
        texts = [_as_shown(shown)(value) for shown, value in zip(top_formats, values, strict=False)]
        read.append(Column.of([*texts, *map(usual, values[_FORMAT_ROWS:])]))
    return read

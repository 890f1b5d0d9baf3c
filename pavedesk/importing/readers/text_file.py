"""CSV and its relatives."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from pavedesk.importing.parsing.cells import CellColumn, CellSheet, check_size
from pavedesk.importing.parsing.encodings import decoded, not_text
from pavedesk.importing.parsing.headers import names_a_role
from pavedesk.importing.readers import Reader
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import Progress

_SEPARATORS = ",;\t|"
_ENCODINGS = ("utf_8", "utf_16", "utf_32", "cp1252")
_SAMPLE_CHARACTERS, _SAMPLE_ROWS = 120_000, 300


def read(path: Path, encoding: str, progress: Progress) -> list[CellSheet]:
    allowed = [encoding] if encoding else _ENCODINGS
    text = str(decoded(path.name, path.read_bytes(), allowed)).rstrip("\x1a") + "\n"
    if text.count("\x00", 0, 1000) > min(1000, len(text)) // 5:
        raise not_text(path.name, allowed)
    lines = text.count("\n") - text.endswith("\n\n")  # the file may have ended its last line itself
    check_size(path.name, rows=lines)
    sample = text[:_SAMPLE_CHARACTERS]
    separator = max(_SEPARATORS, key=lambda candidate: _fit(sample, candidate))
    width = _usual_width(_split(sample, separator, _SAMPLE_ROWS))[0]
    check_size(path.name, rows=lines, columns=width)
    try:
        cells, widths = _parse(text.encode(), separator, width, path.name, progress)
    except (pa.ArrowInvalid, csv.Error) as error:
        raise Refusal(
            f"{path.name} cannot be split into rows and cells.", "Look for a quotation mark that is never closed."
        ) from error
    columns, has_quotes = [], '"' in text
    for index, array in enumerate(cells):
        progress.report(0.6 + 0.4 * index / len(cells))
        columns.append(CellColumn.of(array))
        if has_quotes:
            _check_quotes(path.name, columns[-1], separator, width)
    return [CellSheet(path.name, "", columns, separator, widths)]


READER = Reader(
    "Text", (".csv", ".tsv", ".txt"), read, knows=lambda start: not start.startswith((b"%PDF", b"<")), fallback=True
)


def _split(text: str, separator: str, most: int | None = None) -> list[list[str]]:
    return list(islice(csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True), most))


def _usual_width(rows: list[list[str]]) -> tuple[int, int]:
    """The commonest number of cells above one, and how many rows have it."""
    return max(Counter(len(row) for row in rows if len(row) > 1).items(), key=lambda pair: pair[::-1], default=(1, 0))


def _fit(sample: str, separator: str) -> tuple[int, int]:
    """The right separator reveals the headers; counting alone would take decimal commas for it."""
    rows = _split(sample, separator, _SAMPLE_ROWS) if separator in sample else []
    worded = (row for row in rows[:60] if len(row) > 1 and sum(bool(re.match(r"-?\d", cell)) for cell in row) < 2)
    return max((sum(map(names_a_role, row[:100])) for row in islice(worded, 20)), default=0), _usual_width(rows)[1]


def _parse(
    content: bytes, separator: str, width: int, file: str, progress: Progress
) -> tuple[list[pa.ChunkedArray], np.ndarray]:
    """The columns, and each row's number of cells. Rows of another width, such as titles, keep their places."""
    odd: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    names = [str(index) for index in range(width)]
    reader = pyarrow.csv.open_csv(
        pa.BufferReader(content),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 22),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    batches = []
    for batch in reader:
        batches.append(batch)
        progress.report(min(0.6, 0.6 * len(batches) * (1 << 22) / len(content)))
    table = pa.Table.from_batches(batches, reader.schema)
    widths = np.full(len(table) + len(odd), width)
    if not odd:
        return table.columns, widths
    rows = [next(iter(_split(text, separator)), []) for text in odd.values()]
    is_odd = np.zeros(len(widths), dtype=bool)
    is_odd[list(odd)] = True
    widths[is_odd] = [len(row) for row in rows]
    check_size(file, rows=len(widths), columns=int(widths.max()))
    order = np.where(is_odd, len(table) + np.cumsum(is_odd), np.cumsum(~is_odd)) - 1
    columns = []
    for index in range(widths.max()):
        progress.report(0.6)
        usual = table.column(index).chunks if index < width else [pa.repeat("", len(table))]
        rest = pa.array([row[index] if index < len(row) else "" for row in rows], pa.string())
        columns.append(pa.chunked_array([*usual, rest]).take(order))
    return columns, widths


def _check_quotes(file: str, column: CellColumn, separator: str, width: int) -> None:
    """A quotation mark that is never closed swallows the rows after it."""
    broken = column.matches(r"[\r\n]")
    if broken.any():
        last_lines = pc.replace_substring_regex(column.array, r"^[^\r\n]*", "")
        broken = broken & (np.asarray(pc.count_substring(last_lines, separator)) >= max(2, width - 1))
    if broken.any():
        raise Refusal(
            f"{file}, row {broken[column.codes].argmax() + 1}: a quotation mark opens and is not closed, "
            "so the rows after it would be lost.",
            "Close it or remove it.",
        )

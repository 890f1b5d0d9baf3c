"""Finding the tables in a sheet: below titles, one under another, and without totals and footers."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pavedesk.importing.parsing.cells import CellColumn, CellSheet
from pavedesk.importing.parsing.headers import key, names_a_role
from pavedesk.importing.parsing.numbers import decimal_mark
from pavedesk.importing.parsing.stray_separators import overlong_rows
from pavedesk.importing.recognition.header_rows import HEADER_ROWS, NUMBER, TITLE_ROWS, header_lines, header_rows
from pavedesk.runtime.caching import cached_property
from pavedesk.runtime.errors import Refusal

_MOST_TABLES = 500
_SUMS = (
    "(grand |sub-? ?|overall |weighted )?(totals?|sum|average|avg|mean)|summe|gesamt|mittelwert|moyenne|promedio|totale"
)
_STATISTICS = "max(imum)?|min(imum)?|median|count|overall|summary|st(an)?d.*dev.*"
_NAMED_SUM = r".* (sub-?)?total|(network|route|road|district) (average|mean)|(sub-?total|(total|average) (for|of)) .*"
_NETWORK = (
    "(all|total) (of the )?(sections|segments|blocks|roads|streets|routes)( \\W*(average|mean|total)\\W*)?"
    "|(whole |entire |total )?network|(city|town|state|county|district|system)[- ]?wide( average| mean| total)?"
)
WHOLE_NETWORK = rf"(?i)^({_NETWORK}|totals?|average|all|overall)[.:]?$"  # in place of an id
_TOTAL = rf"(?i)^({_SUMS}|{_NAMED_SUM}|all (sections|segments|blocks)|合计|总计|小计|平均值?)[.:]?$"
_WORD = r"[A-Za-z]{3}|[^ -~]"  # which every name of a total has, and which is far quicker to look for
_PART_TOTAL = rf"(?i)^(({_SUMS})\b.*|.* ({_SUMS})|{_STATISTICS}):?$"


@dataclass(frozen=True, eq=False)
class SourceTable:
    sheet: CellSheet
    name: str  # of its sheet, with the row where a sheet has several tables
    columns: dict[str, CellColumn]  # by header, the lines of which are joined
    lines: dict[str, tuple[str, ...]]  # each header's lines, from the top
    rows: np.ndarray  # as the spreadsheet counts them
    titles: tuple[tuple[str, ...], ...]  # the filled cells of each row above the header
    overlong: np.ndarray  # for each row, whether it has more cells than the header
    totals: int  # how many rows of totals and notes were left out

    @property
    def label(self) -> str:
        return f"{self.sheet.file} ({self.name})" if self.name else self.sheet.file

    @cached_property
    def decimal(self) -> str:
        """The decimal mark, where the table's numbers agree on one."""
        marks = {decimal_mark(column) for column in self.columns.values()} - {""}
        return marks.pop() if len(marks) == 1 else ""


def find_tables(sheet: CellSheet, named: Collection[str] = ()) -> list[SourceTable]:
    """`named` are headers that the user has named, which help to find a header of unknown words."""
    filled = np.zeros(sheet.height, dtype="int16")
    for column in sheet.columns:
        filled += 1 if column.filled.all() else column.filled[column.codes]
    tables: list[SourceTable] = []
    start = 0
    while filled[start:].any():
        if len(tables) == _MOST_TABLES:
            raise Refusal(f"{sheet.file} has more tables in one sheet than the limit of {_MOST_TABLES}.", "Split it.")
        start += int((filled[start:] > 0).argmax())
        table, start = _next_table(sheet, filled, start, {key(name) for name in named}, first=not tables)
        # What was said above an earlier table holds until it is said anew.
        facts = tuple(labelled(tables[-1].titles).items()) if tables else ()
        tables.append(replace(table, titles=facts + table.titles))
    return [table for table in tables if len(table.rows)]


def _next_table(
    sheet: CellSheet, filled: np.ndarray, start: int, named: set[str], first: bool
) -> tuple[SourceTable, int]:
    head = sheet.rows(start, start + TITLE_ROWS + HEADER_ROWS)
    top, anchor, bottom = (0, 0, 0) if sheet.is_map_layer else header_rows(head, named)
    titles = _titles(head[:top])
    body = np.arange(start + bottom + 1, sheet.height)
    body = body[filled[body] > 0]

    repeats, stop = _later_headers(sheet, body, head[anchor], head[top : bottom + 1], split=bool(labelled(titles)))
    if stop < sheet.height:
        while stop - 1 > start + bottom + 1 and filled[stop - 1] <= min(2, filled[start + anchor] - 2):
            stop -= 1  # the next table's titles
    body = body[~repeats & (body < stop)]
    data = _is_data(sheet, body, filled) if not sheet.is_map_layer else np.ones(len(body), dtype=bool)
    body = body[data]

    width = len(sheet.columns) if sheet.widths is None else sheet.widths[start + top : start + bottom + 1].max()
    headers = header_lines([row[:width] for row in head[top : bottom + 1]])
    overlong = overlong_rows(sheet, body, [bool(parts) for parts in headers])
    columns, lines = {}, {}
    for index, parts in enumerate(headers):
        column = sheet.columns[index].take(body)
        if parts or column.filled.any():
            header = base = " ".join(parts) or f"Unnamed {index + 1}"
            while header in columns:
                header = f"{base} #{index + 1}" if header == base else f"{header}'"
            columns[header], lines[header] = column, parts or (base,)
    name = sheet.name if first else f"{sheet.name} from row {start + top + 1}".strip()
    return SourceTable(
        sheet, name, columns, lines, (body + 1).astype("int32"), titles, overlong, int((~data).sum())
    ), stop


def _titles(rows: list[list[str]]) -> tuple[tuple[str, ...], ...]:
    return tuple(cells for row in rows if (cells := tuple(filter(None, row))))


def labelled(titles: tuple[tuple[str, ...], ...]) -> dict[str, str]:
    """Facts above the header, such as "Route: A1", in one cell or in two."""
    pairs: list[tuple[str, str]] = []
    for cells in titles:
        parts = [
            part.strip() for cell in cells for part in re.split(r":(?!\d\d\b)|=", cell, maxsplit=1) if part.strip()
        ]
        pairs += zip(parts[::2], parts[1::2], strict=False)
    return {label: value for label, value in pairs if names_a_role(label)}


def _later_headers(
    sheet: CellSheet, body: np.ndarray, anchor: list[str], header: list[list[str]], split: bool
) -> tuple[np.ndarray, int]:
    """Which rows repeat the header, and the row at which another table starts."""
    known = [cell.casefold() for row in header for cell in row if cell and not re.fullmatch(NUMBER, cell)]
    echoes, lookup = np.zeros(len(body), dtype="int16"), pa.array(known, pa.string())
    # All columns are looked up at once, since a wide sheet has as many headers to look for as it has columns.
    lowered = pc.utf8_lower(pa.chunked_array([column.array for column in sheet.columns]))
    ends = np.cumsum([len(column.array) for column in sheet.columns])
    for column, echoing in zip(sheet.columns, np.split(np.asarray(pc.is_in(lowered, lookup)), ends[:-1]), strict=True):
        if echoing.any():
            echoes += np.take(echoing, column.codes)[body]
    repeats = np.zeros(len(body), dtype=bool)
    suspects = np.flatnonzero(echoes >= 2 if len(known) > 2 else echoes > 0)
    if not len(suspects):
        return repeats, sheet.height
    rows = zip(*(column.at(body[suspects]) for column in sheet.columns), strict=True)
    spelled = [[cell.casefold() for cell in row] for row in header]
    for position, row in zip(suspects, rows, strict=True):
        titled = (
            split
            and list(row) == anchor
            and labelled(_titles(sheet.rows(max(body[0], body[position] - 4), body[position])))
        )
        if [cell.casefold() for cell in row] in spelled and not titled:
            repeats[position] = True
        elif sum(map(names_a_role, row)) >= 2 and not any(re.fullmatch(NUMBER, cell) for cell in row):
            return repeats, int(body[position])
    return repeats, sheet.height


def _is_data(sheet: CellSheet, body: np.ndarray, filled: np.ndarray) -> np.ndarray:
    """False for totals, and for notes under the table."""
    if not len(body):
        return np.ones(0, dtype=bool)
    usual = np.median(filled[body])
    data = np.ones(len(body), dtype=bool)
    for index, column in enumerate(sheet.columns[:6]):
        codes = np.take(column.codes, body)
        if not (np.take(column.says(_WORD), codes).any() and column.says(f"{_TOTAL}|{_PART_TOTAL}").any()):
            continue
        total, part = column.matches(_TOTAL)[codes], column.matches(_PART_TOTAL)[codes]
        statistic = column.matches(rf"(?i)^({_STATISTICS}):?$")[codes] & total.any()
        # A condition of "Average" is a value. A total's name opens its row, or stands where numbers do.
        leading = ~np.any([before.filled[before.codes[body]] for before in sheet.columns[:index]], axis=0)
        among_numbers = column.share(column.matches(r"^\d")) > 0.5
        data &= ~((leading & (total | statistic | (part & (filled[body] < usual)))) | (total & among_numbers))
    note_cells = 2 if usual > 4 else 1
    if filled[body].max() > note_cells:
        last = np.flatnonzero(filled[body] > note_cells)[-1]
        for position in range(last + 1, min(len(body), last + 200)):
            apart = body[position] - body[last] > position - last
            text = "".join(sheet.rows(body[position], body[position] + 1)[0])
            worded = filled[body[position]] == 1 and (len(text.split()) > 3 or re.search(r"^[*#]|: ", text))
            data[position] &= not (apart or worded)
    return data

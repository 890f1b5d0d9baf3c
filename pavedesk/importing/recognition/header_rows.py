"""Which rows at the top of a table are its header, and what they make of each column."""

import re
from collections import Counter

from pavedesk.importing.parsing.headers import is_unit, key, names_a_role, side_of, split_facet

TITLE_ROWS, HEADER_ROWS = 60, 3
NUMBER = r"[-+]?[\d.,]*\d([-+/:.]\d+)*"

_NUMBER, _YEAR = re.compile(NUMBER), re.compile(r"\d{4}")
_DATE_HEADER = r"(?i)year|dat(e|um)|^fy$|jahr|ann[eé]e|a[nñ]o|fecha|年份|日期"
_NO_UNIT = r"(?i)[-–—]|[(\[].*[)\]]|units?:?|text|[dmy]{2,4}([-/.][dmy]{2,4})*|avg|average|mean|max|min"


def header_rows(head: list[list[str]], named: set[str]) -> tuple[int, int, int]:
    """The header's first row, the row that names most, and its last row."""

    def score(row: list[str]) -> int:
        cells = {cell for cell in row if cell}
        if sum(map(_is_value, cells)) * 3 > len(cells):
            return 0
        return sum((names_a_role(cell) or key(cell) in named) and not cell.endswith(":") for cell in cells)

    widths = [sum(map(bool, row)) for row in head[:TITLE_ROWS]]
    scores = []
    for row in head[:TITLE_ROWS]:
        scores.append(score(row))
        if scores[-1] >= 3 and scores[-1] * 2 > max(widths):
            break
    wide = [index for index in range(len(scores)) if widths[index] * 2 > max(widths)]
    # One known word may be a title's or a value's. The first row of full width is then the better guide.
    top = anchor = bottom = scores.index(max(scores)) if max(scores) > 1 else wide[0]
    if max(scores) == 1 and not scores[anchor] and anchor and scores[anchor - 1] and widths[anchor - 1] > 1:
        top = anchor = bottom = anchor - 1
    while bottom + 1 < len(head) and bottom - anchor < HEADER_ROWS and _continues(head[bottom + 1], head[anchor]):
        bottom += 1
    while top > 0 and anchor - top < HEADER_ROWS and _groups(head[top - 1], head[top]):
        top -= 1
    return top, anchor, bottom


def _is_value(cell: str) -> bool:
    """Whether it is a number, and no year that might head a column."""
    return bool(_NUMBER.fullmatch(cell)) and not (_YEAR.search(cell) and _is_qualifier(cell))


def _is_qualifier(cell: str) -> bool:
    """Whether it is only a year, a lane, a direction or a wheel path."""
    stem = split_facet(cell)[0]
    return key(stem) in ("", "year", "survey") or (bool(side_of(stem)) and len(stem.split()) <= 3)


def _continues(row: list[str], header: list[str]) -> bool:
    """Whether a row under the header is more of it, such as units or wheel paths."""
    pairs = [(cell, above) for cell, above in zip(row, header, strict=True) if cell]
    own = [cell for cell, above in pairs if cell != above]
    for cell, above in pairs:
        under_a_date = re.search(_DATE_HEADER, above)
        if cell != above and re.fullmatch(NUMBER, cell) and (under_a_date or not _is_qualifier(cell)):
            return False
    if any(re.fullmatch(rf"{NUMBER} ?\D+", cell) and not is_unit(cell) for cell in own):
        return False
    known = [cell for cell in own if is_unit(cell) or _is_qualifier(cell) or names_a_role(cell)]
    fitting = [cell for cell in own if cell in known or re.fullmatch(_NO_UNIT, cell)]
    first, above = next(((cell, above) for cell, above in zip(row, header, strict=True) if above), ("", ""))
    unplaced = first in ("", above) or (
        bool(re.fullmatch(f"{_NO_UNIT}|id|no\\.?|name|code", first)) and len(fitting) == len(own)
    )
    unplaced |= len(known) == len(own) and any(not above and names_a_role(cell) for cell, above in pairs)
    has_units = any(is_unit(cell) and len(cell) > 1 and key(above) not in ("unit", "units") for cell, above in pairs)
    return bool(known) and ((unplaced and len(fitting) * 2 >= len(own)) or has_units)


def _groups(row: list[str], below: list[str]) -> bool:
    """Whether a row above the header is more of it, and not a title."""
    cells = [cell for cell in row if cell]
    merged = any(cell and cell == under for cell, under in zip(row, below, strict=True))
    if not cells or any(cell.endswith(":") or len(cell) > 60 for cell in cells):
        return False
    if row[0] and below[0] and not merged and not any(row[2:]):
        return False
    if below[0] and names_a_role(row[0]) and any(row[1:2]) and not merged and not names_a_role(row[1]):
        return False  # facts, such as Route | A1 | Date | 2021-05-03
    if len(cells) == 1 and split_facet(cells[0])[1].when and any(re.search(_DATE_HEADER, cell) for cell in below):
        return False  # a centred title with its year
    repeated = max(Counter(filter(None, below)).values(), default=0) > 1
    return merged or repeated or any(_is_qualifier(cell) or names_a_role(cell) or is_unit(cell) for cell in cells)


def header_lines(rows: list[list[str]]) -> list[tuple[str, ...]]:
    """Each column's header lines. A group's name reaches right as far as it has columns under it."""
    rows = [[" ".join(cell.split()) for cell in row] for row in rows]
    given = [row.copy() for row in rows]
    for level, row in enumerate(rows[:-1]):
        for index in range(1, len(row)):
            opens_group = any(above[index] for above in given[: level + 1])
            lowest = max((at for at, below in enumerate(given) if below[index - 1]), default=0)
            if not opens_group and lowest > level and any(below[index] for below in given[min(lowest, level + 2) :]):
                row[index] = row[index - 1]
    return [tuple(dict.fromkeys(cell for cell in lines if cell.strip("-–—[]() "))) for lines in zip(*rows, strict=True)]

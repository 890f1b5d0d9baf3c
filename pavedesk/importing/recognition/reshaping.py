"""Tables that pack several things into one column or header: indicators, both ends of a range, a year, or works."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from pavedesk.domain.indicators import Indicator
from pavedesk.importing.parsing.cells import CellColumn
from pavedesk.importing.parsing.dates import full_year
from pavedesk.importing.parsing.headers import MENTIONED, has_word, key, known_as, meaning, names_a_role, split_facet
from pavedesk.importing.parsing.shortened_names import possible_meanings
from pavedesk.importing.parsing.value_summary import MOST, summary_of
from pavedesk.importing.recognition.table import SourceTable
from pavedesk.importing.roles import CHAINAGE, ROLES, SECTION_OR_CHAINAGE, Role
from pavedesk.runtime.errors import Refusal

_OWN_EXPORT = {"section_id", "route", "direction", "from_m", "to_m", "date", "indicator", "value"}
_MOST_INDICATORS = 60
_SHORT_YEAR = (
    r"(?i)(?:(?<![a-z])(?:fy|yr?))?['’]?(?<![\d.,/(-])(?P<year>\d\d)(?![\d.,/]|\s?(?:-\s?\d|(?:k?m|mm|ft|kn)\b))"
)
_LAST_WORKS_HEADER = "Last works"
_LAST_WORKS = {"overla": "Overlay", "resurf|pav(ed|ing)": "Resurfacing", "reconstr": "Reconstruction"}
_SOURCE = r"[A-Za-z]+[_.](?=[A-Za-z])"
_SHARED = 4  # headers, for their first word to be the name of their source
_END = r"[A-Za-z]{0,2} ?\d[\d.,+]*"
_RANGE = rf"^({_END}) ?(?:[-–—~/]|to|bis|à) ?({_END})$"


def widen(table: SourceTable, indicators: Mapping[str, Indicator]) -> SourceTable:
    """The table with a column for each indicator and unit that it names. Any other table comes back as it is."""
    parts = ("indicator", "value", "unit")
    found = {name: header for header in reversed(table.columns) for name, _ in known_as(key(header))}
    if not {"indicator", "value"} <= found.keys():
        return table
    names = table.columns[found["indicator"]].spread()
    if "unit" in found:
        names = (names + " (" + table.columns[found["unit"]].spread() + ")").str.replace(r" \(-?\)$", "", regex=True)
    codes, headers = pd.factorize(names)
    if len(headers) > _MOST_INDICATORS:
        raise Refusal(
            f"{table.label}: '{found['indicator']}' names {len(headers):,} indicators, and the limit is "
            f"{_MOST_INDICATORS}.",
            "Keep the rows of those that you need.",
        )
    dated = next((header for header in table.columns if key(header) == "valuedate"), None)
    used = [dated, *(found.get(part) for part in parts)]
    columns = {header: column for header, column in table.columns.items() if header not in used}
    for code, name in enumerate(headers):
        unit = indicators[name].unit if name in indicators and set(table.columns) >= _OWN_EXPORT else ""
        header = f"{name} ({unit})" if unit else name or "Unnamed"
        columns[f"{header} value" if header in columns else header] = table.columns[found["value"]].where(
            np.asarray(codes == code)
        )
        if dated:
            columns[f"{name} date"] = table.columns[dated].where(np.asarray(codes == code))
    return replace(table, columns=columns, lines={header: table.lines.get(header, (header,)) for header in columns})


def split_ranges(table: SourceTable) -> SourceTable:
    """The table with a chainage such as "K2+100~K2+200" as two columns."""
    for header, column in table.columns.items():
        if meaning(header, ROLES).role != "chainage" or column.share(column.matches(_RANGE)) < 0.8:
            continue
        # The reference post 89-0.736 is one place.
        if column.matches(r"^[1-9]\d*-0\.\d+$").any():
            continue
        ends = column.texts.str.extract(_RANGE).fillna("")
        added = {f"{name} {header}": column.reworded(ends[index]) for index, name in enumerate(("From", "To"))}
        columns = {other: kept for other, kept in table.columns.items() if other != header} | added
        return replace(table, columns=columns, lines=table.lines | {name: (name,) for name in added})
    return table


def short_year(header: str, roles: Mapping[str, Role]) -> tuple[str, str] | None:
    """The rest of a header such as "PCI_19" and its year in full, if it names a reading, traffic or a date."""
    match = re.search(_SHORT_YEAR, header.replace("-", " ") if re.search(r"[A-Za-z]-\d\d$", header) else header)
    if not match or not 1970 <= (year := full_year(match["year"])) <= date.today().year:
        return None
    stem = f"{header[: match.start()].rstrip(' _-')} {header[match.end() :].lstrip(' _')}".strip()
    found = meaning(split_facet(stem)[0], roles)
    known = found.role in roles and (roles[found.role].form == "reading" or found.role in ("aadt", "date"))
    return (stem, str(year)) if (known and found.rank < MENTIONED) or has_word("rating", stem) else None


def with_full_years(table: SourceTable, roles: Mapping[str, Role]) -> SourceTable:
    """The table with "PCI_19" and "PCI_21" read as "PCI 2019" and "PCI 2021". One such number may be anything."""
    found = {header: parts for header in table.columns if (parts := short_year(header, roles))}
    years = {year for _, year in found.values()}
    if not any(len({year for other, year in found.values() if other == stem}) > 1 for stem, _ in found.values()):
        return table
    # The number after a measurement may be a base length, a sensor or a run, so a date column is believed first.
    if any(roles[role].units for stem, _ in found.values() if (role := meaning(stem, roles).role)):
        dated = any(meaning(header, roles).role in ("date", "year") for header in table.columns)
        if dated or all(year.endswith("0") for year in years):
            return table
    return replace(table, lines=table.lines | {header: (" ".join(parts),) for header, parts in found.items()})


def _roles_named(header: str) -> set[str]:
    return set(dict(known_as(key(header)))) or {each.role for each in possible_meanings(header, header, ROLES)}


def says_last(header: str) -> bool:
    """Whether it tells of the last works, and so cannot date a table of works as "Year paved" can."""
    return bool(re.search("last|latest|previous", key(header)))


def without_source_prefix(table: SourceTable) -> SourceTable:
    """The table with "TX_LENGTH" read as "LENGTH", where the columns that place its rows have that prefix too."""
    prefixes = {header: found[0] for header in table.columns if (found := re.match(_SOURCE, header))}
    for prefix, count in Counter(prefixes.values()).most_common(1):
        if count < _SHARED or names_a_role(prefix):
            break
        rests = {header: header.removeprefix(prefix) for header in prefixes if prefixes[header] == prefix}
        rests = {header: rest for header, rest in rests.items() if not _roles_named(header)}
        placed = any(_roles_named(header) & SECTION_OR_CHAINAGE for header in table.columns)
        if not placed and any(_roles_named(rest) & SECTION_OR_CHAINAGE for rest in rests.values()):
            return replace(table, lines=table.lines | {header: (rest,) for header, rest in rests.items()})
    return table


def with_postmile_prefixes(table: SourceTable) -> SourceTable:
    """The table with the letter of a postmile such as R12.3 before its number, where it has a column of its own."""
    columns = dict(table.columns)
    for header, letters in table.columns.items():
        named = re.fullmatch(r"(.*?)(?:prefix|prefi?|pfx)(.*)", key(header))
        if not named or letters.share(letters.matches("^[CDGHLMNRST]$")) < 1:
            continue
        end = "".join(named.groups())
        for other in (other for other in table.columns if key(other) in (end, f"{end}pm") and other != header):
            if meaning(other, ROLES).role in CHAINAGE:
                prefix = letters.spread(letters.texts.where(letters.has_value, ""))
                columns[other] = CellColumn.of((prefix + table.columns[other].spread()).tolist())
                columns.pop(header, None)
    return replace(table, columns=columns, lines={header: table.lines[header] for header in columns})


def with_last_works(table: SourceTable) -> SourceTable:
    """The table with a column for the works that a header such as "Year of last overlay" names."""
    named = {header: _roles_named(header) for header in table.columns}
    present = set().union(*named.values())
    dates = [header for header, roles in named.items() if "last_treatment_date" in roles]
    dates = [header for header in dates if says_last(header)] or ([] if "treatment" in present else dates)
    if len(dates) != 1 or "last_treatment" in present:
        return table
    column = table.columns[dates[0]]
    works = next((name for pattern, name in _LAST_WORKS.items() if re.search(pattern, key(dates[0]))), "")
    if not works or summary_of(column).datable < MOST:
        return table
    texts = pd.Series(np.where(column.has_value & ~column.matches("^0$"), works, ""), dtype="str")
    added = {_LAST_WORKS_HEADER: CellColumn.of(column.spread(texts).tolist())}
    return replace(table, columns=table.columns | added, lines=table.lines | {name: (name,) for name in added})

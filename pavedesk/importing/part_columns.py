"""Which of a delivery's columns name a county, a state or another part within which ids or chainage may start again."""

import re

import pandas as pd

from pavedesk.domain.schema import AnyTable
from pavedesk.importing.parsing.headers import key
from pavedesk.referencing.rows import is_text, stacked

_CODE = "(name?|code?|cd|id|no|nr|num|number|nbr|fips|abbr|desc)*"
# From the narrowest to the widest.
_LEVELS = {
    "county": f"(county|cnty|cty|parish|borough|council|localauthority|lga|(land)?kreis|fylke){_CODE}|co",
    "town": f"(city|town|township|village|municipality|muni|gemeinde|kommune?|commune){_CODE}",
    "state": f"(state|province|stateprovince|country|bundesland){_CODE}",
}
LEVELS = ("part", *_LEVELS, "district")
# A "State" may also be that of the pavement, or of a contract.
NO_PLACE = (
    r"(?i)^((very )?(good|fair|poor|bad)|excellent|satisfactory|serious|failed|new|open|closed|(in)?active|done"
    r"|completed?|planned|draft|approved|yes|no|true|false|dry|wet|(un)?paved)$"
)


def part_columns(rows: AnyTable) -> dict[str, str]:
    """By level, the column that names it. A county stands for the part where no column has that role."""
    found = {level: level for level in ("part", "district") if level in rows and is_text(rows[level])}
    for level, pattern in _LEVELS.items():
        for name in (name for name in rows if re.fullmatch(pattern, key(name))):
            if not labels(rows[name].drop_duplicates()).str.match(NO_PLACE).any():
                found.setdefault(level, name)
    if "part" not in found and "county" in found:
        found["part"] = found.pop("county")
    return found


def names_a_part(header: str) -> bool:
    return any(re.fullmatch(pattern, key(header)) for pattern in _LEVELS.values())


def labels(column: pd.Series) -> pd.Series:
    """A column of names or codes as text."""
    codes, values = pd.factorize(column, use_na_sentinel=False)
    texts = stacked([pd.DataFrame({"label": values}), pd.DataFrame({"label": [""]})])["label"].fillna("")
    return pd.Series(texts.str.replace(r"\s+", " ", regex=True).array.take(codes), index=column.index)

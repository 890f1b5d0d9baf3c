"""Tables with one reading a row, whose indicator is named in a column, as PaveDesk exports them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from pavedesk.domain.errors import Refusal
from pavedesk.domain.indicators import Indicator
from pavedesk.importing.reading.headers import key, known_as
from pavedesk.importing.reading.table import Table

_OWN_EXPORT = {"section_id", "route", "direction", "from_m", "to_m", "date", "indicator", "value"}
_MOST_INDICATORS = 60


def widen(table: Table, indicators: Mapping[str, Indicator]) -> Table:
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
            f"{_MOST_INDICATORS}. Keep the rows of those that you need."
        )
    used = [found.get(part) for part in parts]
    columns = {header: column for header, column in table.columns.items() if header not in used}
    for code, name in enumerate(headers):
        unit = indicators[name].unit if name in indicators and set(table.columns) >= _OWN_EXPORT else ""
        header = f"{name} ({unit})" if unit else name or "Unnamed"
        columns[f"{header} value" if header in columns else header] = table.columns[found["value"]].where(
            np.asarray(codes == code)
        )
    return replace(table, columns=columns, lines={header: table.lines.get(header, (header,)) for header in columns})

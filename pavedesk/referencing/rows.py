"""The source rows of several deliveries as one table."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pavedesk.domain.schema import (
    DATE,
    NUMBER,
    TEXT,
    AnyTable,
    ColumnType,
    Schema,
    conform,
)

ROADS = Schema(route=TEXT, direction=TEXT, lane=TEXT)
RANGES = Schema(**ROADS, from_m=NUMBER, to_m=NUMBER)
PLACES = Schema(section_id=TEXT, **RANGES)
PLACED = Schema(**PLACES, date=DATE)
# `source` is the position of a row's delivery among the project's, and `row` its row in that file.
SOURCE_ROWS = Schema(source=ColumnType("int32", -1), row=ColumnType("int32", -1), **PLACED)

Roads = Annotated[pd.DataFrame, ROADS]
Ranges = Annotated[pd.DataFrame, RANGES]
Places = Annotated[pd.DataFrame, PLACES]
SourceRows = Annotated[pd.DataFrame, SOURCE_ROWS]
Chainages = Annotated[pd.DataFrame, Schema(from_m=NUMBER, to_m=NUMBER)]


def is_text(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.StringDtype)


def stated(column: pd.Series) -> pd.Series:
    """Where a column holds a value."""
    return column.notna() & (column != "") if is_text(column) else column.notna()


def among(names: pd.Series, known: pd.Series | pd.Index) -> pd.Series:
    """`names.isin(known)` for text. pandas takes each known name through Python, which is a second for 100,000."""
    ours, theirs = (pa.array(each.astype("str")) for each in (names, known))
    return pd.Series(np.asarray(pc.is_in(ours, theirs)), names.index)


def text_of(rows: AnyTable, column: str) -> pd.Series:
    """A column of text that the rows may lack."""
    return rows[column].fillna("") if column in rows else pd.Series("", index=rows.index, dtype="str", name=column)


def stacked(tables: Sequence[AnyTable]) -> AnyTable:
    """One table under another. A column that is text in any of them is text in all."""
    own = [{name for name, dtype in table.dtypes.items() if isinstance(dtype, pd.StringDtype)} for table in tables]
    texts, agreed = set().union(*own), []
    for table, its_texts in zip(tables, own, strict=True):
        numbers = [name for name in texts - its_texts if name in table]
        agreed.append(table.assign(**{name: _as_text(table[name]) for name in numbers}) if numbers else table)
    return pd.concat(agreed, ignore_index=True) if agreed else pd.DataFrame()


@cache
def _no_rows() -> pd.DataFrame:
    return conform(pd.DataFrame(), SOURCE_ROWS)


def source_rows(tables: Sequence[AnyTable]) -> SourceRows:
    """The tables stacked, with every column of a place, a date and a source."""
    if not tables:
        return _no_rows().copy()
    rows = conform(stacked(tables), PLACED)
    given = {
        name: rows[name].fillna(-1).astype("int32") if name in rows else np.int32(-1) for name in ("source", "row")
    }
    # A row that gives only one end is a point.
    ends = ("from_m", "to_m"), ("to_m", "from_m")
    return rows.assign(**given, **{end: rows[end].fillna(rows[other]) for end, other in ends if rows[end].hasnans})


def _as_text(numbers: pd.Series) -> pd.Series:
    return numbers.astype("str").str.removesuffix(".0")

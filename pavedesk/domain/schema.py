"""The columns of a table, named once.

A table that passes between packages is annotated with its schema, as in `Annotated[pd.DataFrame, WORKS]`. The tests
check every such table against its schema as it passes.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Annotated, NamedTuple

import numpy as np
import pandas as pd

from pavedesk.domain import dates


class ColumnType(NamedTuple):
    dtype: str
    absent: object  # the value where a table lacks the column


TEXT = ColumnType("str", "")
CATEGORY = ColumnType("category", "")
NUMBER = ColumnType("float64", np.nan)
INTEGER = ColumnType("int32", 0)
YEAR = ColumnType("int16", 0)
BOOLEAN = ColumnType("bool", False)
DATE = ColumnType(dates.DATE, pd.NaT)


class Schema(Mapping[str, ColumnType]):
    """The columns that a table has at least."""

    def __init__(self, **columns: ColumnType) -> None:
        self._columns = columns

    def __getitem__(self, name: str) -> ColumnType:
        return self._columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __hash__(self) -> int:
        return hash(frozenset(self._columns))

    def only(self, *names: str) -> "Schema":
        return Schema(**{name: self[name] for name in names})


# Only for code that takes whatever columns it is given, such as a file writer, and for the user's own tables.
AnyTable = Annotated[pd.DataFrame, Schema()]


def table_of(columns: Mapping[str, object]) -> AnyTable:
    """Few columns are not copied. Many are, into few blocks, or pandas would warn at each one that is added."""
    return pd.DataFrame(columns, copy=len(columns) > 60)


def _conforms(table: pd.DataFrame, schema: Schema) -> bool:
    """Most tables do, and putting a wide one together again is slow."""
    if list(table.columns[: len(schema)]) != list(schema):
        return False
    columns = ((table[name], kind.dtype) for name, kind in schema.items())
    return all(values.dtype == dtype and not (dtype == "str" and values.hasnans) for values, dtype in columns)


@cache
def _no_rows(columns: tuple[tuple[str, str], ...]) -> AnyTable:
    return pd.DataFrame({name: pd.Series([""] * (dtype == "category"), dtype=dtype)[:0] for name, dtype in columns})


def conform(table: AnyTable, schema: Schema) -> AnyTable:
    """`table` with every column of `schema` first, in its dtype, on a fresh index."""
    if table.shape == (0, 0):
        return _no_rows(tuple((name, kind.dtype) for name, kind in schema.items())).copy(deep=False)
    table = table.reset_index(drop=True)
    if _conforms(table, schema):
        return table
    columns = {}
    for name, (dtype, absent) in schema.items():
        if (values := table.get(name)) is None:
            values = pd.Series([absent], dtype=dtype).array.repeat(len(table))
        elif values.dtype != dtype:
            values = values.astype(dtype)
        columns[name] = values.fillna(absent) if dtype == "str" and values.isna().any() else values
    # The other columns may be a thousand, and stay in their blocks.
    others = [name for name in table.columns.tolist() if name not in schema]
    return pd.concat([table_of(columns), table[others]], axis=1) if others else table_of(columns)

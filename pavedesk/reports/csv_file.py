"""CSV: UTF-8 with a byte-order mark, so that Excel reads it, and in stored units under the columns' own names."""

import csv
import io
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from pavedesk.domain.schema import AnyTable
from pavedesk.reports.columns import FORMULA, as_text
from pavedesk.reports.workbook import Sheet
from pavedesk.runtime.files import replacing

_DECIMALS = 6
_THREADS = 2  # formatting the numbers takes most of the time
_ROWS_AT_ONCE, _ROWS_IN_CACHE, _BATCHES_AHEAD = 32_768, 4096, 8


def write_csv(path: Path, parts: Iterable[AnyTable]) -> None:
    """Write one table, given in parts so that a large one is never whole in memory."""
    with replacing(path) as scratch, scratch.open("wb") as file, ThreadPoolExecutor(_THREADS) as workers:
        waiting: deque[Future[pa.Buffer]] = deque()
        for number, part in enumerate(parts):
            if number == 0:
                header = io.StringIO()
                csv.writer(header, lineterminator="\n").writerow(as_text(name) for name in part.columns)
                file.write(header.getvalue().encode("utf-8-sig"))
            # Each part is made while the one before is formatted.
            cells = pa.table({name: _cells(part[name], escaped=True) for name in part})
            waiting += [workers.submit(_lines, rows) for rows in cells.to_batches(_ROWS_AT_ONCE)]
            while len(waiting) > _BATCHES_AHEAD:
                file.write(waiting.popleft().result())
        file.writelines(each.result() for each in waiting)


def _lines(rows: pa.RecordBatch) -> pa.Buffer:
    lines = pa.BufferOutputStream()
    pyarrow.csv.write_csv(rows, lines, pyarrow.csv.WriteOptions(include_header=False, batch_size=_ROWS_IN_CACHE))
    return lines.getvalue()


def csv_table(sheet: Sheet) -> AnyTable:
    """The columns and values of the sheet's CSV file. Text is as it was given, with no apostrophe before a formula."""
    cells = {name: _cells(values, escaped=False) for name, values in sheet.table.items()}
    return pa.table(cells).to_pandas(date_as_object=False)


def _cells(values: pd.Series, *, escaped: bool) -> pa.Array:
    if isinstance(values.dtype, pd.CategoricalDtype):
        codes = values.cat.codes.to_numpy()
        return _cells(pd.Series(values.cat.categories), escaped=escaped).take(pa.array(codes, mask=codes < 0))
    if pd.api.types.is_datetime64_any_dtype(values):
        return pa.array(values).cast(pa.date32(), safe=False)
    if pd.api.types.is_float_dtype(values):
        return pa.array(values.astype("float64").round(_DECIMALS))
    if pd.api.types.is_numeric_dtype(values):
        return pa.array(values)
    text = pa.array(values.astype("str"))
    if escaped:
        text = pc.if_else(pc.match_substring_regex(text, FORMULA), pc.utf8_replace_slice(text, 0, 0, "'"), text)
    return pc.if_else(pc.equal(text, ""), None, text)

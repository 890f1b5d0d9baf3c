"""A sheet as text for the terminal."""

import textwrap
from collections.abc import Sequence

import pandas as pd

from pavedesk.reports.columns import Column, plain_columns
from pavedesk.reports.workbook import Sheet


def table_text(table: pd.DataFrame, columns: Sequence[Column]) -> str:
    cells = pd.concat([table[column.key].astype(object).map(column.text) for column in columns], axis=1)
    return str(cells.to_string(index=False, header=[column.heading for column in columns]))


def sheet_text(sheet: Sheet) -> str:
    table = table_text(sheet.table, sheet.columns or plain_columns(sheet.table)) if len(sheet.table) else ""
    title, *notes = (textwrap.fill(text, 100) for text in (sheet.title, *sheet.notes))
    return "\n".join(filter(None, [title, table, *notes]))

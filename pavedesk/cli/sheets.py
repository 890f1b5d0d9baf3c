"""A sheet as text for the terminal."""

import textwrap

import pandas as pd

from pavedesk.reports.columns import plain_columns
from pavedesk.reports.workbook import Sheet


def sheet_text(sheet: Sheet) -> str:
    columns = sheet.columns or plain_columns(sheet.table)
    cells = pd.DataFrame(
        {column.heading: sheet.table[column.key].astype(object).map(column.text) for column in columns}
    )
    title, *notes = (textwrap.fill(text, 100) for text in (sheet.title, *sheet.notes))
    return "\n".join(filter(None, [title, cells.to_string(index=False) if len(cells) else "", *notes]))

"""Survey readings: any table with a column for an indicator."""

import numpy as np
import pandas as pd

from pavedesk.importing.parsing.headers import meaning, split_facet
from pavedesk.importing.reading_dates import with_own_dates
from pavedesk.importing.recognition.columns import ColumnUse, roles_of
from pavedesk.importing.recognition.questions import Question
from pavedesk.importing.recognition.table import WHOLE_NETWORK, labelled
from pavedesk.importing.records.details import Values
from pavedesk.importing.records.measures import Context
from pavedesk.importing.records.no_readings import clear_heaped_zeros, drop_predictions, drop_rows_of_zeros
from pavedesk.importing.records.row_filter import RowFilter
from pavedesk.importing.records.runs import with_return_runs, with_second_carriageways
from pavedesk.importing.records.table_kind import FALLING, TableKind
from pavedesk.importing.records.timing import in_the_future
from pavedesk.importing.roles import DATES


class SurveyTable(TableKind):
    stored_as, precedence, earliest = "surveys", 10, "1950"

    def fits(self, context: Context, uses: list[ColumnUse]) -> bool:
        return any(self.is_content(context, use) for use in uses)

    def is_placed(self, context: Context, uses: list[ColumnUse]) -> bool:
        return "street" in roles_of(uses) - set(context.readings()) or bool(_section_in_titles(context))

    def check(self, context: Context, uses: list[ColumnUse]) -> None:
        present = roles_of(uses)
        if present & {"treatment", "treatment_class"}:
            note = "Its column of works is kept as an attribute. Import works from a table of their own."
            context.findings.note(note)
        if not (present & DATES and (present & {"section", "route"} or context.choices.route)):
            _check_headings(context)

    def is_content(self, context: Context, use: ColumnUse) -> bool:
        return context.roles[use.role].form == "reading"

    def constants(self, context: Context, columns: dict[str, Values]) -> dict[str, str]:
        found = {} if "from_m" in columns else {"section_id": _section_in_titles(context)}
        if context.siblings > 1:
            stem, facet = split_facet(context.table.sheet.name)
            found |= {"direction": facet.direction, "lane": facet.lane}
            # Sheets of bare chainage would otherwise land on top of one another.
            if "section_id" not in columns and (not facet.when or any(letter.isdigit() for letter in stem)):
                found["route"] = stem
        return found

    def reject_rows(self, context: Context, uses: list[ColumnUse], columns: dict[str, Values], rows: RowFilter) -> None:
        rows.drop(rows.date_role, in_the_future(context, uses, columns["date"]), "the survey date is in the future")
        if place := next((role for role in ("section", "street", "route") if role in rows.headers), ""):
            column = context.table.columns[rows.headers[place]]
            rows.drop(place, column.says(WHOLE_NETWORK)[column.codes], "a summary of the other rows")
        drop_predictions(context, uses, rows)
        drop_rows_of_zeros(context, uses, rows)
        clear_heaped_zeros(context, uses, columns)

    def finish(self, context: Context, uses: list[ColumnUse], rows: pd.DataFrame) -> pd.DataFrame:
        rows = with_second_carriageways(context, rows, uses)
        rows = with_return_runs(context, rows, rows[FALLING]) if FALLING in rows else rows
        return with_own_dates(context, uses, rows, self.earliest)


KIND = SurveyTable()


def _section_in_titles(context: Context) -> str:
    titles = reversed(labelled(context.table.titles).items())
    return next((text for label, text in titles if meaning(label, context.roles).role == "section"), "")


def _check_headings(context: Context) -> None:
    """A heading among the rows, such as "Route B2", may be all that tells one road or year from the next."""
    columns = context.table.columns.values()
    filled = np.sum([column.filled[column.codes] for column in columns], axis=0)
    heading = np.any([column.matches(r"(?i)^(route|road|highway|year)\b")[column.codes] for column in columns], axis=0)
    if len(found := np.flatnonzero(heading[:-1] & (filled[:-1] <= 2) & (filled[1:] > 2))):
        text = f"Row {context.table.rows[found[0]]} is a heading among the readings, which would mix roads or years."
        context.findings.ask(Question(f"{text} Give the route and the date a column each, or repeat the header."))

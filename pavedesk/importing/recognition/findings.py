"""The questions, notes and rejected cells that turn up while one table is read."""

import numpy as np
import pandas as pd

from pavedesk.importing.recognition.questions import Question
from pavedesk.importing.recognition.table import SourceTable


class Findings:
    def __init__(self, table: SourceTable) -> None:
        self._table = table
        self._rejections: list[pd.DataFrame] = []
        self.questions: list[Question] = []
        self.notes: list[str] = []

    def ask(self, question: Question) -> None:
        if all((type(asked), asked.subject) != (type(question), question.subject) for asked in self.questions):
            self.questions.append(question)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def reject(self, header: str, rows: np.ndarray, reason: str) -> None:
        """The cells of one column, in the rows that are marked."""
        if len(positions := np.flatnonzero(rows)):
            column = self._table.columns[header]
            texts = column.texts.array.take(column.codes[positions])
            self._rejections.append(
                pd.DataFrame({"row": self._table.rows[positions], "column": header, "text": texts, "reason": reason})
            )

    def take_rejections(self) -> list[pd.DataFrame]:
        """The cells that were rejected since it was last called: one table, or none."""
        found, self._rejections = self._rejections, []
        return [pd.concat(found, ignore_index=True).drop_duplicates(["row", "column"])] if found else []

"""The table that the boosted models read: a section's trend, and optionally all that surrounds it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pavedesk.domain.indicators import Indicator
from pavedesk.features import neighbours, trend
from pavedesk.features.history import History, taken
from pavedesk.features.inputs import Inputs
from pavedesk.features.pace import Pace
from pavedesk.features.scale import to_working, unit_size
from pavedesk.features.surveys import Surveys

_BEFORE_WORKS = {"before_works": "Reading before the last works against the last ({unit})"}
_CHANGES = trend.CHANGES | neighbours.CHANGES | _BEFORE_WORKS | {"per_year": "Wear for its age ({unit} a year)"}


@dataclass(frozen=True, eq=False)
class Evidence:
    """Tables are in stored units, for the engineer to read. `working` turns one into what trees learn best from."""

    indicator: Indicator
    given: Inputs
    pace: Pace
    surveys: Surveys
    unworn: float  # among the best readings, on the working scale
    surroundings: bool  # whether to look beyond the section's own readings and age

    @property
    def labels(self) -> dict[str, str]:
        changes = {name: label.format(unit=self.indicator.unit or "points") for name, label in _CHANGES.items()}
        others = {
            f"trend_{name}": f"Trend of {label}, a year"
            for name, label in self.given.optional.items()
            if name.startswith("last_")
        }
        return self.given.labels | changes | trend.OTHERS | others | {"season": "Time of year of the last survey"}

    def table(self, history: History, rows: np.ndarray) -> pd.DataFrame:
        z = self.surveys.levelled(history)
        columns = {"last": history.value[rows]} | trend.own_trend(history, z, rows, self.pace)
        if "age" in self.given.optional:
            columns |= {"age": history.age[rows], "per_year": (history.z[rows] - self.unworn) / (history.age[rows] + 3)}
        if self.surroundings:
            columns |= self._surroundings(history, z, rows)
        size = unit_size(self.indicator, history.z[rows], self.pace.noise)
        return pd.DataFrame({name: values * size if name in _CHANGES else values for name, values in columns.items()})

    def _surroundings(self, history: History, z: np.ndarray, rows: np.ndarray) -> dict[str, np.ndarray]:
        columns = {name: column.to_numpy() for name, column in self.given.drivers(history, rows).items()}
        before = history.cycle_start[rows] - 1
        before = np.where(history.section[before] == history.section[rows], before, -1)
        columns |= {"before_works": taken(z, before) - z[rows], "season": (history.t[rows] % 1).round(2)}
        if "neighbours" in self.given.optional:
            columns |= neighbours.neighbours_trend(history, z, rows, self.pace)
        for name in self.given.optional:
            if name.startswith("last_"):
                columns[f"trend_{name}"] = _other_trend(history, rows, name.removeprefix("last_"))
        return columns

    def working(self, table: pd.DataFrame) -> dict[str, np.ndarray]:
        columns = dict(zip(table, table.to_numpy("float64").T, strict=True))
        size = unit_size(self.indicator, to_working(self.indicator, columns["last"]), self.pace.noise)
        return {name: values / size if name in _CHANGES else values for name, values in columns.items()}


def _other_trend(history: History, rows: np.ndarray, name: str) -> np.ndarray:
    other, found = history.others[name], history.other_rows(name, rows)
    slopes = np.full(len(rows), np.nan)
    slopes[found >= 0] = trend.recent_of(other, other.value, found[found >= 0]).slope(8, Pace(0, 0, 0))
    return slopes

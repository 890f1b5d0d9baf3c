"""The table that the boosted models read: a section's trend, and all that surrounds it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from pavedesk.domain.indicators import Indicator
from pavedesk.forecasting.features import kinds, neighbours, trend
from pavedesk.forecasting.features.history import History, taken
from pavedesk.forecasting.features.inputs import Inputs
from pavedesk.forecasting.features.pace import Pace
from pavedesk.forecasting.features.scale import to_working, unit_size
from pavedesk.forecasting.features.surveys import Surveys

Columns = dict[str, np.ndarray]

_CHANGES = trend.CHANGES | neighbours.CHANGES | kinds.CHANGES
_CHANGES |= {
    "rate_before_works": "Trend before the last works ({unit} a year)",
    "per_year": "Wear for its age ({unit} a year)",
}
_OTHERS = trend.OTHERS | {
    "season": "Time of year of the last survey",
    "since_onset": "Years since wear first showed",
    "since_routine": "Years since routine upkeep",
}


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """Tables are in stored units, for the engineer to read. `working` turns one into what trees learn best from."""

    indicator: Indicator
    given: Inputs
    pace: Pace
    surveys: Surveys
    unworn: float  # among the best readings, on the working scale
    kinds: dict[str, kinds.Kinds]
    # The members of a blend ask for the same rows one after another.
    _latest: WeakKeyDictionary[History, tuple[np.ndarray, dict[str, Columns]]] = field(
        default_factory=WeakKeyDictionary
    )

    @property
    def labels(self) -> dict[str, str]:
        with_units = _CHANGES | {"before_works": "Reading before the last works ({unit})"}
        changes = {name: label.format(unit=self.indicator.unit or "points") for name, label in with_units.items()}
        others = {
            f"trend_{name}": f"Trend of {label}, a year"
            for name, label in self.given.optional.items()
            if name.startswith("last_")
        }
        return self.given.labels | changes | _OTHERS | others

    def table(self, history: History, rows: np.ndarray, *, surroundings: bool) -> pd.DataFrame:
        """Without `surroundings`, only the section's own readings and age."""
        columns = self._once(self._own, history, rows)
        around = self._once(self._surroundings, history, rows) if surroundings else {}
        return pd.DataFrame(columns | around, copy=False)

    def working(self, table: pd.DataFrame) -> Columns:
        columns = {str(name): column.to_numpy("float64") for name, column in table.items()}
        last = to_working(self.indicator, columns["last"])
        size = unit_size(self.indicator, last, self.pace.noise)
        if "before_works" in columns:
            columns["before_works"] = to_working(self.indicator, columns["before_works"]) - last
        columns["last"] = last
        return {name: values / size if name in _CHANGES else values for name, values in columns.items()}

    def _once(
        self, make: Callable[[History, np.ndarray, np.ndarray], Columns], history: History, rows: np.ndarray
    ) -> Columns:
        if history not in self._latest or not np.array_equal(self._latest[history][0], rows):
            self._latest[history] = rows, {}
        parts = self._latest[history][1]
        if make.__name__ not in parts:
            size = unit_size(self.indicator, history.z[rows], self.pace.noise)
            columns = make(history, self.surveys.levelled(history), rows)
            parts[make.__name__] = {name: each * size if name in _CHANGES else each for name, each in columns.items()}
        return parts[make.__name__]

    def _own(self, history: History, z: np.ndarray, rows: np.ndarray) -> Columns:
        columns = {"last": history.value[rows]} | trend.own_trend(history, z, rows, self.pace)
        worn = np.flatnonzero(history.z > self.unworn + self.pace.noise / 4)
        onset = np.append(worn, len(history))[np.searchsorted(worn, history.cycle_start[rows])]
        columns["since_onset"] = history.t[rows] - history.t[np.minimum(onset, rows)]
        if "age" in self.given.optional:
            columns |= {"age": history.age[rows], "per_year": (history.z[rows] - self.unworn) / (history.age[rows] + 3)}
        return columns

    def _surroundings(self, history: History, z: np.ndarray, rows: np.ndarray) -> Columns:
        optional = self.given.optional
        columns = {str(name): column.to_numpy() for name, column in self.given.drivers(history, rows).items()}
        before = history.cycle_start[rows] - 1
        before = np.where(history.section[before] == history.section[rows], before, -1)
        columns |= {
            "before_works": taken(history.value, before),
            "rate_before_works": _slopes(history, z, before, self.pace),
            "season": (history.t[rows] % 1).round(2),
        }
        if "age" in optional:
            upkeep = history.last_works(("routine",), rows)
            columns["since_routine"] = history.t[rows] - np.where(upkeep < history.restored[rows], np.nan, upkeep)
        if "neighbours" in optional:
            columns |= neighbours.neighbours_trend(history, z, rows, self.pace)
        for name, known in self.kinds.items():
            columns |= {f"{name}_{what}": each for what, each in known.of(columns[name], history.quarter[rows]).items()}
        for name in (name.removeprefix("last_") for name in optional if name.startswith("last_")):
            other = history.others[name]
            columns[f"trend_last_{name}"] = _slopes(other, other.value, history.other_rows(name, rows), Pace(0, 0, 0))
        return columns


def feature_table(history: History, given: Inputs, pace: Pace, surveys: Surveys) -> FeatureTable:
    rows = np.arange(len(history))
    codes = {name: given.column(history, rows, name) for name in kinds.LABELS if name in given.classes}
    known = kinds.kinds_of(history, surveys.levelled(history), pace, codes)
    return FeatureTable(history.indicator, given, pace, surveys, float(np.quantile(history.z, 0.05)), known)


def _slopes(history: History, values: np.ndarray, rows: np.ndarray, pace: Pace) -> np.ndarray:
    """NaN where a row is -1."""
    slopes = np.full(len(rows), np.nan)
    slopes[rows >= 0] = trend.recent_of(history, values, rows[rows >= 0]).slope(8, pace)
    return slopes

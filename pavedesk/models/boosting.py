"""Boosted trees for the change since the last reading: what the two boosted models share.

Trees correct a plain course, in units of the network's usual spread, so that one set serves every horizon.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pavedesk.domain.progress import Progress
from pavedesk.features.evidence import Evidence
from pavedesk.features.history import History
from pavedesk.features.pace import Pace
from pavedesk.features.scale import to_working, unit_size
from pavedesk.models.protocol import Past, Prediction

_MOST_PAIRS, _FEWEST_PAIRS = 20_000, 100  # backtests take half as many, which costs them under 1% in error
_FORGETTING = 0.15  # a year
_HEALING = 2.0  # half bands of survey noise
_ROTE = 0.02  # a year ahead: how much wider a band must be on new surveys than on those it was learned from
_SHARED = {"min_data_in_leaf": 40, "max_bin": 63, "force_col_wise": True, "num_threads": 1, "verbose": -1}
# Huber's loss with so small a threshold finds the median, at half the cost of the absolute loss.
_MEDIAN = {"objective": "huber", "alpha": 0.02, "learning_rate": 3.0, "num_leaves": 20, "num_iterations": 60}
_EDGE = {"objective": "quantile", "learning_rate": 0.15, "num_leaves": 8, "num_iterations": 30, "min_data_in_leaf": 100}


@dataclass(frozen=True)
class Goal:
    level: float  # the quantile. Several goals for one level are averaged
    own_trend: float  # how far the course that the trees correct follows the section's trend, not the network's
    input_share: float  # that each tree sees. Sites are few and inputs many, so a small share curbs rote learning

    def course(self, working: dict[str, np.ndarray], ahead: np.ndarray | float, pace: Pace) -> np.ndarray:
        own = working["level"] + (working["rate"] - pace.rate) / 2 * ahead
        return np.asarray(pace.rate * ahead + self.own_trend * own)


@dataclass(frozen=True, eq=False)
class Boosted:
    evidence: Evidence
    trees: dict[Goal, Any]
    horizons: tuple[float, ...]
    notes = ()

    @property
    def labels(self) -> dict[str, str]:
        return self.evidence.labels

    def inputs(self, history: History, rows: np.ndarray) -> pd.DataFrame:
        return self.evidence.table(history, rows)

    def predict(self, inputs: pd.DataFrame) -> Prediction:
        pace, working = self.evidence.pace, self.evidence.working(inputs)
        table = _matrix(working, np.zeros(len(inputs)))
        last = to_working(self.evidence.indicator, inputs["last"].to_numpy())

        def change(goal: Goal, ahead: float) -> np.ndarray:
            table[:, -1] = ahead
            correction = self.trees[goal].predict(
                table, num_threads=0
            )  # lines are independent, so threads change nothing
            return np.asarray(goal.course(working, ahead, pace) + pace.spread(ahead) * correction)

        def quantile(level: float) -> np.ndarray:
            goals = [goal for goal in self.trees if goal.level == level]
            return np.asarray(last + np.mean([[change(goal, h) for h in self.horizons] for goal in goals], axis=0))

        median = quantile(0.5)
        if all(goal.level == 0.5 for goal in self.trees):
            return Prediction(median)
        # The trees learned from levelled surveys, so the error that a whole survey shares is put back.
        shared = self.evidence.surveys.spread(np.array(self.horizons))[:, None]
        unseen = 1 + _ROTE * (1 + np.array(self.horizons))[:, None]
        sides = (median - quantile(0.1), quantile(0.9) - median)
        below, above = (np.hypot(unseen * side.clip(min=0), shared) for side in sides)
        return Prediction(median, median - below, median + above)


def _matrix(working: dict[str, np.ndarray], ahead: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(np.array([*working.values(), ahead], dtype="float32").T)


def _weights(past: Past, earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    """Errors count more where they are large in stored units and recent. A section read often counts less each time."""
    history, pace = past.history, past.pace
    ahead, section = history.t[later] - history.t[earlier], history.section[earlier]
    expected = np.minimum(history.z[earlier] + pace.noise / 2 + pace.rate * ahead, history.z.max())
    weight = np.abs(unit_size(past.indicator, expected, pace.noise)) ** 0.6 * np.sqrt(pace.spread(ahead))
    weight *= np.exp(_FORGETTING * (history.t[later] - history.t[later].max())) / np.bincount(section)[section] ** 0.7
    return np.asarray(weight / weight.mean())


def fit_boosted(past: Past, goals: tuple[Goal, ...], surroundings: bool, progress: Progress) -> Boosted:
    history, pace, z = past.history, past.pace, past.surveys.levelled(past.history)
    earlier, later = past.pairs(_MOST_PAIRS if past.cutoff is None else _MOST_PAIRS // 2, _FEWEST_PAIRS)
    # A fall far beyond noise that was not taken for works teaches nothing but that roads heal.
    falls = np.cumsum(np.diff(z, prepend=0) < -_HEALING * pace.noise)
    unbroken = falls[earlier] == falls[later]
    earlier, later = earlier[unbroken], later[unbroken]
    import lightgbm

    unworn = float(np.quantile(history.z, 0.05))
    evidence = Evidence(past.indicator, past.inputs, pace, past.surveys, unworn, surroundings)
    working, ahead = evidence.working(evidence.table(history, earlier)), history.t[later] - history.t[earlier]
    table = _matrix(working, ahead)
    shared = _SHARED | {"seed": past.seed}
    data = lightgbm.Dataset(table, weight=_weights(past, earlier, later), params=shared, free_raw_data=False)
    trees = {}
    for index, goal in enumerate(goals):
        progress.report(index / len(goals))
        data.set_label((z[later] - z[earlier] - goal.course(working, ahead, pace)) / pace.spread(ahead))
        settings = _MEDIAN if goal.level == 0.5 else _EDGE | {"alpha": goal.level}
        drawn = {"feature_fraction": goal.input_share, "feature_fraction_seed": past.seed + index}
        trees[goal] = lightgbm.train(shared | settings | drawn, data)
    horizons = tuple(sorted({float(min(ahead, max(round(pace.reach), 1))) for ahead in (1, 3, 5)}))
    return Boosted(evidence, trees, horizons)

"""Boosted trees for the change since the last reading: what the two boosted models share."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pavedesk.domain.progress import Progress
from pavedesk.features.evidence import Evidence
from pavedesk.features.history import History
from pavedesk.features.scale import to_working, unit_size
from pavedesk.models.protocol import Past, Prediction

_MOST_PAIRS, _FEWEST_PAIRS = 20_000, 100
_FORGETTING = 0.1  # a year
_SETTINGS = {
    "min_data_in_leaf": 40,
    "max_bin": 63,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
# Huber's loss with so small a threshold finds the median, at half the cost of the absolute loss.
_MEDIAN = {"objective": "huber", "alpha": 0.05, "learning_rate": 1.0, "num_leaves": 20, "num_iterations": 100}
_EDGE = {"objective": "quantile", "learning_rate": 0.15, "num_leaves": 8, "num_iterations": 30, "min_data_in_leaf": 100}


@dataclass(frozen=True)
class Design:
    surroundings: bool  # whether it reads more than the section's own readings and age
    own_trend: float  # how far the course that the trees correct follows the section's trend, not the network's
    input_share: float  # that each tree sees. Sections are few and inputs many, so a small share curbs rote learning
    band: bool  # whether it learns its own band


@dataclass(frozen=True, eq=False)
class Boosted:
    design: Design
    evidence: Evidence
    trees: tuple[Any, ...]  # for the median, then for the band's lower and upper edge
    horizons: tuple[float, ...]
    notes = ()

    @property
    def labels(self) -> dict[str, str]:
        return self.evidence.labels

    def inputs(self, history: History, rows: np.ndarray) -> pd.DataFrame:
        return self.evidence.table(history, rows)

    def predict(self, inputs: pd.DataFrame) -> Prediction:
        working = self.evidence.working(inputs)
        table = np.ascontiguousarray(working.assign(ahead=0.0), dtype="float32")
        last = to_working(self.evidence.indicator, inputs["last"].to_numpy())
        answers = np.empty((len(self.trees), len(self.horizons), len(table)))
        for index, ahead in enumerate(self.horizons):
            table[:, -1] = ahead
            course, spread = _course(self.design, self.evidence, working, ahead), self.evidence.pace.spread(ahead)
            answers[:, index] = [last + course + spread * trees.predict(table, num_threads=1) for trees in self.trees]
        return Prediction(*answers)


def _course(design: Design, evidence: Evidence, working: pd.DataFrame, ahead: np.ndarray | float) -> np.ndarray:
    """The change that the trees start from."""
    own = working["level"] + (working["rate"] - evidence.pace.rate) / 2 * ahead
    return np.asarray(evidence.pace.rate * ahead + design.own_trend * own)


def fit_boosted(past: Past, design: Design, progress: Progress) -> Boosted:
    history, pace = past.history, past.pace
    earlier, later = past.pairs(_MOST_PAIRS, _FEWEST_PAIRS)
    import lightgbm

    unworn = float(np.quantile(history.z, 0.05))
    evidence = Evidence(past.indicator, past.inputs, pace, past.surveys, unworn, design.surroundings)
    working = evidence.working(evidence.table(history, earlier))
    ahead, z = history.t[later] - history.t[earlier], past.surveys.levelled(history)
    target = (z[later] - z[earlier] - _course(design, evidence, working, ahead)) / pace.spread(ahead)

    # Errors count in stored units, recent years count more, and a section read very often does not crowd out the rest.
    expected = np.minimum(history.z[earlier] + pace.noise / 2 + pace.rate * ahead, history.z.max())
    weight = np.abs(unit_size(past.indicator, expected, pace.noise)) * np.sqrt(pace.spread(ahead))
    weight *= np.exp(_FORGETTING * (history.t[later] - history.t.max()))
    weight /= np.bincount(history.section[earlier])[history.section[earlier]] ** 0.4
    table = np.ascontiguousarray(working.assign(ahead=ahead), dtype="float32")
    shared = _SETTINGS | {"feature_fraction": design.input_share, "seed": past.seed}
    data = lightgbm.Dataset(table, target, weight=weight / weight.mean(), params=shared, free_raw_data=False)

    goals = [_MEDIAN, *(_EDGE | {"alpha": level, "feature_fraction": 0.5} for level in (0.1, 0.9) if design.band)]
    trees = []
    for index, goal in enumerate(goals):
        progress.report(index / len(goals))
        trees.append(lightgbm.train(shared | goal, data))
    horizons = tuple(sorted({min(ahead, max(round(pace.reach), 1.0)) for ahead in (1.0, 3.0, 7.0)}))
    return Boosted(design, evidence, tuple(trees), horizons)

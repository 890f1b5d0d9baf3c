"""Boosted trees for the change since the last reading: what the boosted models share.

Trees correct a plain course, in units of the network's usual spread, so that one set serves every horizon.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd

from pavedesk.forecasting.features.feature_table import Columns, FeatureTable
from pavedesk.forecasting.features.history import History
from pavedesk.forecasting.features.pace import combined
from pavedesk.forecasting.features.scale import unit_size
from pavedesk.forecasting.protocol import Past, Prediction
from pavedesk.forecasting.trees import Trees, trees_of
from pavedesk.runtime.progress import Progress

FEWEST_PAIRS = 100
_ROTE = 0.02  # a year ahead: how much wider a band must be on new surveys than on those it was learned from
# LightGBM has one count of threads for the whole process, and sizes its buffers by it. Two calls at once that name
# different counts write past those buffers, so every call names this one.
_THREADS = 1
_SHARED = {"min_data_in_leaf": 40, "max_bin": 63, "force_col_wise": True, "num_threads": _THREADS, "verbose": -1}
# Huber's loss with so small a threshold finds the median, at half the cost of the absolute loss.
_MEDIAN = {"objective": "huber", "alpha": 0.02, "learning_rate": 3.0, "num_leaves": 20, "num_iterations": 60}
_EDGE = {"objective": "quantile", "learning_rate": 0.22, "num_leaves": 8, "num_iterations": 30, "min_data_in_leaf": 100}


class Objective(Protocol):
    """What one set of trees learns. Sites are few and inputs many, so each tree sees only a share of the inputs."""

    @property
    def level(self) -> float:
        """0.5 for the middle forecast, or an edge of the band. Several objectives for one level are averaged."""

    @property
    def settings(self) -> dict[str, object]: ...

    def label(self, features: FeatureTable, working: Columns, ahead: np.ndarray, change: np.ndarray) -> np.ndarray:
        """What the trees should give for a change on the working scale."""

    def change(self, features: FeatureTable, working: Columns, ahead: np.ndarray, label: np.ndarray) -> np.ndarray:
        """The reverse of `label`."""


@dataclass(frozen=True)
class Quantile:
    level: float
    own_trend: float  # how far the course that the trees correct follows the section's trend, not the network's
    input_share: float

    @property
    def settings(self) -> dict[str, object]:
        kind = _MEDIAN if self.level == 0.5 else _EDGE | {"alpha": self.level}
        return kind | {"feature_fraction": self.input_share}

    def label(self, features: FeatureTable, working: Columns, ahead: np.ndarray, change: np.ndarray) -> np.ndarray:
        return np.asarray((change - self._course(features, working, ahead)) / features.pace.spread(ahead))

    def change(self, features: FeatureTable, working: Columns, ahead: np.ndarray, label: np.ndarray) -> np.ndarray:
        return np.asarray(self._course(features, working, ahead) + features.pace.spread(ahead) * label)

    def _course(self, features: FeatureTable, working: Columns, ahead: np.ndarray) -> np.ndarray:
        usual = features.pace.rate
        rate = (working["rate"] + working.get("alike_rate", working["rate"])) / 2
        return np.asarray(usual * ahead + self.own_trend * (working["level"] + 0.6 * (rate - usual) * ahead))


@dataclass(frozen=True, eq=False)
class Boosted:
    features: FeatureTable
    surroundings: bool
    objectives: tuple[Objective, ...]
    trees: Trees  # a set for each objective
    horizons: tuple[float, ...]
    notes = ()

    @property
    def labels(self) -> dict[str, str]:
        return self.features.labels

    def inputs(self, history: History, rows: np.ndarray) -> pd.DataFrame:
        return self.features.table(history, rows, surroundings=self.surroundings)

    def predict(self, inputs: pd.DataFrame) -> Prediction:
        working, ahead = self.features.working(inputs), np.array(self.horizons)[:, None]
        changes: dict[float, list[np.ndarray]] = {objective.level: [] for objective in self.objectives}
        for objective, label in zip(self.objectives, self.trees.predict(_tree_inputs(working, ahead)), strict=True):
            changes[objective.level].append(objective.change(self.features, working, ahead, label))
        found = {level: working["last"] + np.mean(each, axis=0) for level, each in changes.items()}
        median = found[0.5]
        if len(found) == 1:
            return Prediction(median)
        # The trees learned from levelled surveys, so the error that a whole survey shares is put back.
        shared = self.features.surveys.spread(ahead)
        unseen = 1 + _ROTE * (1 + ahead)
        below, above = (
            combined(unseen * side.clip(min=0), shared) for side in (median - found[0.1], found[0.9] - median)
        )
        return Prediction(median, median - below, median + above)


def _tree_inputs(working: Columns, ahead: np.ndarray) -> list[np.ndarray]:
    """With the sums and products that trees could only approach in many steps. `ahead` broadcasts with the lines."""
    last = working["last"]
    ahead = ahead + np.zeros_like(last)
    columns = [*working.values(), last + working["slow_level"], last - working["since_first"], ahead]
    columns += [
        working[f"{of}level"] + working[f"{of}rate"] * ahead
        for of in ("", "slow_", "beside_")
        if f"{of}rate" in working
    ]
    columns += [working[name] + ahead for name in ("age", "since_works") if name in working]
    if "age" in working:
        columns.append(ahead / (working["age"] + 2))
    return [column.astype("float32") for column in columns]


def _weights(past: Past) -> np.ndarray:
    """Errors count more where they are large in stored units."""
    history, pace, pairs = past.history, past.pace, past.training_pairs
    earlier, ahead = pairs.earlier, pairs.ahead
    expected = np.minimum(history.z[earlier] + pace.noise / 2 + pace.rate * ahead, history.z.max())
    weight = np.abs(unit_size(past.indicator, expected, pace.noise)) ** 0.4 * np.sqrt(pace.spread(ahead))
    weight *= pairs.weights(history)
    return np.asarray(weight / weight.mean())


def fit_boosted(past: Past, objectives: tuple[Objective, ...], surroundings: bool, progress: Progress) -> Boosted:
    history, z = past.history, past.surveys.levelled(past.history)
    past.pairs(FEWEST_PAIRS, FEWEST_PAIRS)
    pairs = past.training_pairs
    earlier, later = pairs.earlier, pairs.later
    features, ahead = past.features, pairs.ahead
    names = pairs.working if surroundings else features.table(history, earlier[:1], surroundings=False)
    working = {name: pairs.working[name] for name in names}
    shared = _SHARED | {"seed": past.seed}
    inputs, weights = _tree_inputs(working, ahead), _weights(past)
    labels = [objective.label(features, working, ahead, z[later] - z[earlier]) for objective in objectives]
    settings = [shared | each.settings | {"feature_fraction_seed": past.seed + n} for n, each in enumerate(objectives)]

    def fit() -> Trees:
        import lightgbm

        data = lightgbm.Dataset(np.stack(inputs, axis=1), weight=weights, params=shared, free_raw_data=False)
        boosters: list[lightgbm.Booster] = []
        for label, own in zip(labels, settings, strict=True):
            progress.report(len(boosters) / len(labels))
            boosters.append(lightgbm.train(own, data.set_label(label), keep_training_booster=True))
        return trees_of(boosters)

    trees = past.trees.fitted(settings, [*inputs, weights, *labels], fit)
    horizons = tuple(sorted({float(min(ahead, max(round(past.pace.reach), 1))) for ahead in (1, 3, 5)}))
    return Boosted(features, surroundings, objectives, trees, horizons)

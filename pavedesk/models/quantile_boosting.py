"""Boosted trees for the median change since the last reading."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pavedesk.domain.indicators import Indicator
from pavedesk.domain.progress import Progress
from pavedesk.features.history import History
from pavedesk.features.inputs import Inputs
from pavedesk.features.scale import to_working
from pavedesk.models.protocol import Option, Past, Prediction

OPTIONS: tuple[Option, ...] = ()


@dataclass(frozen=True, eq=False)
class Boosted:
    indicator: Indicator
    given: Inputs
    trees: Any
    horizons: tuple[float, ...]
    notes = ()

    @property
    def labels(self) -> dict[str, str]:
        return self.given.labels

    def inputs(self, history: History, rows: np.ndarray) -> pd.DataFrame:
        return self.given.table(history, rows)

    def predict(self, inputs: pd.DataFrame) -> Prediction:
        changes = [self.trees.predict(inputs.assign(ahead=h).to_numpy(), num_threads=1) for h in self.horizons]
        return Prediction(to_working(self.indicator, inputs["last"].to_numpy()) + np.stack(changes))


def fit(past: Past, progress: Progress) -> Boosted:
    history = past.history
    earlier, later = past.pairs(20_000, fewest=100)
    import lightgbm

    table = past.inputs.table(history, earlier).assign(ahead=history.t[later] - history.t[earlier])
    settings = {"objective": "l1", "num_leaves": 15, "num_threads": 1, "verbose": -1, "seed": past.seed}
    data = lightgbm.Dataset(table.to_numpy(), history.z[later] - history.z[earlier])
    trees = lightgbm.train(settings, data, 60, callbacks=[lambda state: progress.report(state.iteration / 60)])
    return Boosted(past.indicator, past.inputs, trees, past.horizons)

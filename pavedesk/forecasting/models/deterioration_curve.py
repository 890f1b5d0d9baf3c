"""Each section follows its family's deterioration curve, adjusted for its own trend and its neighbours'."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pavedesk.forecasting.features.deterioration import TERMS
from pavedesk.forecasting.features.families import FAMILY_COLUMNS
from pavedesk.forecasting.features.feature_table import Columns
from pavedesk.forecasting.features.history import History
from pavedesk.forecasting.features.pace import combined
from pavedesk.forecasting.features.scale import to_working
from pavedesk.forecasting.protocol import CURVE, Model, Past, Prediction
from pavedesk.runtime.progress import Progress


@dataclass(frozen=True, eq=False)
class DeteriorationModel:
    past: Past
    stretch: tuple[float, float] = (1.0, 1.0)  # of the default band, below and above
    horizons = (1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0, 15.0, 20.0, 30.0, 60.0, 100.0)
    notes = ()

    @property
    def labels(self) -> dict[str, str]:
        return self.past.features.labels if self.past.deterioration.shares else self.past.inputs.labels

    def inputs(self, history: History, rows: np.ndarray) -> pd.DataFrame:
        found = self.past.deterioration
        if not found.shares:
            return pd.DataFrame(found.families.columns(history, rows))
        return self.past.features.table(history, rows, surroundings=True).filter(["last", *FAMILY_COLUMNS, *TERMS])

    def predict(self, inputs: pd.DataFrame) -> Prediction:
        past, ahead = self.past, np.array(self.horizons)[:, None]
        if past.deterioration.shares:
            working = past.features.working(inputs)
        else:
            working = {str(name): column.to_numpy() for name, column in inputs.items()}
            working["last"] = to_working(past.indicator, working["last"])
        median, shared = past.deterioration.median(working, ahead), past.surveys.spread(ahead.clip(max=10))
        below, above = (combined(side, past.road_weight * shared) for side in self.half_bands(working, ahead))
        return Prediction(median, median - below, median + above)

    def half_bands(self, working: Columns, ahead: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Below and above: survey noise and chance events, and a road that wears slower or faster than most."""
        found = self.past.deterioration
        default, family = found.families.default, found.families.number(working)
        speeds = (default.slower, 1, default.faster)
        slow, usual, fast = (found.curves.after(working["last"], speed * ahead, family) for speed in speeds)
        noise = default.noise * np.sqrt(0.7 + 0.3 * np.minimum(ahead, 10))
        return self.stretch[0] * combined(noise, usual - slow), self.stretch[1] * combined(noise, fast - usual)


def fit(past: Past, progress: Progress) -> DeteriorationModel:
    """The default band is stretched towards the scatter of the project's own pairs, by the weight of their roads."""
    model, pairs = DeteriorationModel(past), past.training_pairs
    if not len(pairs.ahead):
        return model
    z, expected = past.surveys.levelled(past.history), past.deterioration.median(pairs.working, pairs.ahead)
    miss = z[pairs.later] - z[pairs.earlier] - (expected - pairs.working["last"])
    miss -= np.median(miss)
    below, above = model.half_bands(pairs.working, pairs.ahead)
    seen = np.quantile([-miss / below, miss / above], 0.9, axis=1).clip(0.1, 4)
    return replace(model, stretch=tuple(1 + past.road_weight * (seen - 1)))


MODEL = Model(
    CURVE,
    "Deterioration curve",
    "Each section follows the default curve for its surface and class, adjusted as far as your surveys warrant.",
    fit,
    order=45,
)

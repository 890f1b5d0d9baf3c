"""What every model is given, and what it gives back.

A model is one file in models/, which declares `MODEL = Model(...)`. Every such file is read at the start, so it imports
heavy libraries inside its functions. Its `fit` raises Refusal where it does not apply. Splits, works after the last
survey, the years beyond its horizons, the rule that roads do not heal, and the width of the bands are the
business of `forecasting`, and the same for every model.
"""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Protocol

import numpy as np
import pandas as pd

from pavedesk.domain.indicators import Indicator
from pavedesk.domain.network import Network
from pavedesk.domain.own_curves import OwnCurve
from pavedesk.domain.settings import SettingField, settings_of
from pavedesk.forecasting.features.defaults import default_curve
from pavedesk.forecasting.features.deterioration import Deterioration, TrainingPairs, deterioration_of
from pavedesk.forecasting.features.families import families_of
from pavedesk.forecasting.features.feature_table import FeatureTable, feature_table
from pavedesk.forecasting.features.history import History
from pavedesk.forecasting.features.inputs import Inputs, inputs_for
from pavedesk.forecasting.features.pace import Pace, pace_of
from pavedesk.forecasting.features.surveys import Surveys, surveys_of
from pavedesk.forecasting.features.weights import weight_of_roads
from pavedesk.forecasting.trees import TreeCache
from pavedesk.runtime.caching import cached_property
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import Progress

CURVE = "deterioration-curve"  # the model that applies to any history
OWN = "your-curves"  # the model that every scorecard shows once the engineer has curves
_HEALING = 2.0  # half bands of survey noise
_MOST_PAIRS = 20_000  # backtests take half as many, which costs them under 1% in error


@dataclass(frozen=True, eq=False)
class Past:
    """All that a model may learn from. Of a large network it is a sample, in stretches of neighbouring sections."""

    history: History
    left_out: tuple[str, ...] = ()
    settings: Any = None  # an instance of the model's own `settings`
    seed: int = 0
    cutoff: int | None = None  # in a backtest, the year at whose end this past stops
    prior: bool = False  # whether default curves that were fitted to other networks may be used
    own_curves: tuple[OwnCurve, ...] = ()
    trees: TreeCache = field(default_factory=TreeCache)

    @property
    def network(self) -> Network:
        return self.history.network

    @property
    def indicator(self) -> Indicator:
        return self.history.indicator

    @cached_property
    def inputs(self) -> Inputs:
        return inputs_for(self.network, self.indicator.name, self.left_out)

    @cached_property
    def _raw_pace(self) -> Pace:
        return pace_of(self.history)

    @cached_property
    def pace(self) -> Pace:
        """Its rate is that of levelled surveys, so that a change of vehicle is not taken for wear."""
        return replace(self._raw_pace, rate=pace_of(self.history, self.surveys.levelled(self.history)).rate)

    @cached_property
    def surveys(self) -> Surveys:
        return surveys_of(self.history, self._raw_pace)

    @cached_property
    def features(self) -> FeatureTable:
        return feature_table(self.history, self.inputs, self.pace, self.surveys)

    @cached_property
    def road_weight(self) -> float:
        return weight_of_roads(self.history)

    @cached_property
    def training_pairs(self) -> TrainingPairs:
        history = self.history
        earlier, later = history.pairs(_MOST_PAIRS if self.cutoff is None else _MOST_PAIRS // 2, self.seed)
        # A fall far beyond noise that was not taken for works teaches nothing but that roads heal.
        falls = np.cumsum(np.diff(self.surveys.levelled(history), prepend=0) < -_HEALING * self.pace.noise)
        unbroken = falls[earlier] == falls[later]
        earlier, later = earlier[unbroken], later[unbroken]
        rows, line = np.unique(earlier, return_inverse=True)
        known = self.features.working(self.features.table(history, rows, surroundings=True)) if len(rows) else {}
        return TrainingPairs(earlier, later, history.t[later] - history.t[earlier], {n: known[n][line] for n in known})

    @cached_property
    def deterioration(self) -> Deterioration:
        default = default_curve(self.indicator, prior=self.prior)
        families = families_of(self.history, self.inputs, default, self.own_curves)
        return deterioration_of(self.history, families, self.pace, self.surveys, self.training_pairs)

    @property
    def horizons(self) -> tuple[float, ...]:
        """The years ahead that this history can teach."""
        return tuple(ahead for ahead in (1.0, 2.0, 3.0, 5.0, 8.0) if ahead <= max(self.pace.reach + 0.5, 1))

    def pairs(self, most: int, fewest: int = 1) -> tuple[np.ndarray, np.ndarray]:
        """Rows of an earlier and a later reading with no works between them. Refuses with under `fewest`."""
        earlier, later = self.history.pairs(most, self.seed)
        if len(earlier) < fewest:
            raise Refusal(
                f"This method learns from sections that were surveyed twice with no works in between. It needs "
                f"{fewest} such pair{'s' * (fewest > 1)} of {self.indicator.label} readings, and has {len(earlier)}.",
                "Import more surveys, or choose the automatic method.",
            )
        return earlier, later


@dataclass(frozen=True, eq=False)
class Prediction:
    """Arrays [horizon, row] on the working scale (features.scale), where higher is worse."""

    median: np.ndarray
    low: np.ndarray | None = None  # the 10% and 90% quantiles, if the model has them; backtests recalibrate them
    high: np.ndarray | None = None


class Fitted(Protocol):
    @property
    def horizons(self) -> tuple[float, ...]:
        """The years after a reading that `predict` answers for, rising."""

    @property
    def labels(self) -> Mapping[str, str]:
        """The engineer's name, with its unit, for each column of `inputs`."""

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences for the scorecard."""

    def inputs(self, history: History, rows: np.ndarray) -> pd.DataFrame:
        """One line of floats for each row that a forecast starts from, from that row and earlier ones.

        `history` need not be the one that was fitted: it may hold other sections, and assumed readings.
        """

    def predict(self, inputs: pd.DataFrame) -> Prediction:
        """Each line's future if no work is done, from that line alone. Explanations pass mixtures of real lines."""


@dataclass(frozen=True)
class NoSettings:
    pass


@dataclass(frozen=True)
class Model:
    name: str  # on the command line, and in the project file
    label: str
    summary: str
    fit: Callable[[Past, Progress], Fitted] | None = None
    _: KW_ONLY
    order: int = 1000  # in lists of models
    simple: bool = False  # an engineer could do it in a spreadsheet, so every scorecard shows it beside the model
    settings: type = NoSettings  # a dataclass whose fields are declared with `Setting`
    # A blend has this in place of `fit`: the models in it, with their shares until backtests say otherwise.
    members: Callable[[Past], Mapping[str, float]] | None = None

    def setting(self, name: str) -> SettingField:
        if name not in (known := settings_of(self.settings)):
            raise Refusal(f"The model '{self.name}' has no setting '{name}'.", f"It has: {', '.join(known) or 'none'}.")
        return known[name]

    def settings_from(self, options: Mapping[str, bool | float | str]) -> Any:
        """A recipe's options, checked, with the defaults for the rest. A project stores whole numbers as floats."""
        for name, value in options.items():
            declared = self.setting(name)
            declared.setting.check(value)
            if isinstance(value, str) != (declared.type is str) or declared.type(value) != value:
                cause = f"{value!r} will not do for '{declared.setting.label}'."
                raise Refusal(cause, f"Give a value like {declared.default!r}.")
        return self.settings(**{name: self.setting(name).type(value) for name, value in options.items()})

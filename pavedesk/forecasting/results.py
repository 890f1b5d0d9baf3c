"""What training is asked for, and what it gives back."""

from dataclasses import dataclass, field

import pandas as pd

from pavedesk.domain.forecast import Forecast


@dataclass(frozen=True)
class Recipe:
    """With the same network, a recipe always gives the same result."""

    model: str = "auto"
    left_out: tuple[str, ...] = ()  # inputs that the engineer switched off
    prior: bool = True  # whether to use what PaveDesk learned from other networks
    options: dict[str, bool | float | str] = field(default_factory=dict)  # the model's own
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Scorecard:
    """How the model did on the project's own past, in stored units. Untested, it has a verdict and empty tables."""

    verdict: str  # in plain words, with no figure that has a unit
    cutoffs: tuple[int, ...] = ()  # the years from whose end it forecast
    # method, horizon, n, mae, rmse: the model and the simple methods by years ahead; horizon 0 is all together
    errors: pd.DataFrame = field(default_factory=pd.DataFrame)
    # by ("all", "horizon" or "condition"), group, n, held: the share of surveys that fell within the 80% band
    bands: pd.DataFrame = field(default_factory=pd.DataFrame)
    # stated, observed, n: the chances given of passing a limit, against how often it was passed
    reliability: pd.DataFrame = field(default_factory=pd.DataFrame)
    weights: dict[str, float] = field(default_factory=dict)  # of a blend: each method's share
    notes: tuple[str, ...] = ()

    @property
    def tested(self) -> bool:
        return bool(self.cutoffs)


@dataclass(frozen=True, eq=False)
class Trained:
    recipe: Recipe
    scorecard: Scorecard
    forecast: Forecast

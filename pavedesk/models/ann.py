"""A neural network of three hidden layers, trained by L-BFGS."""

from functools import partial
from typing import Any

from pavedesk.models.change_regression import REGRESSION_OPTIONS, fit_change
from pavedesk.models.regression import Regressor


def _build(rows: int, seed: int) -> Any:
    from sklearn.neural_network import MLPRegressor

    return MLPRegressor(
        hidden_layer_sizes=(50, 50, 100), activation="relu", solver="lbfgs", max_iter=400, random_state=seed
    )


# A change between two surveys is mostly noise, which a longer training would learn by heart.
REGRESSOR = Regressor(
    _build,
    {"hidden_layer_sizes": ((50,), (50, 50, 100)), "alpha": (0.0001, 0.1, 3)},
    most_rows=5000,
    most_pairs=10_000,
    for_forecasts={"max_iter": 50},
)
OPTIONS = REGRESSION_OPTIONS
fit = partial(fit_change, REGRESSOR)

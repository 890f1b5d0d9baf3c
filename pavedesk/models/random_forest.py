"""A random forest of 300 full-grown trees."""

from functools import partial
from typing import Any

from pavedesk.models.change_regression import REGRESSION_OPTIONS, fit_change
from pavedesk.models.regression import Regressor

_ROWS_PER_TREE = 2500


def _build(rows: int, seed: int) -> Any:
    from sklearn.ensemble import RandomForestRegressor

    return RandomForestRegressor(
        300, max_samples=_ROWS_PER_TREE if rows > 2 * _ROWS_PER_TREE else None, random_state=seed
    )


REGRESSOR = Regressor(
    _build, {"max_features": (0.33, 1.0), "min_samples_leaf": (1, 3, 10)}, most_rows=20_000, most_pairs=20_000
)
OPTIONS = REGRESSION_OPTIONS
fit = partial(fit_change, REGRESSOR)

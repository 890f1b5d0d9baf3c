"""Calibration: stretching a model's bands until they hold as often as they say, by horizon and by condition."""

from dataclasses import dataclass, field

import numpy as np

from pavedesk.domain.forecast import LEVELS, P10, P50, P90
from pavedesk.forecasting.curves import KNOTS, Curves, never_better

# How far each level lies from the median, against the 80% band's edge. Survey errors have long tails.
_USUAL_SHAPE = (2.8, 1.45, 1.0, 0.45, 0.0, 0.45, 1.0, 1.45, 2.8)
_HORIZONS = np.array((1.0, 2.5, 5.0))
_UNSTRETCHED_WORTH = 40  # cases
_SHAPE_WORTH = 300


@dataclass(frozen=True, eq=False)
class Side:
    """The stretch of a band's lower or upper half: a factor by horizon times one by the last reading."""

    by_horizon: np.ndarray = field(default_factory=lambda: np.ones(len(_HORIZONS)))
    conditions: np.ndarray = field(default_factory=lambda: np.zeros(1))
    by_condition: np.ndarray = field(default_factory=lambda: np.ones(1))

    def stretch(self, ahead: np.ndarray, last: np.ndarray) -> np.ndarray:
        factor = np.interp(ahead, _HORIZONS, self.by_horizon) * np.interp(last, self.conditions, self.by_condition)
        return np.asarray(factor, dtype="float32")


@dataclass(frozen=True, eq=False)
class Bands:
    lower: Side = field(default_factory=Side)
    upper: Side = field(default_factory=Side)
    shape: tuple[float, ...] = _USUAL_SHAPE

    def stretched(self, curves: Curves, last: np.ndarray) -> Curves:
        below, above = (side.stretch(KNOTS[:, None], last) for side in (self.lower, self.upper))
        return Curves(curves.median, curves.below * below, curves.above * above)

    def quantiles(self, curves: Curves) -> np.ndarray:
        """[knot, level, row]. Roads do not heal, so after the first year no quantile improves either."""
        shape = np.array(self.shape, dtype="float32")[:, None]
        offsets = (-shape[:P50] * curves.below[:, None], shape[P50:] * curves.above[:, None])
        grid = curves.median[:, None] + np.concatenate(offsets, axis=1)
        np.minimum(grid[0], grid[1], out=grid[0])
        return never_better(grid)


def _factor(scores: np.ndarray, weights: np.ndarray) -> float:
    """What makes one score in ten exceed 1, drawn towards no change where the cases are few."""
    if not weights.sum():
        return 1.0
    needed = np.quantile(scores, LEVELS[P90], weights=weights, method="inverted_cdf")
    return float(np.clip(needed, 0.2, 5) ** (weights.sum() / (weights.sum() + _UNSTRETCHED_WORTH)))


def _side(scores: np.ndarray, ahead: np.ndarray, last: np.ndarray) -> Side:
    def factors(scores: np.ndarray, values: np.ndarray, centres: np.ndarray) -> np.ndarray:
        return np.array([_factor(scores, np.interp(values, centres, unit)) for unit in np.eye(len(centres))])

    overall = _factor(scores, np.ones(len(scores)))
    by_horizon = overall * factors(scores / overall, ahead, _HORIZONS)
    conditions = np.unique(np.quantile(last, (0.1, 0.4, 0.7, 0.95)))
    return Side(by_horizon, conditions, factors(scores / np.interp(ahead, _HORIZONS, by_horizon), last, conditions))


def calibrated(error: np.ndarray, below: np.ndarray, above: np.ndarray, ahead: np.ndarray, last: np.ndarray) -> Bands:
    """From backtest cases: measured minus median, and the half bands that the model gave, on the working scale."""
    if not len(error):
        return Bands()
    lower, upper = _side(-error / below, ahead, last), _side(error / above, ahead, last)
    scores = error / np.where(error < 0, below * lower.stretch(ahead, last), above * upper.stretch(ahead, last))
    usual = np.array(_USUAL_SHAPE)
    seen = np.quantile(scores, LEVELS) * np.sign(np.subtract(LEVELS, 0.5))
    own = len(error) / (len(error) + _SHAPE_WORTH)
    # These bounds keep the levels in order.
    shape = own * seen.clip(usual * 0.75, usual * 1.4) + (1 - own) * usual
    shape[[P10, P90]] = 1
    return Bands(lower, upper, tuple(shape.tolist()))

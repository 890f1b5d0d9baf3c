"""A model's answer as a curve over all the years after a reading, on which no road heals."""

from dataclasses import dataclass

import numpy as np

from pavedesk.domain.indicators import Indicator
from pavedesk.forecasting.features.families import FamilyCurves
from pavedesk.forecasting.features.pace import Pace, widening
from pavedesk.forecasting.features.scale import working_range
from pavedesk.forecasting.protocol import Prediction

# Years after a reading. Curves are straight between them, on the working scale.
KNOTS = np.array((0, 1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 60, 100), dtype="float32")
# No model is surer than this share of the network's usual spread, least of all far beyond what it has seen.
_NARROWEST = np.interp(KNOTS, (5, 15), (0.1, 0.6))[:, None]
_FASTEST = 3.0  # times the network's speed, that a section is taken to keep up
_HELD = 0.4  # the least that is left of a band's upper half


@dataclass(frozen=True, eq=False)
class Curves:
    """float32 [knot, row] on the working scale. The 80% band runs from `below` under the median to `above` over it."""

    median: np.ndarray
    below: np.ndarray
    above: np.ndarray
    own_band: bool = False  # the model's, and not the network's usual spread


def at(curves: np.ndarray, ahead: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
    """curves[knot, ..., row] at `ahead` years for each of `rows`, as [..., row]."""
    place = np.interp(ahead, KNOTS, np.arange(len(KNOTS)))
    before = np.minimum(place.astype(int), len(KNOTS) - 2)
    knots = np.flatnonzero(np.bincount(before, minlength=1)).tolist() or [0]
    spans = (curves[knot : knot + 2] if rows is None else curves[knot : knot + 2].take(rows, axis=-1) for knot in knots)
    ends = next(spans)
    for knot, span in zip(knots[1:], spans, strict=True):
        ends = np.where(before == knot, span, ends)
    return np.asarray(ends[0] + (ends[1] - ends[0]) * (place - before))


def _on_knots(horizons: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Level beyond the ends."""
    weights = np.stack([np.interp(KNOTS, horizons, unit) for unit in np.eye(len(horizons))], axis=1)
    # Summed in a fixed order, since a matrix product's rounding depends on the number of threads.
    return np.stack([sum(w * line for w, line in zip(row, values, strict=True) if w) for row in weights])


def never_better(values: np.ndarray) -> np.ndarray:
    """values[knot, ...] as running maxima, changed in place."""
    for knot in range(1, len(values)):
        np.maximum(values[knot], values[knot - 1], out=values[knot])
    return values


def curves_of(
    prediction: Prediction,
    horizons: tuple[float, ...],
    last: np.ndarray,
    indicator: Indicator,
    pace: Pace,
    usual_curve: FamilyCurves,
) -> Curves:
    """The median is never better than the `last` reading, nor than itself a year before."""
    given = np.array(horizons, dtype=float)
    points = never_better(np.clip(prediction.median, last, working_range(indicator)[1]).astype("float32"))
    if given[0] > 0:
        points = np.concatenate([last[None].astype("float32"), points])
    median = _carried_on(np.union1d(0, given), points, usual_curve)

    usual = pace.spread(KNOTS).astype("float32")[:, None]
    if prediction.low is None or prediction.high is None:
        spread = np.broadcast_to(usual, median.shape)
        return Curves(median, spread, spread)
    # Beyond its horizons a model's band widens as the network's does.
    wider = (widening(KNOTS) / widening(KNOTS.clip(given[0], given[-1])))[:, None]
    # A median that was held up at the last reading does not take the band with it.
    held = np.maximum(prediction.median, last)
    sides = held - prediction.low, np.maximum(prediction.high - held, _HELD * (prediction.high - prediction.median))
    below, above = (np.maximum(_on_knots(given, side) * wider, _NARROWEST * usual).astype("float32") for side in sides)
    return Curves(median, below, above, own_band=True)


def _carried_on(horizons: np.ndarray, points: np.ndarray, usual: FamilyCurves) -> np.ndarray:
    """Past its last horizon a curve follows the network's, at a speed halfway between its own and the usual."""
    curve, far = _on_knots(horizons, points).astype("float32"), horizons[-1] < KNOTS
    if not far.any():
        return curve
    # The first year's change is no rate: it includes the return from a reading that was off.
    start = min(1, len(horizons) - 1)
    span = horizons[-1] - horizons[start]
    expected = np.maximum(usual.after(points[start], span) - points[start], 1e-6)
    own = ((points[-1] - points[start]) / expected).clip(max=_FASTEST) if span else 1
    curve[far] = usual.after(points[-1], (KNOTS[far, None] - horizons[-1]) * (own + 1) / 2)
    return never_better(curve)

"""A last reading far worse than the section's history and its neighbours allow. No later survey can contradict it."""

import numpy as np
import pandas as pd

from pavedesk.forecasting.features.defaults import default_curve
from pavedesk.forecasting.features.families import FamilyCurves
from pavedesk.forecasting.features.history import History
from pavedesk.forecasting.features.pace import Pace, widening
from pavedesk.forecasting.features.scale import from_working

_BESIDE = (-2, -1, 1, 2)
_TIDIEST = 0.6  # of the default noise: however tidy the surveys, roads do fail locally
_SURVEY = 5  # sections, from which their median change is the survey's own


def without_spikes(history: History, curves: FamilyCurves, pace: Pace) -> History:
    """With each doubtful last reading drawn back towards what was expected: the wilder it is, the further.

    Half of a jump is kept at twice the size at which doubt begins, and a tenth at four times.
    """
    default, last = default_curve(history.indicator), history.last_rows
    rows = last[(last > 0) & (history.spell[last - 1] == history.spell[last])]
    # The worse of the two readings before, or a return from one that was too good would look like a jump.
    earlier = np.where((rows > 1) & (history.spell[rows - 2] == history.spell[rows]), rows - 2, rows - 1)
    gap = history.t[rows] - history.t[rows - 1]
    jump = history.z[rows] - curves.after(np.maximum(history.z[rows - 1], history.z[earlier]), gap)
    limit = default.spike * max(_TIDIEST * default.noise, pace.noise) * widening(np.maximum(gap, 1))
    if not (jump > limit).any():
        return history
    jump -= _shared(history, rows, jump).clip(min=0)
    doubt = 1 - 1 / (1 + (jump / limit - 1).clip(min=0) ** 2)
    value, doubted = history.value.copy(), doubt > 0
    value[rows[doubted]] = from_working(history.indicator, (history.z[rows] - doubt * jump)[doubted])
    return history.with_values(value, history.others)


def _shared(history: History, rows: np.ndarray, jump: np.ndarray) -> np.ndarray:
    """The part of each jump that its whole survey made too, or a section beside it on its site or route."""
    year, group = history.year[rows], history.network.groups[history.section[rows]]
    by_year = pd.Series(jump).groupby(year)
    shared = np.where(by_year.transform("size") >= _SURVEY, by_year.transform("median"), 0)
    visits = pd.Series(jump).groupby([group, year])
    for step in _BESIDE:
        shared = np.fmax(shared, visits.shift(step).to_numpy())
    return np.asarray(shared)

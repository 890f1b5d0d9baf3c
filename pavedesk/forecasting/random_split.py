"""A random split, as most papers score their models. It is interpolation: never show it without the forward test.

A random fifth of the forward test's readings are hidden, and the model learns from all else, later years included.
It then forecasts them from the same last readings as in the forward test, so the two errors show what later years add.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from pavedesk.forecasting.blend import blended
from pavedesk.forecasting.curves import at
from pavedesk.forecasting.evaluation.splits import Sample
from pavedesk.forecasting.features.history import history_of, latest_before
from pavedesk.forecasting.features.inputs import unused_inputs
from pavedesk.forecasting.features.scale import from_working
from pavedesk.forecasting.members import fit_members
from pavedesk.forecasting.protocol import Past
from pavedesk.forecasting.registry import MODELS
from pavedesk.forecasting.results import Recipe
from pavedesk.forecasting.training import refit
from pavedesk.runtime.progress import Progress

_HIDDEN = 0.2


def interpolated(sample: Sample, name: str, recipe: Recipe, cases: pd.DataFrame, progress: Progress) -> np.ndarray:
    """The median for each of a backtest's `cases` that the split hides, and NaN for the others."""
    readings, section = sample.network.readings, np.searchsorted(sample.positions, cases["section"])
    # Drawn by section and year, not by case, so that every model is given the same split.
    own = (readings["indicator"] == name).to_numpy()
    keys = readings["section"].to_numpy("int64") * 4096 + readings["date"].dt.year.to_numpy()
    surveyed, whole = np.unique(keys[own]), sample.histories[name]
    later = surveyed[np.diff(surveyed // 4096, prepend=-1) == 0]
    hidden = later[np.random.default_rng(0).random(len(later)) < _HIDDEN]
    thinned = replace(sample.network, readings=readings[~(own & np.isin(keys, hidden))])

    history, recipe, cutoff = history_of(thinned, name), replace(recipe, prior=False), cases["cutoff"].to_numpy()
    start = latest_before(history.section, history.year, section, cutoff)
    scored = np.isin(section * 4096 + cases["year"].to_numpy(), hidden)
    scored &= history.t[start] == whole.t[latest_before(whole.section, whole.year, section, cutoff)]
    medians = np.full(len(cases), np.nan)
    if MODELS[recipe.model].members:
        forecaster = refit(thinned, name, recipe, progress)
        members, weights = forecaster.members, forecaster.weights
    else:
        past = Past(history, unused_inputs(history.network, recipe), seed=recipe.seed, own_curves=recipe.curves)
        members = fit_members(past, recipe, [recipe.model], progress)
        weights = dict.fromkeys(members.fitted, 1.0)
    if weights and scored.any():
        rows, line = np.unique(start[scored], return_inverse=True)
        inputs = members.inputs(history, rows, weights)
        curves = blended({model: members.curves(model, inputs) for model in weights}, weights)
        ahead = cases["year"].to_numpy()[scored] + 0.5 - history.t[start[scored]]
        medians[scored] = from_working(history.indicator, at(curves.median, ahead, line))
    return medians

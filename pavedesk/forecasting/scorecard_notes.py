"""A trained model's scorecard, with the notes on what its forecast rests on."""

from dataclasses import replace

import pandas as pd

from pavedesk.domain.own_curves import curve_for
from pavedesk.forecasting.blend import FEWEST_CASES
from pavedesk.forecasting.evaluation.scorecard import scorecard_of
from pavedesk.forecasting.forecaster import Forecaster
from pavedesk.forecasting.protocol import CURVE, Past
from pavedesk.forecasting.registry import MODELS
from pavedesk.forecasting.results import Recipe, Scorecard

_UNTESTED = (
    "The history is too short to test a forecast, so no score is claimed: "
    f"that takes surveys in three different years, and {FEWEST_CASES} later readings to check against. "
    "The band is an estimate that has not been checked on your roads."
)


def scorecard_with_notes(forecaster: Forecaster, cases: pd.DataFrame, recipe: Recipe, sections: int) -> Scorecard:
    past = forecaster.members.past
    if len(cases) >= FEWEST_CASES:
        scorecard = scorecard_of(cases, past.network.groups, recipe.model, past.indicator, forecaster.weights)
    else:
        scorecard = Scorecard(_UNTESTED)
    notes = list(forecaster.fitted[recipe.model].notes) if recipe.model in forecaster.fitted else []
    if CURVE in forecaster.weights:
        notes += _about_default(past, forecaster.weights[CURVE])
    notes += _about_unused_curves(past)
    if past.pace.reach and not past.pace.rate:
        notes.append("Your surveys show no deterioration overall so far. Do not count on that lasting.")
    if refused := [MODELS[name].label for name in forecaster.members.refused]:
        notes.append(f"Not tried, for want of the data that they need: {', '.join(refused)}.")
    if sections > len(past.network.sections):
        notes.append(f"Learned from {len(past.network.sections):,} sections, drawn in stretches at random.")
    return replace(scorecard, weights=forecaster.weights if MODELS[recipe.model].members else {}, notes=tuple(notes))


def _about_default(past: Past, share: float) -> list[str]:
    """How much of a forecast rests on the default curve, where the deterioration curve has this `share` of it."""
    found = past.deterioration
    default = share * (1 - found.weight)
    if default < 0.005:
        return []
    origin = f"the default one, which comes from {found.families.default.source}"
    if past.own_curves:
        everywhere = all(curve_for(past.own_curves, family) for family in found.families.each)
        origin = "that of your own curves" + ("" if everywhere else f". A family with none has {origin}")
    return [
        f"{default:.0%} of the rate of deterioration is {origin}. "
        "That share fades as more roads are surveyed again, over more years."
    ]


def _about_unused_curves(past: Past) -> list[str]:
    """Their type or class was left out of the inputs, or is on no section that was learned from."""
    return [
        f"Your curve for {curve.family.label} is not in use: the model does not tell that family from other roads."
        for curve in past.own_curves
        if not any(map(curve.family.holds, past.deterioration.families.each))
    ]

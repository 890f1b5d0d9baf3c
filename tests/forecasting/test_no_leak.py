"""Nothing from after a cutoff may reach the forecast made from it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pavedesk.forecasting.evaluation.backtest import QUANTILES, backtest
from pavedesk.forecasting.evaluation.splits import Sample
from pavedesk.forecasting.registry import MODELS
from pavedesk.forecasting.results import Recipe
from tests.forecasting.synthetic import curves_for, wearing_network

CUTOFF = 2014


def poisoned(network):
    """Other readings, drivers and works after the cutoff, and inferred works before it that only they showed."""
    rng = np.random.default_rng(1)
    readings, yearly = network.readings.copy(), network.yearly.copy()
    later = readings.date.dt.year > CUTOFF
    readings.loc[later, "value"] *= rng.uniform(1, 3, later.sum())
    yearly.loc[yearly.year > CUTOFF, ["trucks_per_day", "esal", "temperature_c"]] *= 7
    works = pd.DataFrame(
        {
            "section": [0, 1],
            "date": pd.to_datetime([f"{CUTOFF + 2}-01-01", f"{CUTOFF}-01-01"]),
            "treatment_class": "major",
            "source": ["recorded", "inferred"],
            "status": ["", "confirmed"],
            "seen": pd.to_datetime([None, f"{CUTOFF + 1}-06-01"]),
        }
    )
    return replace(network, readings=readings, yearly=yearly, works=works)


@pytest.mark.parametrize("model", MODELS)
def test_poisoning_everything_after_the_cutoff_changes_no_forecast(model):
    network = wearing_network(sections=40, years=range(2010, 2017), indicators=("iri", "rut"))
    # An earlier cutoff brings in blending and calibration, which all models share.
    cutoffs = (CUTOFF - 1, CUTOFF) if model == "auto" else (CUTOFF,)
    clean, dirty = (
        backtest(Sample(data), "rut", Recipe(model, curves=curves_for(model)), cutoffs=cutoffs).query(
            "cutoff == @CUTOFF"
        )
        for data in (network, poisoned(network))
    )
    both = clean.merge(dirty, on=["section", "year"], suffixes=("", " poisoned"))
    assert len(both) > 70
    assert (both["measured"] != both["measured poisoned"]).all()
    np.testing.assert_array_equal(both[QUANTILES], both[[f"{name} poisoned" for name in QUANTILES]])

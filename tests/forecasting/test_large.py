"""Sampling and stretches, with their sizes turned down."""

import lightgbm
import numpy as np
from threadpoolctl import threadpool_limits

from pavedesk.forecasting import sampling, trees
from pavedesk.forecasting.results import Recipe
from pavedesk.forecasting.training import refit, train
from tests.forecasting.synthetic import wearing_network

NETWORK = wearing_network(years=range(2015, 2019), works=[("S045", "2020-05-01", "major")])


def test_forecasting_in_stretches_changes_nothing(monkeypatch):
    forecaster = refit(NETWORK, "iri", Recipe())
    whole, lines = train(NETWORK, "iri", Recipe()).forecast, forecaster.inputs(NETWORK, 2021)
    monkeypatch.setattr(sampling, "STRETCH_SECTIONS", 20)
    pieces = train(NETWORK, "iri", Recipe()).forecast
    assert pieces.starts.equals(whole.starts)
    np.testing.assert_array_equal(pieces.grid, whole.grid)
    assert forecaster.inputs(NETWORK, 2021, np.array([45])).equals(lines.loc[[45]])


def test_a_large_network_is_learned_from_runs_of_neighbours_and_forecast_whole(monkeypatch):
    monkeypatch.setattr(sampling, "SAMPLE_SECTIONS", 200)
    network = wearing_network(sections=500, years=[2017, 2018], indicators=["iri"])
    drawn = sampling.sample_of(network, "iri")
    assert len(drawn) == 200 and set(np.bincount(network.groups[drawn])) == {0, 10}
    result = train(network, "iri", Recipe())
    assert len(result.forecast.starts) == 500
    assert any("200 sections" in note for note in result.scorecard.notes)


def test_the_number_of_threads_changes_nothing(monkeypatch):
    grids = [train(NETWORK, "iri", Recipe()).forecast.grid]
    monkeypatch.setattr(trees, "_LINES_AT_ONCE", 16)
    with threadpool_limits(3):
        grids.append(train(NETWORK, "iri", Recipe()).forecast.grid)
    np.testing.assert_array_equal(*grids)


def test_lightgbm_is_never_given_two_counts_of_threads(monkeypatch):
    """The count is the whole process's, so a second one can crash a training that runs beside it."""
    counts, spell = set(), lightgbm.basic._param_dict_to_str

    def watched(parameters):
        counts.add(parameters.get("num_threads"))
        return spell(parameters)

    monkeypatch.setattr(lightgbm.basic, "_param_dict_to_str", watched)
    train(NETWORK, "iri", Recipe("quantile-boosting"))
    assert counts == {1}

from dataclasses import replace

import numpy as np
import pytest

from pavedesk.domain.forecast import P50
from pavedesk.forecasting import training
from pavedesk.forecasting.explanation.correlation import driver_correlations
from pavedesk.forecasting.explanation.explainer import Explainer
from pavedesk.forecasting.explanation.factors import factors_of
from pavedesk.forecasting.explanation.shapley import shapley_values
from pavedesk.forecasting.registry import MODELS
from pavedesk.forecasting.results import Recipe
from pavedesk.runtime.errors import Refusal
from tests.forecasting.synthetic import curves_for, wearing_network
from tests.networks import network_of


def explainer_of(model, name="rut", year=2024, **size):
    network = wearing_network(**{"sections": 30, "indicators": (name,)} | size)
    recipe = Recipe(model, options={"epochs": 5} if model == "lstm" else {}, curves=curves_for(model))
    return Explainer(
        training.refit(network, name, recipe), network, training.train(network, name, recipe).forecast, year
    )


@pytest.fixture(autouse=True)
def no_backtests(monkeypatch):
    """They only set a blend's shares and the bands, and would make each fit five times as slow."""
    monkeypatch.setattr(training, "cutoffs_of", lambda _: ())


def test_shapley_values_split_a_joint_effect_evenly_and_give_a_bystander_nothing():
    def worth(taken):
        return 5 + 2.0 * taken[..., 0] + 6.0 * (taken[..., 1] & taken[..., 2])

    base, shares = shapley_values(worth, np.array([[0, 1, 2, 3], [3, 0, 1, 2], [1, 3, 2, 0]]))
    assert base.tolist() == [5] * 3
    assert shares.tolist() == [[2, 3, 3, 0]] * 3


@pytest.mark.parametrize("model", MODELS)
def test_every_models_explanation_adds_up_to_the_forecast_that_is_shown(model):
    explainer = explainer_of(model, works=[("S001", "2020-03-01", "major")])
    for section in (0, 1):
        steps = explainer.section(section).steps("metric", most=2)
        shown = explainer.forecast.quantiles(2024)[P50, section]
        assert steps["total"].iat[0] + steps["effect"].sum() == pytest.approx(shown, abs=1e-4)
        assert steps["total"].iat[-1] == shown
        assert steps.query("kind == 'works'")["value"].tolist() == ["2020-03-01"] * section
        for factor, value in zip(explainer.factors, explainer._values(explainer._typical)[0], strict=True):
            assert "_" not in factor.name
            if factor.name == "Pavement type":
                assert factor.text(value, "us") in ("asphalt", "composite")


@pytest.mark.parametrize("surveys", [1, 2])
def test_a_forecast_that_leans_on_the_default_curve_adds_up_too(surveys):
    explainer = explainer_of("auto", "iri", years=range(2019 - surveys, 2019))
    waterfall = explainer.section(3)
    assert explainer.forecaster.members.past.deterioration.weight < 0.5 and waterfall.forecast > waterfall.last
    assert waterfall.last + waterfall.typical + waterfall.effects.sum() == pytest.approx(waterfall.forecast, abs=1e-4)


def test_works_after_the_year_are_no_part_of_its_explanation():
    waterfall = explainer_of("last-value", "pci", 2019, works=[("S001", "2020-03-01", "major")]).section(1)
    assert (waterfall.works_date, waterfall.works, waterfall.factors) == (None, 0, ())
    assert waterfall.forecast == pytest.approx(waterfall.last)


def test_the_factor_that_drives_wear_stands_out_with_the_right_sign():
    overview = explainer_of("gbdt", "pci", sections=60).overview()
    names = [factor.name for factor in overview.factors]
    traffic = min(names.index(name) for name in ("Heavy traffic", "Axle loads") if name in names)
    assert traffic < 3
    assert np.corrcoef(overview.values[:, traffic], overview.effects[:, traffic])[0, 1] < -0.5
    assert "Mean temperature" not in names


def test_a_model_that_does_not_repeat_the_forecast_is_refused():
    explainer = explainer_of("steady-growth")
    other = replace(explainer.forecast, grid=explainer.forecast.grid * 1.01)
    with pytest.raises(Refusal, match="cannot be repeated"):
        replace(explainer, forecast=other).section(0)


def test_factors_have_the_engineers_names_and_units():
    labels = {
        "last": "Last reading (m/km)",
        "trend": "Recent trend (m/km a year)",
        "heat": "Mean temperature (°C)",
        "heat before": "Mean temperature (°C)",
        "rain": "Precipitation (mm a year)",
        "kind": "subgrade",
    }
    factors = factors_of(labels, {"kind": ("clay", "sand")})
    texts = {f.name: f.text(value, "us") for f, value in zip(factors, (2, 0.1, 10, 254, 1), strict=True)}
    assert texts == {
        "Present condition": "127 in/mi",
        "Recent trend": "6.34 in/mi a year",
        "Mean temperature": "50 °F",
        "Precipitation": "10 in a year",
        "Subgrade": "sand",
    }
    assert [factors[2].text(value, "metric") for value in (10, np.nan)] == ["10 °C", "not known"]


def test_measures_of_one_trend_are_one_factor():
    labels = {"last": "Last reading", "slow_rate": "Long run (mm a year)", "rate": "Smoothed (mm a year)", "gap": "Gap"}
    assert [(f.heading("us"), f.columns) for f in factors_of(labels, {})[1:]] == [
        ("Its own trend (in a year)", ("rate", "slow_rate")),
        ("Gap", ("gap",)),
    ]


def test_correlation_needs_four_years_in_which_the_driver_changed():
    readings = [("A", f"{2010 + n}-07-01", "rut", value) for n, value in enumerate((1, 3, 2, 4))]
    readings += [("B", f"{2010 + n}-07-01", "rut", n) for n in range(3)]
    yearly = {"section_id": list("AAAABBBB"), "year": [*range(2010, 2014)] * 2, "esal": [1.0, 2, 3, 4] * 2, "aadt": 0.1}
    table = driver_correlations(network_of(readings, yearly=yearly), "rut", np.arange(2))
    assert table.to_numpy().tolist() == [[0, "esal", 4, pytest.approx(0.8)]]

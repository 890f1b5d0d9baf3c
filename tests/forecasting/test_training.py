from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pavedesk.domain.forecast import P10, P50, P90
from pavedesk.domain.indicators import BUILT_IN, Indicator
from pavedesk.forecasting.evaluation.backtest import backtest
from pavedesk.forecasting.evaluation.splits import Sample
from pavedesk.forecasting.features.inputs import attribute_inputs, offered, unused_inputs
from pavedesk.forecasting.results import Recipe
from pavedesk.forecasting.training import refit, train, train_each
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import Cancelled, Silent
from tests.forecasting.synthetic import wearing_network
from tests.networks import network_of

NETWORK = wearing_network()
SKID = Indicator("skid", "Skid resistance", "", 0.0, 1.0, higher_is_worse=False)


@cache
def trained(name, model="auto"):
    return train(NETWORK, name, Recipe(model))


def assert_sound(forecast):
    indicator, grid = forecast.indicator, forecast.grid
    assert np.isfinite(grid).all()
    assert grid.min() >= np.float32(indicator.minimum) and grid.max() <= np.float32(indicator.maximum)
    assert (np.diff(grid, axis=1) >= 0).all()
    last = np.where(forecast.doubted, grid[0, P50], forecast.starts["last_value"]).astype("float32")
    steps = np.diff(indicator.sign * np.vstack([last, grid[:, P50]]), axis=0)
    assert (steps >= -1e-5 * np.maximum(last, 1)).all()


@pytest.mark.parametrize("name", ["iri", "pci"])
def test_auto_beats_the_last_value_and_its_band_holds(name):
    card = trained(name).scorecard
    overall = card.errors.query("horizon == 0").set_index("method")["mae"]
    assert list(overall.index) == ["auto", "last-value", "steady-growth", "straight-line", "family-curve"]
    assert overall["auto"] < 0.6 * overall["last-value"]
    assert 0.7 < card.bands.query("by == 'all'")["held"].item() < 0.92
    assert sum(card.weights.values()) == pytest.approx(1)
    assert_sound(trained(name).forecast)


def test_the_scorecard_reports_the_public_backtest():
    cases, card = backtest(Sample(NETWORK), "iri", Recipe()), trained("iri").scorecard
    assert card.cutoffs == tuple(sorted(set(cases["cutoff"])))
    assert card.errors.iloc[0]["mae"] == pytest.approx((cases["p50"] - cases["measured"]).abs().mean())
    other = backtest(Sample(NETWORK), "iri", Recipe("last-value"))
    pd.testing.assert_frame_equal(cases[["section", "cutoff", "year"]], other[["section", "cutoff", "year"]])


@pytest.mark.parametrize("year", [2019, 2024])
def test_a_refit_gives_the_median_that_is_shown(year):
    forecaster = refit(NETWORK, "pci", Recipe())
    lines = forecaster.inputs(NETWORK, year)
    assert set(lines) == set(forecaster.labels)
    np.testing.assert_allclose(forecaster.median(lines, year), trained("pci").forecast.quantiles(year)[P50], rtol=1e-5)


readings = st.lists(
    st.tuples(
        st.sampled_from("abc"), st.dates(pd.Timestamp("1975").date(), pd.Timestamp("2024").date()), st.floats(0, 1)
    ),
    min_size=1,
    max_size=15,
    unique_by=lambda reading: reading[:2],
)


@settings(max_examples=12)
@given(readings, st.sampled_from([*BUILT_IN.values(), SKID]), st.booleans())
def test_any_readings_give_a_sound_forecast(readings, indicator, prior):
    span = indicator.maximum - indicator.minimum
    rows = [(section, date, indicator.name, indicator.minimum + span * at) for section, date, at in readings]
    result = train(network_of(rows, indicators={indicator.name: indicator}), indicator.name, Recipe(prior=prior))
    assert len(result.forecast.starts) == len({section for section, _, _ in readings})
    assert not result.scorecard.tested
    assert_sound(result.forecast)


def test_an_indicator_of_the_users_where_lower_is_worse_falls():
    pci = NETWORK.readings_of("pci")
    network = replace(NETWORK, readings=pci.assign(indicator="skid", value=pci.value / 100), indicators={"skid": SKID})
    forecast = train(network, "skid", Recipe()).forecast
    assert_sound(forecast)
    assert (forecast.starts["last_value"] - forecast.quantiles(2023)[P50]).median() == pytest.approx(0.08, abs=0.025)


def test_a_short_history_claims_no_score():
    card = train(wearing_network(years=[2019, 2020]), "iri", Recipe()).scorecard
    assert not card.tested and card.errors.empty
    assert "too short" in card.verdict


def test_surveys_many_years_apart_are_tested_on_the_next():
    card = train(wearing_network(years=[2000, 2007, 2014], indicators=["iri"]), "iri", Recipe()).scorecard
    assert card.cutoffs == (2007,)
    assert set(card.errors["horizon"]) == {0, 7}


def test_a_survey_from_decades_ago_neither_explodes_nor_looks_sure():
    readings = NETWORK.readings_of("iri")
    old = (readings["section"] == 0).to_numpy()
    readings.loc[old, "date"] -= pd.DateOffset(years=35)
    forecast = train(replace(NETWORK, readings=readings), "iri", Recipe()).forecast
    assert forecast.old_survey[0]
    assert forecast.grid[-1, P50, 0] < 8 * forecast.starts["last_value"][0]
    widths = forecast.grid[:, P90] - forecast.grid[:, P10]
    assert (np.diff(widths[:, 0]) > 0).all() and widths[1, 0] > 5 * np.median(widths[1])


def test_readings_that_never_moved_still_get_a_band():
    rows = [(f"S{n}", f"{year}-07-01", "cracking", 0) for n in range(30) for year in range(2015, 2021)]
    result = train(network_of(rows), "cracking", Recipe())
    assert (result.forecast.quantiles(2050)[P90] > 0.1).all()
    assert any("no deterioration" in note for note in result.scorecard.notes)


def test_a_section_far_from_all_others_is_flagged():
    readings = NETWORK.readings_of("iri")
    readings.loc[readings["section"] == 3, "value"] = 14.0
    readings = readings[(readings["section"] != 3) | (readings["date"] > "2018")]
    unusual = train(replace(NETWORK, readings=readings), "iri", Recipe("steady-growth")).forecast.starts["unusual"]
    assert "Last reading far above" in unusual[3]
    assert (unusual != "").sum() == 1


def test_an_input_that_is_left_out_has_no_say():
    assert {"age", "last_rut", "trucks_per_day", "asphalt_mm", "neighbours"} <= set(offered(NETWORK, "IRI"))
    recipe = Recipe("quantile-boosting", left_out=("asphalt_mm",))
    network = NETWORK.until(2012)
    shuffled = replace(network, sections=network.sections.assign(asphalt_mm=network.sections["asphalt_mm"].array[::-1]))
    np.testing.assert_array_equal(*(train(data, "iri", recipe).forecast.grid for data in (network, shuffled)))


@pytest.mark.parametrize(
    ("recipe", "reason"),
    [
        (Recipe("quantile-boosting"), "surveyed twice"),
        (Recipe("magic"), "no model called"),
        (Recipe(options={"depth": 3}), "no setting"),
    ],
)
def test_a_recipe_that_cannot_be_followed_says_why(recipe, reason):
    with pytest.raises(Refusal, match=reason):
        train(NETWORK.until(2010), "iri", recipe)


def test_progress_rises_and_cancel_is_heard():
    class Watcher(Silent):
        def __init__(self):
            self.seen = []

        def report(self, done, text=""):
            self.seen.append(done)
            if done > 0.5:
                raise Cancelled

    watcher = Watcher()
    with pytest.raises(Cancelled):
        train(NETWORK, "iri", Recipe(), watcher)
    assert len(watcher.seen) > 20 and (np.diff(watcher.seen) > -1e-9).all()


def test_a_column_that_only_counts_rows_is_no_input():
    network = wearing_network(sections=100, years=range(2010, 2012))
    network = replace(network, sections=network.sections.assign(key=np.arange(100) + 5.5, kerbs=np.arange(100) % 3))
    assert [name for name in offered(network, "iri") if name.startswith("attribute:")] == ["attribute:kerbs"]


def test_the_reading_before_works_is_shown_as_it_was_read():
    network = wearing_network(works=[("S000", "2015-01-01", "major")])
    before = network.readings_of("rut").query("section == 0 and date < '2015'")["value"].iat[-1]
    assert refit(network, "rut", Recipe("quantile-boosting")).inputs(network, 2020)["before_works"].iat[0] == before


def test_a_column_that_only_names_the_survey_is_no_input():
    yearly = NETWORK.yearly
    network = replace(NETWORK, yearly=yearly.assign(run=yearly["year"] * 7.0, crew=yearly["year"].astype(str) + "A"))
    network = replace(network, yearly=network.yearly.assign(ravelling=yearly["section"] % 4 * 1.0))
    assert [name for name in offered(network, "iri") if name.startswith("attribute:")] == ["attribute:ravelling"]


@pytest.mark.parametrize(("sections", "surveys"), [(8, 3), (40, 2)])
def test_a_few_roads_that_began_as_new_go_on_wearing(sections, surveys):
    rows = [(f"S{n}", f"{2020 + at}-07-01", "pci", 100.0 - 3 * at) for n in range(sections) for at in range(surveys)]
    forecast = train(network_of(rows), "pci", Recipe()).forecast
    # A line gives 85, and the default curve about 88.
    assert forecast.quantiles(2025)[P50] == pytest.approx(86.5, abs=1.5)


def test_cracking_that_leaps_is_forecast_above_its_median():
    """Each year one section in ten that has no cracks leaps to 20%, so the median for three years on is still 0."""
    onset = np.random.default_rng(0).geometric(0.1, 300)
    rows = [(f"S{n}", f"{2010 + at}-07-01", "cracking", 20.0 * (at >= onset[n])) for n in range(300) for at in range(7)]
    network = network_of(rows)
    median, average = (
        train(network, "cracking", Recipe(model)).forecast.quantiles(2019)[P50]
        for model in ("history-boosting", "jump-boosting")
    )
    sound = network.readings.groupby("section")["value"].max().to_numpy() == 0
    assert median[sound].mean() < 0.5 < average[sound].mean() < 20 * (1 - 0.9**3)
    assert "jump-boosting" in train(network, "cracking", Recipe()).scorecard.weights
    assert "jump-boosting" not in trained("iri").scorecard.weights


def test_indicators_trained_together_are_as_if_trained_alone():
    together = train_each(NETWORK, {"iri": Recipe(), "pci": Recipe()}, Silent())
    for name, model in together.items():
        np.testing.assert_array_equal(model.forecast.grid, trained(name).forecast.grid)


def test_a_files_own_column_is_an_input_only_when_it_is_added():
    network = wearing_network(20)
    network = replace(network, sections=network.sections.assign(Soil=["clay", "sand"] * 10))
    for recipe, used in ((Recipe(), False), (Recipe(added=attribute_inputs(["Soil"])), True)):
        assert ("attribute:Soil" in offered(network, "iri", unused_inputs(network, recipe))) == used

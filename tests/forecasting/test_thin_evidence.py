"""Default curves, and how a project's own surveys take over from them. All networks here are synthetic."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pavedesk.domain.forecast import P10, P50, P90
from pavedesk.domain.indicators import BUILT_IN, Indicator
from pavedesk.forecasting.evaluation.backtest import backtest
from pavedesk.forecasting.evaluation.splits import Sample
from pavedesk.forecasting.features.defaults import default_curve
from pavedesk.forecasting.results import Recipe
from pavedesk.forecasting.training import train
from tests.forecasting.synthetic import wearing_network
from tests.networks import network_of

IRI = BUILT_IN["iri"]
OWN = (
    Indicator("rating", "Rating", "", 1.0, 10.0, higher_is_worse=False),
    Indicator("ravelling", "Ravelling", "%", 0.0, 100.0),
    Indicator("texture", "Texture depth", "mm", 0.0, 5.0, higher_is_worse=False),
    Indicator("bump", "Bump Integrator", "", 0.0, 20_000.0),
    Indicator("cross_fall", "Loss of cross-fall", "°", -5.0, 5.0),
)


def one_reading(indicator, value, prior=True, **sections):
    rows = [("a", "2020-07-01", indicator.name, value)]
    network = network_of(rows, sections={"section_id": ["a"], **sections}, indicators={indicator.name: indicator})
    return train(network, indicator.name, Recipe(prior=prior))


def median(trained, year):
    return trained.forecast.unrounded(year)[P50]


def town(streets, repeated, years, fall=1.2):
    """PCI readings of `streets` in the last of `years`, of which `repeated` were read in the earlier ones too."""
    rng = np.random.default_rng(0)
    first, speed = rng.uniform(60, 95, streets), fall * rng.lognormal(0, 0.3, streets)
    return [
        (f"S{n}", f"{year}-07-01", "pci", min(first[n] - speed[n] * (year - years[0]) + rng.normal(0, 3), 100))
        for n in range(streets)
        for year in (years if n < repeated else years[-1:])
    ]


def yearly_fall(rows):
    trained = train(network_of(rows), "pci", Recipe())
    return (trained.forecast.starts["last_value"] - median(trained, 2025)).mean() / 5


@pytest.mark.parametrize("prior", [True, False])
@pytest.mark.parametrize("indicator", [*BUILT_IN.values(), *OWN], ids=lambda indicator: indicator.name)
def test_one_reading_of_any_indicator_wears_within_a_band(indicator, prior):
    best = indicator.minimum if indicator.higher_is_worse else indicator.maximum
    for value in (best, best + indicator.sign * 0.1 * (indicator.maximum - indicator.minimum)):
        trained = one_reading(indicator, value, prior)
        assert (np.diff(indicator.sign * trained.forecast.grid[:, P50, 0]) > 0).all()
        low, high = trained.forecast.unrounded(2025)[[P10, P90], 0]
        assert low < median(trained, 2025) < high
    assert default_curve(indicator, prior=prior).source in trained.scorecard.notes[0]


@pytest.mark.parametrize("indicator", BUILT_IN.values(), ids=BUILT_IN)
def test_a_road_on_its_default_curve_follows_it(indicator):
    curve = default_curve(indicator)
    start, later = np.interp([10, 20], curve.ages, curve.values)
    assert median(one_reading(indicator, start), 2030) == pytest.approx(later, rel=0.01)


def test_surface_and_class_set_the_speed():
    def fall(**kind):
        return 100 - median(one_reading(BUILT_IN["pci"], 100, **kind), 2022)[0]

    assert fall(pavement_type="JPCP") == pytest.approx(0.6 * fall(), rel=0.01)
    assert fall(road_class="Urban Interstate") == pytest.approx(0.8 * fall(), rel=0.01)
    assert fall(pavement_type="asphalt on concrete", road_class="Local") == pytest.approx(1.1 * fall(), rel=0.01)


def test_cracking_levels_off_even_where_it_has_grown_fast():
    rows = [(f"S{n}", f"{2015 + at}-07-01", "cracking", 5.0 + n % 9 + 4 * at) for n in range(60) for at in range(6)]
    path = train(network_of(rows), "cracking", Recipe()).forecast
    early, late, end = (path.quantiles(year)[P50] for year in (2023, 2045, 2050))
    assert (end < 85).all() and (end - late < (early - path.starts["last_value"]) / 2).all()


def test_a_few_whole_number_ratings_are_forecast_in_whole_numbers():
    assert list(one_reading(OWN[0], 7).forecast.quantiles(2025)[P50]) == [6]


def test_a_fitted_curve_serves_only_what_it_measured_and_no_backtest():
    assert default_curve(IRI).fitted and not default_curve(replace(IRI, unit="mm/km")).fitted
    assert default_curve(IRI, prior=False).values != default_curve(IRI).values
    young = wearing_network(indicators=["iri"], years=range(2010, 2013))
    assert backtest(Sample(young), "iri", Recipe()).equals(backtest(Sample(young), "iri", Recipe(prior=False)))
    shipped, bare = (train(young, "iri", Recipe(prior=prior)) for prior in (True, False))
    assert shipped.scorecard.tested and shipped.scorecard.errors.equals(bare.scorecard.errors)
    assert not np.array_equal(shipped.forecast.grid, bare.forecast.grid)


def test_the_towns_own_rate_takes_over_road_by_road():
    falls = [yearly_fall(town(1000, repeated, (2016, 2020))) for repeated in (0, 1, 10, 30, 100, 1000)]
    assert falls[0] > 2.7 and falls[1] == pytest.approx(falls[0], abs=0.02)
    assert (np.diff(falls[1:]) < 0).all() and falls[-1] == pytest.approx(1.25, abs=0.15)


def test_two_surveys_a_year_apart_count_for_less_however_many_roads():
    assert yearly_fall(town(300, 300, (2019, 2020))) > yearly_fall(town(300, 300, (2016, 2020))) + 0.5


def test_sections_of_one_route_count_for_less_than_separate_roads():
    rows = town(60, 60, (2016, 2020))
    route = network_of(rows, sections={"section_id": [f"S{n}" for n in range(60)], "route": "A1"})
    assert (
        median(train(route, "pci", Recipe()), 2025).mean()
        < median(train(network_of(rows), "pci", Recipe()), 2025).mean() - 2
    )


def moves(rows, date, value):
    """How far each section's forecast five years on moves, when the last is read once more."""
    before, after = (
        train(network_of(each), "pci", Recipe()) for each in (rows, [*rows, (rows[-1][0], date, "pci", value)])
    )
    return np.abs(median(after, 2025) - median(before, 2025))[:-1]


added = st.sampled_from(["2012-03-01", "2015-06-15", "2019-06-01", "2020-12-31", "2021-07-01"]), st.floats(0, 100)


@settings(max_examples=25)
@given(st.integers(0, 150), st.sampled_from([(2019, 2020), (2017, 2020), (2013, 2020)]), *added)
def test_one_added_reading_moves_no_other_section_by_a_hundredth_of_the_scale(repeated, years, date, value):
    assert moves(town(150, repeated, years), date, value).max() <= 1


@settings(max_examples=5)
@given(st.integers(10, 150), *added)
def test_nor_the_average_section_once_trees_and_backtests_take_part(repeated, date, value):
    assert moves(town(150, repeated, (2011, 2014, 2017, 2020)), date, value).mean() <= 1

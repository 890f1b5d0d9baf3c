"""The programme and the forecast ask one model."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pavedesk.domain.dates import midyear
from pavedesk.domain.limits import default_limits
from pavedesk.forecasting.features.scale import from_working
from pavedesk.forecasting.results import Recipe
from pavedesk.forecasting.training import train
from pavedesk.programme.inputs.catalogue import default_catalogue
from pavedesk.programme.inputs.settings import ProgrammeSettings
from pavedesk.programme.measures.condition import under_works
from pavedesk.programme.measures.effects import life_of
from pavedesk.programme.measures.score import POINTS
from pavedesk.programme.problem.setup import problem_of
from pavedesk.programme.solver.paths import condition_paths
from pavedesk.workspace.forecasts import models
from pavedesk.workspace.forecasts.models import out_of_date
from pavedesk.workspace.programme.inputs import set_catalogue
from pavedesk.workspace.state.slots import CATALOGUE
from tests.deliveries import delivery_of, imported
from tests.forecasting.synthetic import wearing_network
from tests.programmes import OVERLAY, pci_network, problem_for, survey

RECIPE, FIRST = Recipe("steady-growth"), 2019


@cache
def network():
    """Each section is a stretch of its own, and some show what works did."""
    works = [(f"S00{number}", "2017-01-01", "major") for number in range(5, 10)]
    found = wearing_network(sections=10, years=range(2016, FIRST), works=works)
    return replace(
        found,
        sections=found.sections.assign(route=found.sections["section_id"], length_m=1000.0, from_m=0.0, to_m=1000.0),
    )


@cache
def alone(name):
    return train(network(), name, RECIPE).forecast


@settings(max_examples=25)
@given(
    name=st.sampled_from(["iri", "rut", "pci"]),
    section=st.integers(0, 9),
    plan=st.dictionaries(st.integers(0, 9), st.integers(0, 6), min_size=1, max_size=3),
    typed=st.fixed_dictionaries({}, optional={"life": st.integers(1, 20), "other_effect": st.floats(0, 1)}),
    renamed=st.booleans(),
)
def test_the_programmes_path_for_a_treated_road_is_the_forecast_with_those_works_on_record(
    name, section, plan, typed, renamed
):
    usual = default_catalogue()
    edited = (replace(t, name=f"Type {n}" if renamed else t.name, **typed) for n, t in enumerate(usual.treatments))
    catalogue = replace(usual, treatments=tuple(edited))
    works = pd.DataFrame({"section": section, "year": np.add(list(plan), FIRST), "option": plan.values()})
    done = [catalogue.treatments[option] for option in works["option"]]
    records = works[["section"]].assign(
        date=works["year"].map(midyear),
        treatment=[t.name for t in done],
        treatment_class=[t.treatment_class for t in done],
        source="recorded",
        coverage=1.0,
        status="",
    )
    recorded = replace(network(), works=pd.concat([network().works, records]).sort_values(["section", "date"]))
    forecast = train(recorded, name, RECIPE, known=catalogue.specifications).forecast
    years = range(FIRST, FIRST + 24)
    on_record = np.stack([forecast.unrounded(year)[:, section] for year in years])

    problem = problem_of(
        network(), {name: alone(name)}, default_limits(), catalogue, ProgrammeSettings((1.0,), years=10)
    )
    shown = under_works(alone(name), problem.rated[0].response, works, years)
    np.testing.assert_allclose([shown.unrounded(year)[:, section] for year in years], on_record, rtol=1e-5, atol=1e-5)
    paths = condition_paths(problem, np.arange(len(problem.stretches)))
    row = int(np.flatnonzero(problem.stretches.first(np.arange(10)) == section)[0])
    path = np.array([[year * paths.options + option for year, option in plan.items()]])
    scored = from_working(forecast.indicator, paths.after(paths.alone[..., [row]], path)[0, ..., 0])
    np.testing.assert_allclose(scored, on_record[:, POINTS][:, :: forecast.indicator.sign], rtol=1e-5, atol=1e-4)


def test_lives_follow_from_the_model_and_rise_with_the_treatment():
    problem = problem_for(pci_network([60]), 0, default_catalogue().treatments)
    seal, micro, thin, mill, *_, rebuild = (life_of([effect]) for effect in problem.rated[0].response.effects)
    assert 1 <= seal < micro < thin < mill < rebuild
    assert 10 <= mill <= 16


def test_a_typed_life_holds_whatever_the_model_says():
    problem = problem_for(pci_network([60]), 0, [replace(OVERLAY, life=4, effects={})], fall=2.0)
    rated, works = problem.rated[0], pd.DataFrame({"section": [0], "year": 2021, "option": 0})
    after = under_works(rated.forecast, rated.response, works, range(2021, 2028))
    assert rated.response.effects[0].life == 4
    assert [after.quantiles(year)[4, 0] for year in (2021, 2025, 2027)] == pytest.approx([97, 58, 54], abs=1e-3)


@pytest.mark.parametrize(("date", "stale"), [("2021-05-01", ["iri"]), ("2015-05-01", [])])
def test_a_typed_life_outdates_only_a_forecast_that_holds_works_and_a_price_none(workspace, date, stale):
    works = delivery_of(f"route, from_m, to_m, date, treatment; A1, 0, 500, {date}, Overlay", "treatments")
    imported(workspace, survey(2019), survey(2020), works)
    draft = models.train(workspace.snapshot, [], RECIPE)
    catalogue = draft.get(CATALOGUE)
    for change, expected in (({"unit_cost": 5.0}, []), ({"life": 5}, stale)):
        edited = replace(catalogue, treatments=tuple(replace(each, **change) for each in catalogue.treatments))
        assert out_of_date(set_catalogue(draft, edited)) == expected

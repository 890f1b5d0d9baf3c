"""Odometers that drift, on a synthetic road whose rough spots stay where they are."""

import numpy as np
import pandas as pd
import pytest

from pavedesk.importing.aligning.alignment import Alignment, Source
from pavedesk.importing.aligning.drift import Profile, drift_of
from pavedesk.importing.aligning.edits import Edits
from pavedesk.referencing.sectioning import Sectioning
from tests.deliveries import delivery_of

START = np.arange(0, 10_000, 10.0)
ROAD = np.random.default_rng(0).lognormal(0.6, 0.35, 1100)


def survey(year, error=lambda chainage: 0, road=ROAD, name="iri"):
    """The row at some chainage truly lies `error` further on."""
    edges = 10.0 * np.arange(len(road) + 1) - 500
    low, high = (np.interp(at + error(at), edges, np.r_[0, np.cumsum(road)]) for at in (START, START + 10))
    values = (high - low).clip(0.3) * np.random.default_rng(year).lognormal(0, 0.1, len(START))
    return delivery_of(
        pd.DataFrame({"route": "A", "from_m": START, "to_m": START + 10, "date": f"{year}", name: values})
    )


def shifts(*surveys):
    """What was added to each row's chainage, by survey."""
    rows = Alignment([Source(each) for each in surveys], Sectioning(), Edits()).layout.surveys
    return rows.from_m.to_numpy().reshape(len(surveys), -1) - START


@pytest.mark.parametrize(
    "error",
    [
        lambda at: 0 * at - 30,
        lambda at: 0.008 * at,
        lambda at: 60 - 0.01 * at,
        lambda at: np.where(at > 6000, 80, 0),
    ],
)
def test_a_shift_and_a_stretch_are_recovered(error):
    first, second, third, fourth = shifts(survey(2020), survey(2021, error), survey(2022, error), survey(2023))
    assert not first.any()
    assert not fourth.any()
    for moved in (second, third):
        assert np.abs(moved - error(START)).mean() < 3


@pytest.mark.parametrize("seed", range(1, 6))
def test_a_survey_without_the_pattern_stays_where_it_is(seed):
    other = np.random.default_rng(seed).lognormal(0, 0.35, len(ROAD))
    half = np.where(np.arange(len(ROAD)) < 500, ROAD, other)
    assert not shifts(survey(2020), survey(2021, road=half), survey(2022, road=other[::-1])).any()


def test_a_pattern_that_repeats_stays_where_it_is():
    joints = np.resize([1.0, 1.2, 3.0], len(ROAD))
    assert not shifts(survey(2020, road=joints), survey(2021, road=joints)).any()


def test_another_file_of_the_year_has_its_own_odometer():
    moved = shifts(survey(2020), survey(2021, lambda at: 30), survey(2021, name="deflection"))
    assert moved.mean(axis=1).round().tolist() == [0, 30, 0]


def test_later_years_change_nothing():
    earlier = survey(2020), survey(2021, lambda at: 0.005 * at)
    assert (shifts(*earlier) == shifts(*earlier, survey(2022, lambda at: 0.005 * at))[:2]).all()


def test_the_ends_of_contracts_are_no_pattern():
    """Each kilometre is at a level of its own, and by chance the levels recur a kilometre on."""
    levels, rng = np.random.default_rng(1).uniform(1, 3, 21), np.random.default_rng(2)
    start, rough_spots = 100.0 * np.arange(200), rng.lognormal(0, 0.03, 200)
    earlier, later = (
        Profile(start, start + 100, level.repeat(10) * rough_spots * rng.lognormal(0, 0.03, 200))
        for level in (levels[1:], levels[:-1])
    )
    assert drift_of(later, [earlier]) is None

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pavedesk.domain.forecast import LEVEL_WEIGHTS, P50
from pavedesk.domain.indicators import Indicator
from pavedesk.domain.limits import Limits, Rule
from pavedesk.programme.budgets import study_budgets
from pavedesk.programme.inputs.catalogue import Catalogue, default_catalogue
from pavedesk.programme.inputs.choices import Choice
from pavedesk.programme.inputs.settings import ProgrammeSettings
from pavedesk.programme.measures.condition import under_works
from pavedesk.programme.measures.score import Scale
from pavedesk.programme.meeting.holding import holding_for
from pavedesk.programme.planner import Planner
from pavedesk.programme.problem.setup import problem_of
from pavedesk.programme.problem.stretches import cut_stretches
from pavedesk.referencing.locator import Locator
from pavedesk.referencing.place import Place
from pavedesk.runtime.errors import Refusal
from tests.networks import forecast_of, network_of
from tests.programmes import OVERLAY, along_a_road, pci_network, plan_programme, planned, problem_for

PLENTY = 1e6


def why_not(programme):
    return dict(zip(programme.left_out["section_id"], programme.left_out["reason"], strict=True))


def test_benefit_by_hand():
    # The overlay takes PCI 47 to 97, and it loses 5 a year: 87, 72, 57 and 47 in the middle of each three years after
    # the programme. From the eleventh year on, each counts 30% less. Money is valued at a quarter of 4 × 40 points.
    wear = 50 + 3 * (40 + 25 + 10)
    programme = planned(pci_network([47], length_m=2000.0), PLENTY, poor_weight=0)
    assert programme.projects["benefit"].item() == pytest.approx(2 * wear, rel=1e-4)
    assert programme.benefit == pytest.approx(2 * (wear - 40), rel=1e-4)
    # With a limit of 57, a road that starts at 50 is kept from being poor for nine years, which counts 40 points each.
    plain, weighted = (planned(pci_network([50]), PLENTY, poor_weight=weight).benefit for weight in (0, 1))
    assert weighted - plain == pytest.approx(40 * 9, rel=1e-4)
    assert programme.works["cost"].tolist() == [2000]
    last = programme.by_year.iloc[-1]
    assert (last["score"], last["score_untreated"]) == pytest.approx((100, 26.667), abs=1e-3)


def test_the_spread_counts_and_not_the_median_alone():
    sure, unsure = (planned(pci_network([75]), PLENTY, spread=spread).benefit for spread in (1e-6, 10))
    assert unsure > 1.05 * sure


def test_a_score_and_its_level_are_inverse():
    scale = Scale.of(0.0, np.array([2.0, 3.0]), np.array([4.0, 3.0]))
    for score in (0, 25, 40, 63, 80, 100):
        assert scale.score(scale.level(score)) == pytest.approx([score] * 2, abs=1e-3)


def test_costs_follow_width_then_lanes_then_the_assumption_and_inflation():
    network = pci_network([50] * 3, length_m=1000.0, width_m=[7.0, np.nan, np.nan], lanes=[9, 3, np.nan])
    programme = planned(network, [0, PLENTY], lane_width_m=3.5, lanes=4, inflation=0.1)
    assert programme.works.sort_values("section_id")["cost"].tolist() == [2200, 3300, 4400]
    assert programme.gaps.no_lanes == 1


def test_lanes_that_are_surveyed_side_by_side_are_each_paid_once():
    network = pci_network([50] * 2, route="A1", lane=["1", "2"], from_m=0.0, to_m=1000.0, lanes=2.0)
    assert planned(network, PLENTY).works["cost"].tolist() == [1000, 1000]


def test_a_lane_stands_for_the_whole_width_where_no_other_was_surveyed_beside_it():
    places = {"lane": ["1", "1", "2"], "from_m": [0.0, 1000, 1000], "to_m": [1000.0, 2000, 2000]}
    for lanes, costs in ((np.nan, [2000, 1000, 1000]), (4.0, [4000, 2000, 2000])):
        network = pci_network([50] * 3, route="A1", lanes=lanes, **places)
        assert planned(network, PLENTY, lanes=2).works.sort_values("section_id")["cost"].tolist() == costs


def test_a_section_with_no_length_counts_as_a_typical_one():
    programme = planned(pci_network([50] * 3, length_m=[300, 500, np.nan]), PLENTY)
    assert sorted(programme.works["cost"]) == [300, 400, 500]
    assert (programme.gaps.no_length, programme.gaps.assumed_length_m) == (1, 400)


def test_rounded_section_costs_never_overspend():
    # Each section costs 10.6, exported as 11, so the project's 53 becomes 55.
    network, treatment = pci_network([50] * 5, **along_a_road(5)), replace(OVERLAY, unit_cost=106)
    assert planned(network, 54.9, [treatment]).works.empty
    assert planned(network, 55, [treatment]).works["cost"].sum() == 55


def test_a_road_may_be_treated_twice_but_keeps_its_spacing():
    years = planned(pci_network([50]), [PLENTY] * 12, fall=2).works["year"].tolist()
    assert len(years) == 2
    assert years[1] - years[0] >= OVERLAY.spacing


@pytest.mark.parametrize(
    ("kind", "status", "first"),
    [
        ("major", "", 2026),
        ("unknown", "", 2026),
        ("partial", "proposed", 2021),
        ("partial", "", 2021),
        ("major", "dismissed", 2021),
    ],
)
def test_a_road_that_was_just_paved_waits(kind, status, first):
    network = pci_network([50], works=[("S0", "2018-08-01", kind)])
    network = replace(network, works=network.works.assign(status=status))
    assert planned(network, [PLENTY] * 6, most_works=1, discount=0.2).works["year"].tolist() == [first]


def test_neighbours_join_into_projects_cut_where_the_road_changes():
    programme = planned(pci_network([90] * 7 + [50] * 12 + [90] * 6, **along_a_road(25)), PLENTY)
    assert programme.projects[["from_m", "to_m", "sections"]].to_numpy().tolist() == [[700, 1900, 12]]
    assert programme.works["project_id"].nunique() == 1


def test_a_project_passes_over_a_short_piece_that_was_just_paved():
    network = pci_network([50] * 11, works=[("S5", "2019-08-01", "major")], **along_a_road(11))
    programme = planned(network, PLENTY)
    assert programme.projects["sections"].tolist() == [10]
    assert "pass over" in why_not(programme)["S5"]
    pin = Choice("pin", Locator(network.sections).place_of(programme.works), 2021, "Overlay")
    assert planned(network, PLENTY, choices=[pin]).projects[["sections", "status"]].to_numpy().tolist() == [
        [10, "Pinned"]
    ]


def test_a_choice_hangs_on_ids_where_chainage_starts_again():
    network = pci_network([50] * 3, route="A1", from_m=[0, 0, 1000], to_m=[1000, 900, 2000])
    assert Locator(network.sections).places_of([0]) == [Place(("S0",))]
    assert Locator(network.sections).places_of([2]) == [Place((), "A1", "", "", 1000, 2000)]


@given(st.integers(0, 10**6))
def test_every_stretch_of_a_long_road_can_be_let(seed):
    rng = np.random.default_rng(seed)
    length = rng.choice([10.0, 100.0, 700.0], 80, p=[0.5, 0.45, 0.05])
    places = pd.DataFrame({"route": "A1", "direction": "", "lane": "", "to_m": length.cumsum(), "length_m": length})
    kind, paved = (rng.random(80) < 0.05).cumsum() % 2, rng.choice([2010, 2019], 80, p=[0.9, 0.1])
    places = places.assign(
        from_m=places["to_m"] - length, kind=kind, paved=paved, fixed=False, score=70, last_score=50
    ).sample(frac=1, random_state=0)
    stretches = cut_stretches(places, rng.random((80, 2)), 500)
    assert (stretches.total(length) >= 500).all()
    assert (stretches.reduce(np.maximum, kind) == stretches.reduce(np.minimum, kind)).all()
    assert sorted([*stretches.sections, *stretches.passed_over, *stretches.too_short]) == list(range(80))


def test_every_section_left_out_says_why():
    network = pci_network(
        [95, 50, 50, 50, 50, 50, 70, 40],
        works=[("S1", "2019-08-01", "major")],
        pavement_type=["", "", "Gravel", "", "", "", "", ""],
        length_m=[1000.0] * 5 + [9000, 1000, 1000],
    )
    network = replace(network, readings=network.readings[network.readings["section"] != 4])
    choices = [Choice("exclude", Place(("S3",)), note="to be handed over")]
    reasons = why_not(planned(network, 1000, [replace(OVERLAY, pavement_types=("asphalt",))], choices))
    expected = [
        "not due any treatment",
        "paved in 2019",
        "type of pavement",
        "handed over",
        "no forecast",
        "fits in one",
        "does more",
    ]
    assert len(reasons) == len(expected)
    for number, words in enumerate(expected):
        assert words in reasons[f"S{number}"]


def test_a_delay_that_would_need_a_heavier_treatment_says_what_that_costs():
    light = replace(OVERLAY, name="Thin", unit_cost=200, pci_range=(62, 77))
    project = planned(pci_network([68]), 200, [light, OVERLAY], fall=5).projects.iloc[0]
    assert project["why_now"] == "It is the last year in which this treatment will do."
    assert project["delay"] == "A year's delay would call for Overlay, at $800 more."


def test_an_old_survey_is_marked_or_left_out():
    network = network_of([("new", "2020-07-01", "pci", 50), ("old", "2012-07-01", "pci", 50)])
    works = planned(network, PLENTY).works.set_index("section_id")
    assert works["old_survey"].to_dict() == {"new": False, "old": True}
    assert "Old survey (2012)" in works["reason"]["old"]
    assert "survey is old" in why_not(planned(network, PLENTY, skip_old_surveys=True))["old"]


def test_committed_works_are_paid_first_at_their_contract_sum():
    network = pci_network([95] * 3 + [50] * 5, **along_a_road(8))
    contract = Choice("commit", Place(route="a1", from_m=0, to_m=300), 2021, "Overlay", 1000)
    short, enough = (planned(network, money, choices=[contract]) for money in (1499, 1500))
    assert short.works["cost"].tolist() == [333, 334, 333, 100, 100, 100]  # and a phase of the rest
    assert enough.projects[["status", "cost"]].to_numpy().tolist() == [["Committed", 1000], ["", 500]]
    with pytest.raises(Refusal, match="in 2021 by 100 USD"):
        planned(network, 900, choices=[contract])


@pytest.mark.parametrize(("kind", "cost", "total"), [("commit", 700, 1700), ("pin", None, 1000)])
def test_a_contract_is_paid_in_full_where_another_choice_shares_its_section(kind, cost, total):
    choices = [
        Choice("commit", Place(route="A1", from_m=0, to_m=200), 2021, "Overlay", 1000),
        Choice(kind, Place(route="A1", from_m=700, to_m=900), 2021, "Overlay", cost),
    ]
    programme = planned(pci_network([95], **along_a_road(1, 9000.0)), PLENTY, choices=choices)
    assert programme.projects[["status", "cost"]].to_numpy().tolist() == [["Committed", total]]


def test_works_committed_for_a_year_before_the_programme_are_taken_as_done():
    # From 97 in 2021 the road wears back to 57 in ten years: 93 in 2022, which scores 96.
    contract = Choice("commit", Place(("S0",)), 2021, "Overlay")
    programme = planned(pci_network([57]), PLENTY, choices=[contract], first_year=2022)
    assert programme.by_year["score"].tolist() == pytest.approx([100, 96], abs=1e-2)
    assert (programme.by_year["backlog"].iat[-1], programme.cost) == (0, 0)
    # A later survey has already seen what they did.
    surveyed = planned(pci_network([57]), PLENTY, choices=[replace(contract, year=2020)])
    assert surveyed.by_year["score"].tolist() == pytest.approx([40, 40], abs=1e-2)


def test_a_year_with_no_money_is_not_said_to_spend_it_better():
    project = planned(pci_network([50]), [0, PLENTY], discount=0.2).projects.iloc[0]
    assert project["why_now"] == "The year before has too little money for it."


def test_a_pin_keeps_other_works_away_and_a_deferral_holds_them_back():
    choices = [Choice("pin", Place(("S0",)), 2024, "Overlay"), Choice("defer", Place(("S1",)), 2023)]
    works = planned(pci_network([50, 50]), [PLENTY] * 5, choices=choices, discount=0.2).works
    assert works[["section_id", "year"]].to_numpy().tolist() == [["S1", 2023], ["S0", 2024]]


def test_a_pin_on_a_road_that_was_paved_since_is_questioned():
    network = pci_network([90], works=[("S0", "2020-05-01", "major")])
    programme = planned(network, PLENTY, choices=[Choice("pin", Place(("S0",)), 2021, "Overlay")])
    assert "paved in 2020" in programme.projects["caution"].item()


def test_a_further_trigger_is_in_the_indicators_own_units():
    programme = planned(pci_network([45, 55, 65]), PLENTY, [replace(OVERLAY, triggers={"pci": (50, 60)})])
    assert programme.works["section_id"].tolist() == ["S1"]


def test_a_projects_own_indicator_is_planned_by_its_own_limit():
    grip = Indicator("grip", "Grip", "", 0, 1, higher_is_worse=False)
    network = network_of(
        [(name, "2020-07-01", "grip", value) for name, value in (("bare", 0.3), ("fine", 0.7))],
        indicators={"grip": grip},
    )
    given = network, {"grip": forecast_of(network, "grip", -0.001, 0.01)}
    rest = default_catalogue(), ProgrammeSettings((PLENTY,), years=2)
    programme = plan_programme(problem_of(*given, Limits((Rule("grip", 0.35, 0.5),)), *rest))
    assert set(programme.works["section_id"]) == {"bare"}
    after = under_works(given[1]["grip"], programme.responses["grip"], programme.works.assign(section=0), [2022])
    assert after.quantiles(2022)[P50, 0] > 0.5
    assert (np.diff(after.grid, axis=1) >= 0).all()
    with pytest.raises(Refusal, match="No limit is set for Grip"):
        problem_of(*given, Limits(), *rest)


def test_the_holding_budget_holds_and_much_less_does_not():
    network = pci_network(np.linspace(55, 85, 30))
    problem = problem_for(network, [1000] * 4, fall=2)
    programme = plan_programme(problem)
    planner = Planner.of(problem)
    study, today = study_budgets(planner, programme, holding_for(planner).need), programme.by_year["mean_pci"].iat[0]
    assert study.budgets["benefit"].is_monotonic_increasing
    assert study.budgets["budget"].tolist() == [0, 500, 800, 1000, 1200, 1500]
    enough, less = (planned(network, [share * study.holding] * 4, fall=2) for share in (1, 0.95))
    assert less.by_year["mean_pci"].iat[-1] < today <= enough.by_year["mean_pci"].iat[-1]


@pytest.mark.parametrize(
    ("budgets", "ending"),
    [
        ([500], "cost, but the year's budget has too little left."),
        ([500, 0, 0, PLENTY], "too little left, and it would displace or lessen the works of 2024."),
    ],
)
def test_a_reason_says_why_a_treatment_of_better_value_was_passed_over(budgets, ending):
    seal = replace(OVERLAY, name="Seal", treatment_class="routine", unit_cost=400, life=2, effects={"pci": 0.1})
    first = planned(pci_network([57], length_m=1000.0), budgets, (seal, OVERLAY)).projects.iloc[0]
    assert (first["treatment"], first["year"]) == ("Seal", 2021)
    assert first["why_this"].endswith(ending)


def test_a_reason_tells_the_score_from_a_pci_and_does_not_excuse_a_worse_treatment():
    dear = replace(OVERLAY, name="Dear overlay", unit_cost=2000)
    (reason,) = planned(pci_network([67.2], length_m=1000.0), 1500, (OVERLAY, dear)).projects["why_this"]
    assert reason == "PCI will be fair (about 67). Dear overlay would give 100% of the benefit for 2.0 times the cost."


def test_only_cracks_call_for_sealing_and_deep_ruts_rule_it_out():
    # Ruts of 6 mm are like PCI 67, and 9 mm like 58. Cracking of 3% is like 77.
    roads = {"ruts only": (6, 0.1), "cracks only": (2, 3), "both": (6, 3), "too rutted": (9, 3)}
    network = network_of(
        [
            (name, "2020-07-01", indicator, value)
            for name, values in roads.items()
            for indicator, value in zip(("rut", "cracking"), values, strict=True)
        ]
    )
    forecasts = {name: forecast_of(network, name, 0.0, 1e-6) for name in ("rut", "cracking")}
    limits = Limits((Rule("rut", 10, 5), Rule("cracking", 20, 5)))
    catalogue = Catalogue(default_catalogue().treatments[:1], "USD")
    programme = plan_programme(
        problem_of(network, forecasts, limits, catalogue, ProgrammeSettings((PLENTY,), years=1, least_value=0))
    )
    assert sorted(programme.works["section_id"]) == ["both", "cracks only"]


def test_no_outcome_past_the_band_lifts_a_mean():
    assert pytest.approx(1) == LEVEL_WEIGHTS @ [0.1, 0.5, 1, 1, 1, 1, 1, 9, 30]
    assert LEVEL_WEIGHTS @ np.arange(9) == pytest.approx(4)

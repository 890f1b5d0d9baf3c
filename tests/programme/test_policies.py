"""Aims, the value of money, standards, shares, funds and the approved programme."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from pavedesk.domain.limits import Limits, Rule
from pavedesk.programme.inputs.catalogue import Catalogue
from pavedesk.programme.inputs.choices import Choice
from pavedesk.programme.inputs.settings import METHODS, ProgrammeSettings
from pavedesk.programme.outlook import condition_in
from pavedesk.programme.planner import Planner
from pavedesk.programme.problem.setup import problem_of
from pavedesk.programme.solver import strategies
from pavedesk.referencing.place import Place
from pavedesk.reports.programme.review import review
from pavedesk.reports.programme.summary import headline
from pavedesk.runtime.errors import Refusal
from tests.networks import forecast_of, network_of
from tests.programmes import OVERLAY, PCI_LIMITS, along_a_road, pci_network, plan_programme, planned, problem_for

PLENTY = 1e6


def treated(programme):
    return sorted(programme.works["section_id"])


def counted(network, aadt):
    return replace(network, yearly=network.readings[["section"]].assign(year=2020, aadt=aadt))


def rough_roads(values, aadt, **settings):
    readings = [(f"S{number}", "2020-07-01", "iri", value) for number, value in enumerate(values)]
    network = counted(network_of(readings), aadt)
    overlay = replace(OVERLAY, unit_cost=20_000, effects={"iri": 1.0})
    asked = ProgrammeSettings((PLENTY,), years=1, lanes=1, discount=0, **settings)
    forecasts, limits = {"iri": forecast_of(network, "iri", 0.0, 1e-6)}, Limits((Rule("iri", 2.7, 1.5),))
    return plan_programme(problem_of(network, forecasts, limits, Catalogue((overlay,), "USD"), asked))


def test_a_wide_road_is_as_good_a_buy_as_a_narrow_one_and_means_are_by_area():
    programme = planned(pci_network([50, 50, 90], lanes=[1.0, 3.0, 4.0]), PLENTY)
    assert programme.projects["value"].iat[0] == pytest.approx(programme.projects["value"].iat[1])
    start = programme.by_year.iloc[0]
    assert (start["mean_pci"], start["poor"]) == pytest.approx((70, 0.5), abs=1e-3)


def test_the_class_stands_in_for_traffic_and_the_agency_can_weigh_it():
    network = pci_network([50, 50], road_class=["Residential", "AR - Arterial"])
    assert treated(planned(network, 1000)) == ["S1"]
    assert treated(planned(network, 1000, class_weights="residential=20")) == ["S0"]


def test_each_aim_picks_its_own_road():
    # Two narrow roads that are just poor, a wide one that is far past it, and a wide, busy, fair one.
    network = counted(pci_network([55, 55, 10, 60], lanes=[0.9, 0.9, 1.7, 1.8]), [100, 100, 100, 90_000])
    picks = {aim: treated(planned(network, 1800, aim=aim)) for aim in ("balanced", "condition")}
    assert picks == {"balanced": ["S3"], "condition": ["S2"]}
    # A road that is left at its old condition after ten years is poor again either way, so the larger area wins.
    assert treated(planned(network, 1800, aim="poor")) == ["S0", "S1"]


def test_road_users_costs_by_hand():
    # 9,200 cars burn 2% of 0.083 L/km more for each m/km, and 800 trucks 1.5% of 0.447. Repairs are 10% up at 4 m/km.
    litres = 365 * (9200 * 0.083 * 0.02 + 800 * 0.447 * 0.015) * 3
    repairs = 365 * (9200 + 3 * 800) * 0.04 * 0.1
    start, after = (rough_roads([4.0], [10_000], fuel_price=2).by_year.iloc[row] for row in (0, 1))
    assert start["user_cost"] == pytest.approx(2 * litres + repairs, rel=1e-3)
    assert start["user_co2_t"] == pytest.approx(3 * 365 * (15.272 * 2.35 + 5.364 * 2.64) / 1000, rel=1e-3)
    assert after["user_cost"] == pytest.approx(0, abs=1)
    assert after["works_co2_t"] == pytest.approx(3657.6 * 50 * 0.127 / 1000)


def test_the_least_cost_aim_treats_only_a_road_whose_users_save_more_than_the_price():
    assert treated(rough_roads([4.0, 4.0], [10_000, 100], aim="cost")) == ["S0"]
    with pytest.raises(Refusal, match="vehicles a day"):
        rough_roads([4.0, 4.0], [10_000, np.nan], aim="cost")
    assert np.isnan(planned(pci_network([50]), PLENTY).by_year["user_cost"]).all()


@pytest.mark.parametrize("method", METHODS)
def test_works_that_are_not_worth_their_price_are_left_and_the_plan_says_so(method):
    network = counted(pci_network([76, 76, 76]), [10_000, 10_000, 10])
    programme = planned(network, 5000, method=method)
    assert treated(programme) == ["S0", "S1"]
    assert programme.unspent.poor_value == 3000
    assert "worth their price" in programme.left_out["reason"].item()
    assert len(planned(network, 5000, method=method, least_value=0).works) == 3


def test_poor_roads_that_wait_are_named_with_the_reason_for_the_money_left():
    programme = planned(pci_network([50, 50]), [999, 1000])
    assert review(programme, "metric") == [
        "$999 is left unspent, since the next project does not fit into what its year has left.",
        "Of 2 sections past a limit in 2021, 0 will be treated that year, 1 later, and 1 not at all. Each one's reason "
        "says why.",
    ]
    assert headline(planned(pci_network([50]), 999), "metric") == "No works, although a limit is passed on 1 section."


def test_a_short_poor_piece_is_planned():
    types = ["Asphalt"] * 5 + ["Concrete"] + ["Asphalt"] * 5
    network = pci_network([95] * 5 + [40] + [95] * 5, pavement_type=types, **along_a_road(11))
    for_each = [replace(OVERLAY, name=name, pavement_types=(name,)) for name in ("asphalt", "concrete")]
    assert treated(planned(network, PLENTY, for_each)) == ["S5"]
    # Also where only its condition sets it apart.
    projects = planned(network, PLENTY).projects
    assert projects[["from_m", "to_m", "short"]].to_numpy().tolist() == [[500, 600, True]]


@pytest.mark.parametrize("method", METHODS)
def test_a_standard_comes_first_and_a_road_that_must_wait_gets_a_stop_gap(method):
    network = counted(pci_network([30, 30, 45], district=["N", "N", "S"]), [10, 10, 90_000])
    asked = {"standards": "district:N=pci:40", "method": method}
    met = planned(network, 2000, **asked)
    assert (treated(met), met.standards[0].failing_m) == (["S0", "S1"], 0)
    assert met.standards[0].benefit_lost > 0.5 or method == "worst-first"  # which takes those two anyway

    short = planned(network, 1050, **asked)
    (result,) = short.standards
    assert sorted(short.works["treatment"]) == ["Overlay", "Stop-gap patching"]
    assert (result.failing_m, result.patched_m, result.needs, result.beyond_help_m) == (1000, 1000, 1000, 0)
    assert short.projects["reason"].str.endswith("while a full repair must wait.").sum() == 1
    assert "not met on" in " ".join(review(short, "metric"))


def test_a_standard_allows_its_years_and_tells_what_no_money_can_meet():
    asked = {"stop_gap": 0, "choices": [Choice("defer", Place(("S0",)), 2023)]}
    results = [planned(pci_network([30]), [PLENTY] * 4, standards=f"pci:40:{n}", **asked).standards[0] for n in (1, 2)]
    assert [(each.failing_m, each.beyond_help_m, each.needs) for each in results] == [(1000, 1000, 0), (0, 0, 0)]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("share", "south"), [("district:s=30%", 3), ("District:N=0:60%", 4)])
def test_a_share_holds_and_has_its_price(method, share, south):
    network = pci_network([40] * 12 + [65] * 12, district=["N"] * 12 + ["S"] * 12)
    programme = planned(network, 10_000, shares=share, method=method)
    assert (programme.cost, sum(int(name[1:]) >= 12 for name in treated(programme))) == (10_000, south)
    assert 0.1 < programme.shares[0].benefit_lost < 0.4
    assert "within" in review(programme, "metric")[-1]


def test_a_share_may_be_for_a_class_of_treatment_and_counts_committed_works():
    seal = replace(
        OVERLAY, name="Seal", treatment_class="surface", unit_cost=500, pci_range=(67, 92), effects={"pci": 0.3}
    )
    network, contract = pci_network([40] * 4 + [80] * 4), [Choice("commit", Place(("S0",)), 2021, "Overlay")]
    asked = {"choices": contract, "shares": "treatment_class:surface=50%"}
    assert planned(network, 4000, (OVERLAY, seal), **asked).shares[0].reached == 0.5
    missed = planned(network, 1500, (OVERLAY, seal), **asked)
    assert "33.3% of the spending, which misses" in review(missed, "metric")[-1]


@pytest.mark.parametrize("method", METHODS)
def test_a_fund_pays_only_for_its_own_works_and_the_general_money_for_any(method):
    network = pci_network([40] * 5 + [65] * 2, district=["N"] * 5 + ["S"] * 2)
    south = planned(network, 5000, funds="district:S=3000:Grant", method=method)
    assert (south.cost, south.funds[0].drawn, south.unspent.ruled_out) == (4000, 2000, 1000)
    north = planned(network, 5000, funds="district:N=3000", method=method)
    assert (treated(north), north.funds[0].benefit_lost) == (["S0", "S1", "S2", "S3", "S4"], 0)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"shares": "district:N=20"}, "is no share"),
        ({"shares": "district:N=40%:20%"}, "cannot be met"),
        ({"shares": "district:N=50%; district:S=50%"}, "add up to 100%"),
        ({"shares": "ward:N=20%"}, "no column 'ward'"),
        ({"shares": "district:W=20%"}, "Nothing has 'W'"),
        ({"funds": "district:N=2M"}, "more than the budget"),
        ({"funds": "district:S=1M", "choices": [Choice("pin", Place(("S0",)), 2021, "Overlay")]}, "set aside"),
        ({"standards": "iri:4m/km"}, "no forecast"),
        ({"standards": "pci:140"}, "cannot be 140"),
        ({"class_weights": "Local=0; Arterial=2"}, "is no weight"),
    ],
)
def test_a_policy_that_cannot_hold_is_refused(settings, cause):
    with pytest.raises(Refusal, match=cause):
        planned(pci_network([50, 50], district=["N", "S"]), PLENTY, **settings)


def test_a_standards_level_needs_its_unit():
    assert rough_roads([2.0], [100], standards="iri:120in/mi").standards[0].failing_m == 0
    with pytest.raises(Refusal, match="cannot be read"):
        rough_roads([2.0], [100], standards="iri:4")


@pytest.mark.parametrize(("rival", "kept"), [(49, 1), (5, 0)])
def test_approved_works_move_only_for_a_real_gain(rival, kept):
    approved = planned(pci_network([50, 51]), 1000)
    network = pci_network([50, rival])
    forecasts, inputs = {"pci": forecast_of(network, "pci", 0.0, 1e-6)}, (approved.catalogue, approved.settings)
    settings = replace(inputs[1], poor_weight=0)
    later = plan_programme(problem_of(network, forecasts, PCI_LIMITS, inputs[0], settings, approved=approved))
    assert (treated(approved), later.approved_kept) == (["S0"], kept)


@pytest.mark.parametrize(
    ("today", "month", "first"),
    [("2024-03-01", 1, 2024), ("2024-03-01", 4, 2023), ("2024-07-01", 7, 2024), ("2024-10-01", 10, 2025)],
)
def test_a_plan_starts_in_the_current_fiscal_year_unless_told_otherwise(monkeypatch, today, month, first):
    monkeypatch.setattr("pavedesk.programme.inputs.settings.today", lambda: date.fromisoformat(today))
    programme = planned(pci_network([50]), PLENTY, fiscal_month=month, fall=1)
    assert programme.by_year["year"].tolist() == [first - 1, first]
    assert programme.by_year["mean_pci"].iat[0] == pytest.approx(50 - (first - 2021), abs=1e-3)
    assert programme.settings.first_day(first) <= date.fromisoformat(today) < programme.settings.first_day(first + 1)
    assert planned(pci_network([50]), PLENTY, first_year=2021).first_year == 2021


def test_a_survey_too_old_for_the_forecast_to_reach_the_plan_is_refused(monkeypatch):
    monkeypatch.setattr("pavedesk.programme.inputs.settings.today", lambda: date(2045, 1, 1))
    with pytest.raises(Refusal, match="reaches 2050 and not 2054"):
        planned(pci_network([50]), [PLENTY] * 10)


def test_a_narrow_search_comes_near_the_full_one_and_says_that_it_is_narrow(monkeypatch):
    treatments = [
        replace(OVERLAY, name=f"T{n}", unit_cost=200 * n, life=2 + n, spacing=3, effects={"pci": 0.3 + n / 10})
        for n in range(1, 7)
    ]
    problem = problem_for(pci_network(np.linspace(50, 90, 12)), [2500] * 10, treatments, fall=2)
    full = Planner.of(problem)
    monkeypatch.setattr(strategies, "_EFFORT", 1)
    monkeypatch.setattr(strategies, "_FEW", 0)
    narrow = Planner.of(problem)
    assert (full.complete, narrow.complete) == (True, False)
    assert len(narrow.pool) < len(full.pool) / 2
    assert narrow.solve(np.inf).benefit > 0.99 * full.solve(np.inf).benefit
    assert narrow.solve(2500, quick=True).upper_bound > 0.98 * full.solve(2500, quick=True).upper_bound


def test_condition_is_given_by_group():
    problem = problem_for(pci_network([40, 60, 90]), 1000)
    planner = Planner.of(problem)
    table = condition_in(problem, planner.works(planner.solve(1000)), [2021], groups=np.array([0, 0, 1]))
    assert table["mean_pci"].tolist() == pytest.approx([(97 + 60) / 2, 90], abs=1e-3)


@pytest.mark.parametrize("method", METHODS)
def test_least_shares_for_every_ward_hold_and_leave_little_unspent(method):
    rng = np.random.default_rng(0)
    network = pci_network(
        np.linspace(20, 70, 120), length_m=rng.uniform(100, 300, 120), district=np.repeat([*"1234"], 30)
    )
    programme = planned(network, 8000, method=method, shares=";".join(f"district:{n}=23%" for n in "1234"))
    assert min(each.reached for each in programme.shares) >= 0.23
    assert programme.cost > 7500

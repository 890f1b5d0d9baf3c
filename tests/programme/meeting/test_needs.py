import numpy as np
import pytest

from pavedesk.programme.inputs.catalogue import Treatment
from pavedesk.programme.inputs.choices import Choice
from pavedesk.programme.meeting.curve import curve_of
from pavedesk.programme.meeting.needs import need_for
from pavedesk.programme.meeting.side_by_side import results_of
from pavedesk.programme.meeting.targets import target_of
from pavedesk.programme.meeting.waiting import network_delay, project_delays
from pavedesk.programme.planner import Planner
from pavedesk.referencing.place import Place
from pavedesk.runtime.errors import Refusal
from tests.programmes import along_a_road, pci_network, plan_programme, planned, problem_for


def need(values, target, by=None, years=1, **settings):
    problem = problem_for(pci_network(values), [0] * years, **settings)
    return need_for(Planner.of(problem), target_of(target, problem, by))


@pytest.mark.parametrize(
    ("target", "by", "years", "budget"),
    [
        ("hold", None, 1, 0),
        ("pci=70", None, 1, 2000),
        ("poor=30%", None, 1, 3000),
        ("backlog=0", None, 1, 4000),
        ("backlog=0", None, 2, 2000),
        ("backlog=0", 2021, 2, 4000),
    ],
)
def test_needs_by_hand(target, by, years, budget):
    # Each overlay costs 1,000, and takes one of four roads from PCI 47 to 97.
    found = need([47] * 4, target, by, years)
    assert found.met
    assert 0.95 * found.budget <= budget <= found.budget


def test_a_target_is_met_in_every_year_from_its_own_and_not_with_less():
    values = np.linspace(50, 85, 30)
    found = need(values, "pci=72", 2022, 4, fall=2)
    enough, less = (planned(pci_network(values), [part * found.budget] * 4, fall=2).by_year for part in (1, 0.95))
    assert less["mean_pci"][2:].min() < 72 <= enough["mean_pci"][2:].min()


def test_what_cannot_be_reached_gives_the_nearest():
    found = need([47] * 4, "pci=99")
    assert not found.met
    assert (found.reached, found.budget) == pytest.approx((97, 4000), rel=0.02)


def test_works_of_little_value_are_taken_only_where_the_target_needs_them():
    assert not need([47, 75], "pci=80", least_value=2).any_value
    found = need([47, 75], "pci=90", least_value=2)
    assert found.met
    assert found.any_value


@pytest.mark.parametrize("text", ["poor=3", "poor=120%", "pci=170", "pci=70mm", "iri=2", "pci", "hold=3", "backlog=x"])
def test_a_target_that_is_unclear_is_refused(text):
    with pytest.raises(Refusal):
        need([47], text)


def test_life_and_value_by_hand_and_by_group():
    # At 2 points a year, PCI 70 of 2020 is under 57 from 2027. The other road is poor until its overlay, in 2022.
    problem = problem_for(pci_network([70, 47], district=["North", ""]), [0, 1000], fall=2)
    planner = Planner.of(problem)
    table = results_of(problem, planner.works(planner.solve([0, 1000])), "District", 10).set_index(["group", "year"])
    assert table.loc["North", "remaining_life"].tolist() == [7, 6, 5]
    assert table.loc["North", "asset_value"].tolist() == pytest.approx([700, 600, 500])
    assert table.loc["(not given)", "remaining_life"].tolist() == [0, 0, 8]
    assert table.loc["(not given)", "cost"].tolist() == [0, 0, 1000]


def test_the_curve_runs_from_nothing_to_all_that_is_worth_doing():
    curve = curve_of(Planner.of(problem_for(pci_network([47] * 4), 0)))
    assert curve.table["mean_pci"].tolist() == pytest.approx(
        (47 + 12.5 * (curve.table["budget"] // 1000)).tolist(), abs=0.01
    )
    assert (curve.along(0), curve.along(1)) == (0, 4000)
    assert curve.exact(2500)["mean_pci"] == pytest.approx(72, abs=0.01)


def test_waiting_by_hand():
    problem = problem_for(pci_network([47] * 2), [1100, 1100], inflation=0.1)
    programme = plan_programme(problem)
    delay = network_delay(Planner.of(problem), programme, 1)
    assert (delay.withheld, delay.spending, delay.backlog) == pytest.approx((1000, -1000, 1000), abs=1)
    assert project_delays(problem, programme)["delay_cost"].tolist() == [100, 110]
    assert delay.catch_up == pytest.approx(2200, rel=0.03)
    assert delay.catch_up_spending == 100


def test_a_project_that_waits_past_the_limit_joins_the_backlog():
    problem = problem_for(pci_network([60]), 1000, fall=2)
    assert project_delays(problem, plan_programme(problem))["backlog_growth"].tolist() == [1000]


@pytest.mark.parametrize("stored", [0, 900, 1e6])
def test_a_need_counts_phases_and_mobilisation_whatever_the_stored_budget(stored):
    # One stretch of 4 km costs 4,000. In four phases it takes 1,000 a year, and 50 for each year's contract.
    network = pci_network([47] * 4, **along_a_road(4, 1000.0))
    settings = {"project_length_m": 4000, "mobilisation": 50}
    problem = problem_for(network, [stored] * 4, **settings)
    found = need_for(Planner.of(problem), target_of("poor=1%", problem))
    assert 0.95 * found.budget <= 1050 <= found.budget
    assert planned(network, [found.budget] * 4, **settings).by_year["poor"].iat[-1] < 0.01


def test_a_need_is_measured_on_the_roads_that_its_phased_plan_treats():
    network = pci_network([47, 47, 47, 90], length_m=[6000.0, 500.0, 500.0, 2000.0])
    problem = problem_for(network, [0] * 4, most_phases=4)
    found = need_for(Planner.of(problem), target_of("pci=80", problem))
    reached = planned(network, [found.budget] * 4, most_phases=4).by_year["mean_pci"].iat[-1]
    assert found.reached == pytest.approx(reached) and reached >= 80


def test_a_backlog_that_no_budget_ends_is_cleared_at_a_twentieth():
    # One road of 41 is excluded, and 5% leaves room for one more.
    problem = problem_for(pci_network([47] * 41), 0, choices=[Choice("exclude", Place(("S0",)))])
    found = need_for(Planner.of(problem), target_of("backlog=0", problem))
    assert (found.met, found.clears) == (True, True)
    assert found.reached <= found.target.level == pytest.approx(2050, abs=1)
    assert 0.95 * found.budget <= 39_000 <= found.budget


def test_the_last_year_is_not_spent_on_light_works_done_early():
    # The road is due an overlay in 2023, at PCI 87. A seal before then would rule that out.
    seal = Treatment("Seal", "surface", 100, life=1, spacing=20, effects={"pci": 0.1})
    overlay = Treatment("Overlay", "major", 1000, life=10, spacing=20, effects={"pci": 1}, triggers={"pci": (0, 87.5)})
    asked = {"treatments": (seal, overlay), "fall": 1.0, "years": 2, "least_value": 0}
    last_chance, looking = (planned(pci_network([90]), 1000, look_ahead=n, **asked) for n in (0, 3))
    assert last_chance.works["treatment"].tolist() == ["Seal"]
    assert looking.works.empty
    assert "Overlay is foreseen for about 2023" in looking.left_out["reason"].iat[0]


@pytest.mark.parametrize(("roads", "half"), [(1, 6.408), (400, 6.408 * (0.2 + 0.8 / 400) ** 0.5)])
def test_the_band_of_the_mean_keeps_the_error_that_sections_share(roads, half):
    # Each road's own band is 1.2816 times its spread of 5, either way.
    year = planned(pci_network([57] * roads), 0, spread=5.0).by_year.iloc[-1]
    assert (year["mean_pci_p10"], year["mean_pci_p90"]) == pytest.approx((57 - half, 57 + half), abs=0.01)
    assert year["poor_p10"] < 0.27 < 0.73 < year["poor_p90"]

"""The one holding budget, one road's plan, and the budget meeting from Python."""

import pytest

import pavedesk
from pavedesk.workspace.programme import meeting
from pavedesk.workspace.programme.holding import budget_outlook, holding_of
from pavedesk.workspace.programme.inputs import in_currency
from pavedesk.workspace.programme.planning import make_plan
from pavedesk.workspace.programme.plans import STUDY
from pavedesk.workspace.programme.road import road_outlook, road_plan
from pavedesk.workspace.state.project import Workspace
from pavedesk.workspace.state.slots import CATALOGUE, SETTINGS
from tests.programmes import forecast_road


@pytest.fixture
def planned(workspace):
    draft = make_plan(forecast_road(workspace).snapshot, with_study=True, budgets=(2e5,), years=2)[0]
    workspace.apply(draft.change("Plan"))
    return workspace


def test_the_holding_budget_is_one_figure_and_outlives_only_a_change_of_budget(planned):
    snapshot = Workspace.open(planned.path).snapshot
    outlook = budget_outlook(snapshot)
    assert outlook.need.budget == snapshot.get(STUDY).holding == meeting.needs(snapshot).figures["budget"] > 0
    assert outlook.hold["mean_iri"].iat[-1] <= outlook.hold["mean_iri"].iat[0] < outlook.do_nothing["mean_iri"].iat[-1]
    assert holding_of(make_plan(snapshot, budgets=(3e5,))[0])
    assert not holding_of(make_plan(snapshot, years=3)[0])


def test_a_road_is_told_its_works_or_why_it_has_none(planned):
    good, poor = (road_plan(planned.snapshot, section) for section in (0, 29))
    assert (
        good.sentence
        == "No works are planned from 2021 to 2022. It is not due any treatment by 2022, when it will be good."
    )
    assert poor.sentence.startswith("Mill and overlay is planned for 2021, at about $")
    good, poor = (road_outlook(planned.snapshot, section) for section in (0, 29))
    assert good["p50"].equals(good["p50_untreated"])
    assert poor["p50"].iat[-1] < 2 < 3 < poor["p50_untreated"].iat[-1]


def test_the_budget_meeting_from_python(planned):
    project = pavedesk.Project.open(planned.path)
    plans = project.compare_plans(improve="iri=1.8").table.drop_duplicates("plan", keep="last").set_index("plan")
    assert plans.at["Hold", "budget"] == project.needs().figures["budget"]
    assert plans.at["Improve", "mean_iri"] <= 1.8 < plans.at["Do nothing", "mean_iri"]
    assert project.budget_curve().table["mean_iri"].iat[0] == pytest.approx(plans.at["Do nothing", "mean_iri"])
    assert project.cost_of_waiting().figures["network"]["withheld"] > 0
    with pytest.raises(pavedesk.Refusal, match="A replay needs surveys"):
        project.replay(2020)


def test_only_an_untouched_project_takes_another_currency(workspace):
    euros = in_currency(workspace.snapshot, "EUR")
    assert (euros.get(CATALOGUE).treatments[0].unit_cost, euros.get(SETTINGS).fuel_price) == (1400, 0.9)
    assert in_currency(euros, "JPY").get(CATALOGUE).currency == "EUR"

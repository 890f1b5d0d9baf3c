import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

from pavedesk import Project
from pavedesk.cli.main import main
from pavedesk.workspace.forecasts.models import train
from pavedesk.workspace.scenarios.networks import SCENARIOS, is_current, net_slot
from pavedesk.workspace.state.project import Workspace
from pavedesk.workspace.state.slots import LIMITS, NETWORK, PREFERENCES, Preferences, trained_indicators
from tests.scenarios.synthetic import CURVE, one_survey, treated_network


@pytest.fixture
def project(workspace):
    draft = workspace.snapshot.put(NETWORK, treated_network(sections=100))
    workspace.apply(train(draft, ["iri"], CURVE).change("Import"))
    return workspace.path


@pytest.fixture
def town(workspace):
    workspace.apply(workspace.snapshot.put(NETWORK, one_survey()).change("Import"))
    return workspace.path


def table(project, *words):
    output = project.with_suffix(".csv")
    assert main(["scenario", str(project), "--indicator", "iri", *words, "--output", str(output)]) == 0
    return pd.read_csv(output)


def test_one_row_a_year_whose_shares_sum_to_one(project):
    years = table(project, "--years", "6", "--treat", "Major:every=3", "--set", "Heavy-Traffic=2000")
    assert list(years)[:3] == ["year", "expected", "p_exceed"]
    assert years["year"].tolist() == list(range(7))
    np.testing.assert_allclose(years.filter(like="p[").sum(axis=1), 1, atol=1e-12)
    assert years.loc[years["expected"].diff() < 0, "year"].tolist() == [3, 6]


def test_a_limit_for_one_run_is_that_of_the_forecast_and_is_not_kept(project):
    forecast = Project.open(project).forecast(5, limits={"iri": 1.9}).query("year == 2024").set_index("section_id")
    assert table(project, "--limit", "iri=1.9")["p_exceed"][5] == pytest.approx(forecast["p_exceed"].mean(), abs=1e-4)
    assert not Workspace.open(project).snapshot.version(LIMITS)
    assert table(project, "--section", "S007")["expected"][5] == pytest.approx(forecast["p50"]["S007"], abs=1e-4)
    first_route = table(project, "--where", "route=R0")["expected"][5]
    assert first_route == pytest.approx(forecast["p50"][:20].mean(), abs=1e-4)


def test_an_expert_probability_moves_the_answer_until_it_is_reset(project):
    before = table(project)["expected"]
    assert table(project, "--expert", "1.5=0.95:100000")["expected"][5] > before[5] + 0.02
    pd.testing.assert_series_equal(table(project, "--reset")["expected"], before)


def test_it_prints_in_the_users_units(project, capsys):
    workspace = Workspace.open(project)
    workspace.apply(workspace.snapshot.put(PREFERENCES, Preferences("us")).change("Units"))
    start = table(project, "--change", "temperature=+3.6F")["expected"][0]
    printed = " ".join(capsys.readouterr().out.split())
    assert f"from {63.36 * start:.0f} in/mi" in printed
    assert "3.6 °F warmer: roads wear 4.1% faster" in printed


def test_a_town_with_one_survey_gets_an_answer_and_no_model_in_use(town, capsys):
    words = ["--change", "trucks=+20%:from=2040", "--compare", "Do nothing", "--json"]
    assert main(["scenario", str(town), *words]) == 0
    more, same = json.loads(capsys.readouterr().out)["scenarios"].values()
    assert more["effects"] == {"trucks": "assumed"}
    worse = [
        a["calendar_year"] for a, b in zip(more["years"], same["years"], strict=True) if a["expected"] < b["expected"]
    ]
    assert worse == list(range(2040, 2050))
    assert trained_indicators(Workspace.open(town).snapshot) == []
    assert main(["scenario", str(town), "--set", "age=3"]) == 2
    assert "surveyed twice" in capsys.readouterr().err


def test_a_change_is_carried_into_a_named_plan_that_wears_as_the_scenario_does(town):
    project = Project.open(town)
    project.train()
    project.plan(0, 10, first_year=2026)
    asked = project.scenario(change="trucks=+60%:from=2029", compare="Do nothing", plan="Quarry")
    assert "Assumed" in asked.summary
    plans = project.compare_plans().table.query("year == 2035").set_index("plan")["poor"]
    assert [plans["Quarry"], plans["Do nothing"]] == pytest.approx(asked.comparison["p_end"].tolist(), abs=1e-3)
    assert plans["Quarry"] > plans["Do nothing"] + 0.02


def test_the_stored_network_answers_without_a_search_until_the_limits_change(project, monkeypatch):
    first = table(project)
    monkeypatch.delattr("pavedesk.forecasting.bayes.structures.shortest_description")
    pd.testing.assert_frame_equal(table(project), first)
    workspace = Workspace.open(project)
    limits = workspace.snapshot.get(LIMITS).with_limit(treated_network().indicators["iri"], 2)
    workspace.apply(workspace.snapshot.put(LIMITS, limits).change("Limits"))
    assert not is_current(workspace.snapshot, net_slot("iri"))


def test_scenarios_are_saved_compared_exported_and_deleted(project, tmp_path):
    saved = table(project, "--treat", "surface:year=2", "--save", "=Seal")
    book = tmp_path / "compared.xlsx"
    assert main(["scenario", str(project), "--compare", "=seal", "--output", str(book)]) == 0
    rows = {row[0].value: row for row in openpyxl.load_workbook(book)["Comparison"].iter_rows()}
    assert rows["=Seal"][0].data_type == "s"
    assert rows["=Seal"][2].value == pytest.approx(saved["expected"].iloc[-1])
    assert rows["Do nothing"][2].value > rows["=Seal"][2].value
    table(project, "--delete", "=Seal")
    assert Workspace.open(project).snapshot.get(SCENARIOS) == {}


def test_settings_are_kept_and_described(project, capsys):
    table(project, "--edges", "iri=1.2,2", "--forbid", "age", "--without", "pci", "--assume", "partial=0.25")
    capsys.readouterr()
    assert main(["scenario", str(project), "--describe", "--validate", "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    network = summary["network"]
    assert network["variables"]["iri"] == ["up to 1.2", "1.2 to 2", "2 to 2.68", "over 2.68"]
    assert "pci" not in network["variables"]
    assert {"age", "change"} not in map(set, network["arcs"])
    assert network["works"][0] == {"works": "partial", "seen": 0, "recovery": 0.25, "source": "typed"}
    assert len(summary["validation"]["forward"]["methods"]) == 3


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--observe colour=red", "heavy_traffic"),
        ("--observe age=1 --observe AGE=9", "two states"),
        ("--treat overlay:year=1", "partial, surface, major"),
        ("--treat major:every=0", "Count years"),
        ("--treat major:year=2030", "Count years"),
        ("--treat major", "major:year=3"),
        ("--section nowhere", "no section 'nowhere'"),
        ("--indicator rut", "no readings of 'rut'"),
        ("--years 0", "from 1 to 40 years"),
        ("--classes 99", "limit"),
        ("--expert 1.5=30", "from 0 to 1"),
        ("--edges iri=95,170", "unit"),
        ("--forbid iri", "no arc"),
        ("--change trucks=20", "with its unit"),
        ("--change temperature=+5%", "wrong unit"),
        ("--change buses=+5%", "trucks, rain, temperature"),
        ("--change trucks=-120%", "limit"),
        ("--change trucks=+5%:from=3", "calendar year"),
        ("--change trucks=+5% --change trucks=+9%", "twice"),
        ("--plan Mine", "has none"),
        ("--plan Mine --change trucks=+5%", "no budget"),
        ("--scenario absent", "Do nothing"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(project, capsys, words, cause):
    output = project.with_suffix(".csv")
    assert main(["scenario", str(project), *words.split(), "--save", "A", "--output", str(output)]) == 2
    assert cause in capsys.readouterr().err
    assert not output.exists()
    assert Workspace.open(project).snapshot.keys() == ["model/iri", "network"]


def test_on_ltpp_waiting_costs_and_major_works_pay(real_data, tmp_path):
    project = tmp_path / "ltpp.pavedesk"
    assert main(["import", str(project), *map(str, sorted((real_data / "ltpp").glob("*.csv")))]) == 0
    assert main(["train", str(project), "--indicator", "iri", "--model", CURVE.model]) == 0
    nothing = table(project, "--years", "20")
    np.testing.assert_allclose(nothing.filter(like="p[").sum(axis=1), 1, atol=1e-12)
    assert nothing["expected"].is_monotonic_increasing
    assert table(project, "--years", "9", "--treat", "major:every=5")["expected"][9] < nothing["expected"][9]
    old, young = (table(project, "--observe", f"age={age}")["expected"][0] for age in ("max", "min"))
    assert old > young

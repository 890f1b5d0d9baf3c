from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pavedesk.forecasting import random_split
from pavedesk.forecasting.evaluation.splits import Sample
from pavedesk.forecasting.leaderboard import Run, leaderboard_of, run_model
from pavedesk.forecasting.models import steady_growth
from pavedesk.forecasting.registry import MODELS
from pavedesk.forecasting.results import Recipe
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import SILENT
from tests.forecasting.synthetic import wearing_network

ROUTE = np.repeat(np.arange(20), 50)


def run_of(model, misses, group=ROUTE, cutoff=2015, kept=slice(None)):
    cases = pd.DataFrame(
        {"section": np.arange(len(group)), "cutoff": cutoff, "year": 2016, "horizon": 1, "group": group}
    )
    cases = cases.assign(measured=10.0, p50=10.0 + misses, p10=9.0, p90=11.0, random=np.nan)
    return Run(Recipe(model), cases.iloc[kept])


def standings(*runs):
    return leaderboard_of(runs).standings.set_index("model")


def test_a_small_lead_on_every_route_wins_though_the_models_own_intervals_overlap():
    hard = 1.0 + ROUTE
    board = leaderboard_of([run_of("last-value", 1.1 * hard), run_of("gbdt", -hard)])
    table = board.standings.set_index("model")
    assert table["standing"].to_dict() == {"gbdt": "Best", "last-value": "Behind"}
    assert table.loc["gbdt", ["mae", "bias", "against_simple"]].tolist() == [10.5, -10.5, "better"]
    assert table.loc["gbdt", "mae_high"] > table.loc["last-value", "mae_low"]
    assert "9% less than the best simple method (last value)" in board.verdict


def test_a_lead_that_rests_on_one_route_is_a_tie_however_many_sections_it_has():
    misses = np.where(ROUTE == 0, 9.0, 1.0)
    board = leaderboard_of([run_of("last-value", misses), run_of("gbdt", 1.0), run_of("svr", 5.0)])
    assert board.standings["rank"].tolist() == [1, 1, 3]
    assert "tied for best" in board.verdict and "Nothing clearly beat" in board.verdict
    apart = np.arange(len(ROUTE))
    assert standings(run_of("last-value", misses, apart), run_of("gbdt", 1.0, apart))["rank"].tolist() == [1, 2]


def test_a_sure_but_trifling_lead_is_a_tie():
    assert standings(run_of("last-value", 1.01), run_of("gbdt", 1.0))["rank"].tolist() == [1, 1]


def test_a_single_route_is_resampled_in_stretches_and_not_given_a_sure_winner():
    one = np.zeros(len(ROUTE), dtype=int)
    board = leaderboard_of([run_of("last-value", np.where(ROUTE == 0, 9.0, 1.0), one), run_of("gbdt", 1.0, one)])
    assert board.standings["rank"].tolist() == [1, 1]
    assert "20 stretches" in " ".join(board.notes)


def test_all_are_scored_on_the_same_cases_and_one_with_too_few_is_not_ranked():
    easy_at_first = np.where(ROUTE < 15, 1.0, 9.0)
    table = standings(
        run_of("last-value", easy_at_first), run_of("gbdt", 2.0, kept=slice(750)), run_of("lstm", 0.0, kept=slice(100))
    )
    assert table["mae"].dropna().to_dict() == {"last-value": 1.0, "gbdt": 2.0}
    assert pd.isna(table.loc["lstm", "rank"]) and "only 100 of the 1,000" in table.loc["lstm", "reason"]


def test_too_short_a_history_is_refused():
    network = wearing_network(years=range(2010, 2012), indicators=("iri",))
    with pytest.raises(Refusal, match="too short"):
        leaderboard_of([run_model(Sample(network), "iri", Recipe("last-value"), SILENT)])


def test_a_model_that_fails_or_does_not_apply_says_why_and_takes_no_rank(monkeypatch):
    monkeypatch.setitem(MODELS, "steady-growth", replace(steady_growth.MODEL, fit=lambda *_: 1 / 0))
    network = wearing_network(sections=20, indicators=("iri",))
    models = ("last-value", "steady-growth", "mechanistic")
    table = standings(*(run_model(Sample(network), "iri", Recipe(model), SILENT) for model in models))
    assert table["standing"].tolist() == ["Best", "Failed", "Does not apply"]
    assert "division by zero" in table["reason"].iat[1] and "rut depth" in table["reason"].iat[2]
    assert table["mae"].isna().tolist() == [False, True, True]


def test_the_random_split_hides_what_it_scores_and_starts_where_the_forward_test_does(monkeypatch):
    pasts, fit_members = [], random_split.fit_members
    monkeypatch.setattr(random_split, "fit_members", lambda past, *rest: fit_members(pasts.append(past) or past, *rest))
    cases = run_model(Sample(wearing_network(indicators=("iri",))), "iri", Recipe("last-value"), SILENT).cases
    scored, history = cases.dropna(subset="random"), pasts[0].history
    assert 0.1 < len(scored) / len(cases) < 0.25
    assert not set(zip(scored.section, scored.year, strict=True)) & set(zip(history.section, history.year, strict=True))
    assert history.year.max() == 2018
    np.testing.assert_allclose(scored["random"], scored["p50"], rtol=1e-5)

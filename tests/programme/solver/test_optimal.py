"""The optimiser and the rules against exhaustive searches."""

import itertools
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit, logit

from pavedesk.programme.inputs.catalogue import Treatment
from pavedesk.programme.solver import optimal as optimiser
from pavedesk.programme.solver import prices
from pavedesk.programme.solver.constraints import Constraints
from pavedesk.programme.solver.rules import funded
from pavedesk.programme.solver.strategy_set import StrategySet
from pavedesk.runtime.progress import Cancelled, Silent
from tests.programmes import OVERLAY, pci_network, planned

SEEDS = st.integers(0, 10**6)
TREATMENTS = (
    Treatment("Seal", "routine", 150, life=2, spacing=2, pci_range=(59.5, 92), effects={"pci": 0.3}),
    Treatment("Overlay", "major", 1000, life=5, spacing=3, pci_range=(0, 74.5), effects={"pci": 0.8}),
)
YEARS, FALL, SPREAD, DISCOUNT, INFLATION = 4, 3.0, 3.0, 0.05, 0.1
LEVELS, POOR_WEIGHT, STANDARD = np.array([0.05, 0.25, 0.5, 0.75, 0.95]), 2, 55
ODDS = logit(LEVELS)


def pci_after(start, works, year):
    """The method of docs/planning-rules.md, written out for one road. Years count from the first of the programme."""

    if not works:
        return np.clip(start - FALL * (year + 1), 0, 100)
    *earlier, (done, treatment) = works
    without = pci_after(start, earlier, year)
    if year < done:
        return without
    if year > done + treatment.life:
        return np.maximum(without, pci_after(start, earlier, year - treatment.life))
    before = pci_after(start, earlier, done)
    removed = treatment.effects["pci"] * np.maximum(97 - before, 0) * (1 - (year - done) / treatment.life)
    return np.maximum(without, before + removed)


def loss(pci):
    """Of a lane-km in a year, from five quantiles: its wear, and 40 points for each weight of being poor."""
    at = min(max(np.searchsorted(pci, 57), 1), 4)
    odds = ODDS[at - 1] + (ODDS[at] - ODDS[at - 1]) * (57 - pci[at - 1]) / max(pci[at] - pci[at - 1], 1e-9)
    return (97 - pci) @ (0.15, 0.225, 0.25, 0.225, 0.15) + POOR_WEIGHT * 40 * expit(odds)


def benefit_of(start, works):
    outcomes, total = start + np.array([NormalDist(0, SPREAD).inv_cdf(p) for p in LEVELS]), 0
    for year in range(YEARS + 12):
        stands_for = year if year < 10 else year - (year - YEARS) % 3 + 1
        gain = loss(pci_after(outcomes, [], stands_for)) - loss(pci_after(outcomes, works, stands_for))
        total += gain / (1 + DISCOUNT) ** year * 0.7 ** max(year - 9, 0)
    return total


def every_strategy(start, km, least_value):
    """The net benefit, yearly cost and shortfall of each way to treat a road that its triggers and spacing allow."""
    for picks in itertools.product((None, *TREATMENTS), repeat=YEARS):
        works = [(year, treatment) for year, treatment in enumerate(picks) if treatment]
        due = all(t.pci_range[0] <= pci_after(start, works[:n], y) <= t.pci_range[1] for n, (y, t) in enumerate(works))
        spaced = all(
            later - first >= (b.spacing if a.treatment_class in ("major", b.treatment_class) else 2)
            for (first, a), (later, b) in itertools.combinations(works, 2)
        )
        if due and spaced:
            costs = np.array([round(t.unit_cost * km * (1 + INFLATION) ** y) if t else 0 for y, t in enumerate(picks)])
            present = costs @ ((1 + DISCOUNT) * (1 + INFLATION)) ** -np.arange(YEARS)
            under = np.array([pci_after(start, works, year) < STANDARD for year in range(YEARS)])
            net = km * benefit_of(start, works) - least_value * 4 * 40 / 1000 * present
            yield net, costs, km * (under[1:] & under[:-1]).sum()


def every_plan(menus, budgets):
    """The benefit, each road's cost and the shortfall of all plans within the budgets."""
    menus = [[np.array(column) for column in zip(*menu, strict=True)] for menu in menus]
    picks = np.indices([len(menu[0]) for menu in menus]).reshape(len(menus), -1)
    gains, costs, short = (np.array([m[n][pick] for m, pick in zip(menus, picks, strict=True)]) for n in range(3))
    fits = (costs.sum(axis=0) <= budgets).all(axis=1)
    return gains.sum(axis=0)[fits], costs.sum(axis=2)[:, fits], short.sum(axis=0)[fits]


@pytest.mark.parametrize("standard", ["", f"pci:{STANDARD}:1"])
@pytest.mark.parametrize("share", [(0, 1), (0.4, 0.7)])
@settings(max_examples=5)
@given(seed=SEEDS, least_value=st.sampled_from([0, 0.25, 3]))
def test_the_plan_matches_an_exhaustive_search_and_the_bound_is_never_below_it(standard, share, seed, least_value):
    rng = np.random.default_rng(seed)
    # High enough that no forecast reaches 0, where it would bend between the years that it holds.
    starts, km = rng.uniform(55, 85, 4), rng.uniform(0.5, 2, 4)
    budgets = rng.integers(0, 3000, YEARS)
    network = pci_network(starts, length_m=1000 * km, district=["N", "N", "S", "S"])
    benefit, costs, shortfall = every_plan(
        [every_strategy(*road, least_value) for road in zip(starts, km, strict=True)], budgets
    )
    north, spent = costs[:2].sum(axis=0), costs.sum(axis=0)
    allowed = (share[0] * spent <= north) & (north <= share[1] * spent)
    if standard:
        allowed &= shortfall <= shortfall[allowed].min() + 1e-9
    best = benefit[allowed].max()

    asked = {"fall": FALL, "spread": SPREAD, "discount": DISCOUNT, "inflation": INFLATION, "poor_weight": POOR_WEIGHT}
    asked |= {"standards": standard, "stop_gap": 0, "shares": f"district:N={share[0]:.0%}:{share[1]:.0%}"}
    programme = planned(network, budgets, TREATMENTS, least_value=least_value, **asked)

    assert programme.benefit == pytest.approx(best, rel=1e-4, abs=0.1)  # forecasts are held in single precision
    assert programme.upper_bound >= programme.benefit
    assert (programme.by_year["cost"][1:] <= budgets).all()
    assert not programme.cost or share[0] <= programme.shares[0].reached <= share[1]
    assert least_value or programme.projects["benefit"].sum() == pytest.approx(programme.benefit)


def yearly(budgets):
    return Constraints(np.eye(len(budgets)), budgets, len(budgets))


def random_menu(rng, roads, each, years):
    stretch = np.arange(roads).repeat(each)
    does = np.arange(len(stretch)) % each > 0
    cost = rng.integers(1, 100, (2, len(stretch))) * does * [[True] * len(stretch), rng.random(len(stretch)) < 0.4]
    first = rng.integers(0, years - 1, len(stretch))
    year = np.stack([first, np.full(len(stretch), years - 1)]) * (cost > 0)
    benefit = cost.sum(axis=0) * rng.uniform(0.5, 1.5, len(stretch))
    none = np.empty((0, len(stretch)))
    return StrategySet(stretch, benefit, stretch * each, benefit, (cost > 0) - 1, year, 1.0 * cost, year, none, none)


@pytest.mark.parametrize("guessed", [0, 0.2, 1, 5])
def test_any_guess_at_the_prices_ends_at_the_same_bound(guessed, monkeypatch):
    monkeypatch.setattr(prices, "_WORTH_SAMPLING", 100)
    monkeypatch.setattr(prices, "_SAMPLE", 100)
    pool, budgets = random_menu(np.random.default_rng(0), roads=400, each=12, years=3), yearly(np.full(3, 4000.0))
    cold = optimiser.optimal(pool, budgets, pool.nothing, quick=True)
    sampled = prices.sampled_prices(pool, budgets, pool.nothing, np.ones(len(pool), dtype=bool), Silent())
    warm = optimiser.optimal(pool, budgets, pool.nothing, quick=True, guess=guessed * sampled)

    assert sampled == pytest.approx(cold.prices, rel=0.1)
    assert warm.upper_bound == pytest.approx(cold.upper_bound, rel=1e-5)
    assert pool.benefit[warm.plan].sum() > 0.995 * warm.upper_bound
    assert pool.left(warm.plan, budgets).min() >= 0


@given(SEEDS, st.booleans())
def test_the_bound_holds_however_narrow_the_search(seed, narrow):
    rng = np.random.default_rng(seed)
    pool, budgets = random_menu(rng, roads=7, each=4, years=3), rng.integers(0, 200, 3).astype(float)
    lines = list(zip(pool.benefit, pool.uses(np.arange(len(pool)), yearly(budgets)), pool.benefit, strict=True))
    best = every_plan([lines[at : at + 4] for at in pool.nothing], budgets)[0].max()
    with pytest.MonkeyPatch.context() as patch:
        if narrow:
            patch.setattr(optimiser, "_IN_DOUBT", (1, 3))
            patch.setattr(optimiser, "_SMALL", 0)
        solution = optimiser.optimal(pool, yearly(budgets), pool.nothing)

    benefit = pool.benefit[solution.plan].sum()
    assert (pool.spent(solution.plan, 3) <= budgets).all()
    assert benefit <= best + 1e-9 <= solution.upper_bound + 2e-9
    assert narrow or benefit == pytest.approx(best)


def test_cancel_reaches_into_the_solver():
    class Impatient(Silent):
        def report(self, done, text=""):
            if text.startswith("Settling"):
                raise Cancelled

    pool = random_menu(np.random.default_rng(0), 40, 6, 4)
    with pytest.raises(Cancelled):
        optimiser.optimal(pool, yearly(np.full(4, 300.0)), pool.nothing, Impatient())


def test_identical_roads_fill_the_budget():
    programme = planned(pci_network([60] * 400, length_m=1000.0), [50_500] * 3)
    assert programme.by_year["cost"][1:].tolist() == [50_000] * 3


def test_a_list_is_funded_past_what_does_not_fit():
    left = np.array([10.0])
    assert funded(np.array([[6.0], [5], [3], [2], [1]]), left).tolist() == [0, 2, 4]
    assert left == 0


def test_worst_first_takes_the_worst_road_and_benefit_cost_the_best_buy():
    # The worst road is quiet, and the next is busy.
    network = pci_network([50, 55, 70], length_m=1000.0)
    network = type(network)(
        network.sections,
        network.readings,
        yearly=network.readings[["section"]].assign(year=2020, aadt=[100, 9000, 100]),
    )
    chosen = {m: planned(network, 1000, method=m).works["section_id"].tolist() for m in ("worst-first", "benefit-cost")}
    assert chosen == {"worst-first": ["S0"], "benefit-cost": ["S1"]}


@pytest.mark.parametrize("method", ["worst-first", "benefit-cost"])
def test_a_rule_spends_spare_money_on_a_fuller_treatment(method):
    cheap = Treatment("Thin", "major", 100, life=5, spacing=8, effects={"pci": 0.5})
    network = pci_network([50], length_m=1000.0)
    bought = [
        planned(network, money, (cheap, OVERLAY), method=method).works["treatment"].item() for money in (999, 1000)
    ]
    assert bought == ["Thin", "Overlay"]


def test_no_rule_beats_the_optimiser_or_overspends():
    rng = np.random.default_rng(1)
    network, budgets = pci_network(rng.uniform(40, 95, 6), length_m=rng.uniform(500, 2000, 6)), [2500, 900, 4000, 0]
    best = planned(network, budgets, TREATMENTS, fall=FALL)
    for method in ("worst-first", "benefit-cost"):
        rule = planned(network, budgets, TREATMENTS, fall=FALL, method=method)
        assert 0 < rule.benefit <= best.benefit
        assert rule.upper_bound is None
        assert (rule.by_year["cost"][1:] <= budgets).all()

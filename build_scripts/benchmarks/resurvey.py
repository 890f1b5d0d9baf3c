"""How much money the next survey's readings really moved in the plan, by the rule that chose its sections.

python build_scripts/benchmarks/resurvey.py PROJECT INDICATOR SECTIONS CUTOFF_YEAR...

A seeded sample of whole routes, with about SECTIONS sections, gets its part of the project's budget. It is forecast and
planned from the surveys up to the cutoff. Each rule then picks runs at the same survey cost. Only those sections get
the forecast that is made after the next year's survey, and the plan is made again. Money moved is what enters
or leaves each section in each of the plan's first two years. The project is not changed.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from pavedesk.condition.survey_runs import SurveySettings, best_runs
from pavedesk.domain.forecast import P50, Forecast
from pavedesk.domain.network import Network
from pavedesk.forecasting.results import Recipe
from pavedesk.forecasting.training import train
from pavedesk.programme.planner import Planner
from pavedesk.programme.problem.problem import Problem
from pavedesk.programme.problem.setup import problem_of
from pavedesk.programme.stakes import stakes_in, yearly_spending
from pavedesk.referencing.driving_order import along_roads
from pavedesk.works.inference import with_inferred_works
from pavedesk.workspace.state.project import Workspace
from pavedesk.workspace.state.slots import CATALOGUE, LIMITS, NETWORK, SETTINGS
from pavedesk.workspace.state.snapshot import Snapshot


def sample_of(network: Network, count: int) -> Network:
    turn = np.random.default_rng(0).permutation(network.groups.max() + 1)
    taken = turn[: np.searchsorted(np.bincount(network.groups)[turn].cumsum(), count) + 1]
    return network.subset(np.flatnonzero(np.isin(network.groups, taken)))


def spending(problem: Problem) -> np.ndarray:
    """[section, year at stake] in the optimiser's plan."""
    planner = Planner.of(problem)
    works = planner.works(planner.solve(problem.settings.yearly_budgets, quick=True))
    sections, year, cost = (works[name].to_numpy() for name in ("section", "year", "cost"))
    return yearly_spending(problem, sections, year - problem.years[0], cost)


def revealed(before: Forecast, after: Forecast, sections: np.ndarray) -> Forecast:
    """`before`, with the later forecast for these sections alone."""
    rows = np.flatnonzero(np.isin(before.sections, sections))
    theirs, grid, starts = (
        np.searchsorted(after.sections, before.sections[rows]),
        before.grid.copy(),
        before.starts.copy(),
    )
    for number, year in enumerate(before.years):
        grid[number][:, rows] = after.unrounded(max(year, after.years[0]), theirs)
    for column in ("last_date", "last_value"):
        starts.loc[starts.index[rows], column] = after.starts[column].to_numpy()[theirs]
    return replace(before, starts=starts, grid=grid)


def backtest(snapshot: Snapshot, network: Network, name: str, cutoff: int) -> pd.DataFrame:
    then, now = (with_inferred_works(network.until(year)) for year in (cutoff, cutoff + 1))
    before, after = (train(each, name, Recipe(prior=False)).forecast for each in (then, now))
    part = len(network.sections) / len(snapshot.get(NETWORK).sections)
    settings, limits = snapshot.get(SETTINGS), snapshot.get(LIMITS)
    settings = replace(settings, first_year=cutoff + 2, budgets=tuple(part * each for each in settings.budgets))
    problem = problem_of(then, {name: before}, limits, snapshot.get(CATALOGUE), settings)
    planned, length_m = spending(problem), problem.whole.roads.length_m

    distance = np.full(len(length_m), np.inf)
    limit = limits.of(name, then.sections)[0][before.sections]
    distance[before.sections] = np.abs(before.quantiles(cutoff + 2)[P50] - limit)
    nearness = pd.Series(-distance).rank(pct=True).to_numpy()
    roads, costs = along_roads(then.sections), SurveySettings()
    values = {
        "money at stake": np.nan_to_num(stakes_in(problem).money),
        # Raised to a power, a rank takes the top sections, but still joins them into runs where that is cheaper.
        "nearest the limit": nearness**10 * length_m,
        "planned works": (planned.sum(axis=1) + 1e-3 * nearness**10 * length_m),
        "random routes": np.random.default_rng(cutoff).random(then.groups.max() + 1)[then.groups] ** 10 * length_m,
    }
    rows = {}
    for rule, value in values.items():
        runs = best_runs(roads, value, length_m, costs)
        read = np.intersect1d(runs["section"], after.sections[after.starts["last_date"].dt.year > cutoff])
        forecast = revealed(before, after, read)
        again = spending(problem_of(then, {name: forecast}, limits, snapshot.get(CATALOGUE), settings))
        moved = np.abs(again - planned).sum(axis=1)
        repaved = np.intersect1d(read, now.works["section"][now.works["seen"].dt.year > cutoff])
        rows[rule] = {
            "sections": len(runs),
            "runs": runs["run"].nunique(),
            "survey_cost": runs["survey_cost"].sum(),
            "planned": planned.sum(),
            "expected": values["money at stake"][runs["section"]].sum(),
            "moved": moved.sum(),
            "on_surveyed": moved[read].sum(),
            "on_repaved": moved[repaved].sum(),
        }
    return pd.DataFrame(rows).T.round().astype("int64")


def main() -> None:
    if len(sys.argv) < 5:
        sys.exit(__doc__)
    snapshot = Workspace.open(Path(sys.argv[1])).snapshot
    network, tables = sample_of(snapshot.get(NETWORK), int(sys.argv[3])), []
    for year in sys.argv[4:]:
        tables.append(backtest(snapshot, network, sys.argv[2], int(year)))
        print(f"From {year}, {len(network.sections):,} sections\n{tables[-1].to_string()}", flush=True)
    print(f"All cutoffs\n{pd.concat(tables).groupby(level=0, sort=False).sum().to_string()}")


if __name__ == "__main__":
    main()

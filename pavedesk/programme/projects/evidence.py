"""The figures behind a plan's reasons: what each work gains, what else was open, and what waiting would do."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pavedesk.programme.problem.problem import Problem
from pavedesk.programme.solver.paths import NOTHING, ConditionPaths, in_batches, median_in
from pavedesk.programme.solver.strategy_set import StrategySet
from pavedesk.runtime.progress import Progress


@dataclass(frozen=True, eq=False)
class Justification:
    """`works` has a row for each stretch and work. `options` has the same rows, and columns (figure, option).

    Benefit is what a work adds to the stretch's earlier works, so it adds up to that of the programme's years.
    """

    works: pd.DataFrame
    options: pd.DataFrame
    due: np.ndarray  # [stretch, treatment]: whether it suits, and the stretch would ever meet its trigger if left alone
    score: np.ndarray  # for each stretch: of its worst indicator in the last year, if left alone


def evidence_for(problem: Problem, pool: StrategySet, plan: np.ndarray, progress: Progress) -> Justification:
    options = len(problem.catalogue.treatments)
    option, year = pool.option[:, plan].astype("int64"), pool.year[:, plan].astype("int64")
    chosen = np.where(option == NOTHING, NOTHING, year * options + option).T
    suits = problem.stretches.first(problem.roads.suits)

    def weigh(model: ConditionPaths, step: Progress) -> tuple[pd.DataFrame, pd.DataFrame, np.ndarray, np.ndarray]:
        step.report(0, "Giving reasons")
        paths = np.hstack([model.pinned, chosen[model.stretches]])
        rows = np.arange(len(paths))
        alone = [median_in(model.alone, year) for year in range(len(problem.years))]
        due = np.any([model.triggered(rows, z) for z in alone], axis=0) & suits[model.stretches]
        return *_weighed(model, paths, suits[model.stretches]), due, model.scores(rows, alone[-1]).min(axis=1)

    works, figures, due, score = zip(*in_batches(problem, weigh, progress), strict=True)
    table, by_option = (pd.concat(parts, ignore_index=True) for parts in (works, figures))
    return Justification(table, by_option, np.concatenate(due), np.concatenate(score))


def _weighed(model: ConditionPaths, paths: np.ndarray, suits: np.ndarray) -> tuple[pd.DataFrame, pd.DataFrame]:
    options = model.options
    rows, slot = np.nonzero((paths != NOTHING) & (paths < len(model.problem.years) * options))
    work, line = paths[rows, slot], np.arange(len(rows))
    year, option = np.divmod(work, options)
    years = paths[rows] // options
    earlier = np.where(years < year[:, None], paths[rows], NOTHING)
    curve = model.after(model.alone.take(rows, axis=-1), earlier)
    base, last_year = model.gains(rows, curve).sum(axis=1), (year - 1).clip(0)

    def added(works: np.ndarray) -> np.ndarray:
        return np.asarray(model.gains(rows, model.after(curve, works[:, None])).sum(axis=1) - base)

    z, z_before, gains = median_in(curve, year), median_in(curve, last_year), added(work)
    scores, every = model.scores(rows, z), year[:, None] * options + np.arange(options)
    table = pd.DataFrame(
        {
            "stretch": model.stretches[rows],
            "year": year,
            "option": option,
            "benefit": gains.sum(axis=0),
            "benefit_later": added(work + options).sum(axis=0),
            "benefit_sooner": added(last_year * options + option).sum(axis=0),
            "score": np.where(np.isnan(z).all(axis=1), np.nan, scores.min(axis=1)),
            "level": z[:, 0],
            "worst": scores.argmin(axis=1),
            "aim": gains.argmax(axis=0),
            "again": (earlier != NOTHING).any(axis=1),
            "next_year": np.where(years > year[:, None], years, np.inf).min(axis=1, initial=np.inf),
            "was_due": model.triggered(rows, z_before)[line, option],
            "was_open": model.open_to(rows, earlier, last_year, z_before)[line, option],
        }
    )
    figures = {
        "open": model.open_to(rows, earlier, year, z),
        "benefit": np.column_stack([added(works).sum(axis=0) for works in every.T]),
        "cost": model.cost[rows[:, None], every],
        "due_later": model.triggered(rows, median_in(curve, year + 1))
        & (suits & ~model.problem.too_weak[model.stretches])[rows],
        "cost_later": model.cost[rows[:, None], every + options],
    }
    return table, pd.concat({name: pd.DataFrame(values) for name, values in figures.items()}, axis=1)

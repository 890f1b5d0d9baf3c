"""Every model on the same forward test, ranked so that a tie reads as a tie."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
import pandas as pd

from pavedesk.domain.schema import INTEGER, NUMBER, TEXT, Schema, conform
from pavedesk.forecasting.blend import FEWEST_CASES
from pavedesk.forecasting.evaluation.backtest import backtest
from pavedesk.forecasting.evaluation.resampling import INTERVAL, Resampled, resampled
from pavedesk.forecasting.evaluation.scorecard import errors_by_horizon
from pavedesk.forecasting.evaluation.scores import point_scores, within_band
from pavedesk.forecasting.evaluation.splits import Sample
from pavedesk.forecasting.random_split import interpolated
from pavedesk.forecasting.registry import MODELS, SIMPLE
from pavedesk.forecasting.results import Errors, Recipe
from pavedesk.forecasting.trees import Trees
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import Part, Progress

NOT_APPLICABLE, FAILED = "Does not apply", "Failed"
BEST, TIED, BEHIND = "Best", "Tied for best", "Behind"

_CASE = ["section", "cutoff", "year"]
# `random` is the random split's median, where that hid the reading.
CASES = Schema(
    **dict.fromkeys((*_CASE, "horizon", "group"), INTEGER),
    **dict.fromkeys(("measured", "p10", "p50", "p90", "random"), NUMBER),
)
# A row per model, the best first and those with no score last. docs/models.md describes the columns.
STANDINGS = Schema(
    **dict.fromkeys(("model", "standing", "against_simple", "reason"), TEXT),
    **dict.fromkeys(("rank", "n", "random_n"), INTEGER),
    **dict.fromkeys(("mae", "mae_low", "mae_high", "gap", "gap_low", "gap_high"), NUMBER),
    **dict.fromkeys(("rmse", "bias", "held", "random_mae", "random_forward_mae"), NUMBER),
)
Standings = Annotated[pd.DataFrame, STANDINGS]


@dataclass(frozen=True, eq=False)
class Run:
    """One model's forward test: its cases, or why it has none."""

    recipe: Recipe
    cases: Annotated[pd.DataFrame, CASES] = field(default_factory=lambda: conform(pd.DataFrame(), CASES))
    trouble: str = ""  # NOT_APPLICABLE or FAILED
    reason: str = ""


@dataclass(frozen=True, eq=False)
class Leaderboard:
    """In stored units."""

    standings: Standings
    errors: Errors
    verdict: str
    notes: tuple[str, ...]


def run_model(
    sample: Sample, name: str, recipe: Recipe, progress: Progress, earlier: Mapping[str, Trees] | None = None
) -> Run:
    """A model that is refused, or that fails, gives a run that says why."""
    try:
        cases = backtest(sample, name, recipe, Part(progress, 0, 0.75), earlier=earlier)
        random = interpolated(sample, name, recipe, cases, Part(progress, 0.75, 1)) if len(cases) else np.nan
    except Refusal as refusal:
        return Run(recipe, trouble=NOT_APPLICABLE, reason=str(refusal))
    except Exception as error:  # one model's fault must not cost the others' results
        logging.getLogger(__name__).debug("The model %s failed", recipe.model, exc_info=True)
        return Run(recipe, trouble=FAILED, reason=f"{type(error).__name__}: {error}")
    return Run(recipe, cases.assign(random=random)[list(CASES)])


def leaderboard_of(runs: Sequence[Run]) -> Leaderboard:
    tested = {run.recipe.model: run.cases.set_index(_CASE) for run in runs if not run.trouble}
    unranked = [(run.recipe.model, run.trouble, run.reason) for run in runs if run.trouble]
    every = max((cases.index for cases in tested.values()), key=len, default=pd.Index([]))
    if len(every) < FEWEST_CASES:
        raise Refusal(
            "The history is too short to compare models: that takes surveys in three different years, and "
            f"{FEWEST_CASES} later readings to check against.",
            "Import more surveys.",
        )
    # All are scored on the cases that all could forecast, but no model may shrink the others' test by more than half.
    common = every
    for model in sorted(tested, key=lambda model: -len(tested[model])):
        shared = common.intersection(tested[model].index)
        if len(shared) >= max(len(every) / 2, FEWEST_CASES):
            common = shared
        else:
            reason = f"It had the data to forecast only {len(tested.pop(model)):,} of the {len(every):,} test readings."
            unranked.append((model, NOT_APPLICABLE, reason))
    tested = {model: cases.loc[common] for model, cases in tested.items()}
    cases = next(iter(tested.values())).reset_index()
    medians = pd.DataFrame({model: own["p50"].to_numpy() for model, own in tested.items()})
    misses = medians.sub(cases["measured"], axis=0).abs()
    test = resampled(misses[misses.mean().sort_values(kind="stable").index], cases)
    standings = _ranked(test).merge(pd.DataFrame([_figures(*item) for item in tested.items()]))
    without = pd.DataFrame(unranked, columns=["model", "standing", "reason"])
    table = pd.concat([standings.assign(reason=""), without], ignore_index=True)
    table = table.fillna({"against_simple": ""}).astype({"rank": "Int64", "n": "Int64", "random_n": "Int64"})
    return Leaderboard(
        table, errors_by_horizon(medians, cases), _verdict(standings), _notes(cases, len(every), test.note)
    )


def _ranked(test: Resampled) -> pd.DataFrame:
    """Its methods come best first."""
    mae, draws, worse_than = test.mae, test.draws, test.worse_than
    rank = pd.Series(0, index=mae.index)
    while len(left := rank.index[rank == 0]):
        rank[(rank == 0) & ~worse_than(left[0])] = len(rank) - len(left) + 1
    gaps = draws.sub(draws[mae.index[0]], axis=0)
    table = pd.DataFrame({"rank": rank, "standing": np.where(rank > 1, BEHIND, TIED if sum(rank == 1) > 1 else BEST)})
    table["mae"], table["gap"], table["against_simple"] = mae, mae - mae.iloc[0], ""
    for side, level in zip(("low", "high"), INTERVAL, strict=True):
        table[f"mae_{side}"], table[f"gap_{side}"] = draws.quantile(level), gaps.quantile(level)
    if simple := [model for model in mae.index if model in SIMPLE]:
        better = [worse_than(model)[simple[0]] for model in mae.index]
        table["against_simple"] = np.select([better, worse_than(simple[0])], ["better", "worse"], "tied")
        table.loc[simple[0], "against_simple"] = "best simple"
    return table.sort_values("rank", kind="stable").rename_axis("model").reset_index()


def _figures(model: str, cases: pd.DataFrame) -> dict[str, object]:
    error, hidden = cases["p50"] - cases["measured"], cases["random"].notna()
    enough = hidden.sum() >= FEWEST_CASES
    return {
        "model": model,
        "n": len(cases),
        "rmse": point_scores(cases["measured"].to_numpy(), cases["p50"].to_numpy())["rmse"],
        "bias": error.mean(),
        "held": within_band(cases).mean(),
        "random_n": hidden.sum(),
        "random_mae": (cases["random"] - cases["measured"]).abs().mean() if enough else np.nan,
        "random_forward_mae": error[hidden].abs().mean() if enough else np.nan,
    }


def _verdict(standings: pd.DataFrame) -> str:
    leaders = standings[standings["rank"] == 1]
    labels = [MODELS[model].label for model in leaders["model"]]
    if len(labels) == 1:
        lead = f"{labels[0]} did best on your past surveys."
    else:
        lead = f"Your surveys cannot tell these apart, so they are tied for best: {'; '.join(labels)}."
    simple = standings[standings["against_simple"] == "best simple"]
    if simple.empty or leaders["model"].isin(SIMPLE).all():
        return lead
    label = MODELS[simple["model"].iat[0]].label.lower()
    better = standings[standings["against_simple"] == "better"]
    if better.empty:
        return f"{lead} Nothing clearly beat the best simple method ({label})."
    winner, gain = MODELS[better["model"].iat[0]].label, 1 - better["mae"].iat[0] / simple["mae"].iat[0]
    return f"{lead} {winner} missed by {gain:.0%} less than the best simple method ({label})."


def _notes(cases: pd.DataFrame, possible: int, resampled: str) -> tuple[str, ...]:
    cutoffs = ", ".join(str(cutoff) for cutoff in sorted(cases["cutoff"].unique()))
    notes = [f"Every model forecast the same {len(cases):,} later readings, from the end of {cutoffs}.", resampled]
    if len(cases) < possible:
        notes.append(f"{possible - len(cases):,} more are left out, because some model had too little data for them.")
    if cases["year"].nunique() < 3:
        notes.append("They come from under three survey years, so another year may change the order.")
    return (*notes, "The random split is interpolation: the model had seen later years. It plays no part in the rank.")

"""Rolling-origin backtests: forecasts from the end of earlier years, set against the surveys that followed.

The forecast from a cutoff is blended and calibrated on surveys up to that cutoff only, so every scored case lies
in the future of all that made it. The LTPP defaults take no part: they may have seen these very roads.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from pavedesk.domain.forecast import LEVELS, as_read, rounded, steps_at
from pavedesk.forecasting.bands import Bands, calibrated
from pavedesk.forecasting.blend import blended, learned_weights
from pavedesk.forecasting.curves import Curves, at
from pavedesk.forecasting.evaluation.splits import Sample, cutoffs_of
from pavedesk.forecasting.features.history import History, latest_before
from pavedesk.forecasting.features.inputs import unused_inputs
from pavedesk.forecasting.features.precision import step_of
from pavedesk.forecasting.features.scale import from_working, to_working
from pavedesk.forecasting.members import fit_members, members_of, runner_of
from pavedesk.forecasting.protocol import CURVE, Past
from pavedesk.forecasting.registry import model_named
from pavedesk.forecasting.results import Recipe
from pavedesk.forecasting.trees import TreeCache, Trees
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import SILENT, Part, Progress

QUANTILES = [f"p{round(100 * level)}" for level in LEVELS]
UNROUNDED = [f"unrounded {name}" for name in QUANTILES]
HORIZON = 5
_MOST_SCORED = 6000  # sections from one cutoff. More tell little, since all share their surveys' luck
_STALEST = 3  # years between a section's last reading and a cutoff, beyond which it is not scored


@dataclass(frozen=True, eq=False)
class Trial:
    """The members' forecasts from one cutoff, for the last readings of the sections that are scored."""

    cutoff: int
    history: History  # as it was known then
    breaks: np.ndarray  # the years of a change of instrument, as far as that showed
    starts: np.ndarray  # rows of `history`
    defaults: Mapping[str, float]  # the shares of the recipe's members then
    curves: dict[str, Curves]
    refused: dict[str, Refusal]

    def cases(self, later: History) -> pd.DataFrame:
        """Each section's mean reading in each following year, for as long as it had no works."""
        starts = self.starts
        section, t = self.history.section[starts], self.history.t[starts]
        line = np.full(len(later.network.sections), -1)
        line[section] = np.arange(len(starts))
        spell = later.spell[latest_before(later.section, later.t, section, t)]
        lines, horizon = line[later.section], later.year - self.cutoff
        # Where surveys are further apart than the usual horizon, the next one is scored.
        reach = max(HORIZON, horizon[horizon > 0].min(initial=99))
        kept = (lines >= 0) & (horizon > 0) & (horizon <= reach) & (later.spell == spell[lines])
        readings = pd.DataFrame({"line": lines[kept], "year": later.year[kept], "measured": later.value[kept]})
        cases = readings.groupby(["line", "year"], as_index=False).mean()
        lines = cases["line"].to_numpy()
        return cases.assign(
            section=section[lines],
            cutoff=self.cutoff,
            horizon=cases["year"] - self.cutoff,
            ahead=cases["year"] + 0.5 - t[lines],
            last=self.history.value[starts][lines],
            last_year=self.history.year[starts][lines],
        )


def _scored_rows(history: History, cutoff: int) -> np.ndarray:
    """The last readings that are recent enough, or an even sample of them."""
    rows = history.last_rows[history.year[history.last_rows] > min(cutoff, history.year.max()) - _STALEST]
    return np.asarray(rows[:: 1 + len(rows) // _MOST_SCORED])


def run_trial(
    sample: Sample, name: str, recipe: Recipe, rivals: Sequence[str], cutoff: int, trees: TreeCache, progress: Progress
) -> Trial:
    """The recipe's members and the `rivals`, fitted at the cutoff."""
    progress.report(0, f"Testing {sample.network.indicators[name].label} forecasts from the end of {cutoff}")
    history = sample.known_until(name, cutoff)
    unused = unused_inputs(history.network, recipe)
    past = Past(history, unused, seed=recipe.seed, cutoff=cutoff, own_curves=recipe.curves, trees=trees)
    defaults = members_of(recipe, past)
    members = fit_members(past, recipe, [*defaults, *rivals], Part(progress, 0.1, 0.9))
    curves, starts, believed = {}, _scored_rows(history, cutoff), members.without_spikes(history)
    for model in members.fitted:
        progress.report(0.9)
        curves[model] = members.curves(model, members.inputs(believed, starts, [model]))
    # A copy, without all that the models had the history work out and keep.
    return Trial(cutoff, replace(history), past.surveys.breaks, starts, defaults, curves, members.refused)


def _along(curves: np.ndarray, cases: pd.DataFrame) -> np.ndarray:
    return at(curves, cases["ahead"].to_numpy(), cases["line"].to_numpy())


def tuned(
    trials: Sequence[Trial], known: History, breaks: np.ndarray, defaults: Mapping[str, float]
) -> tuple[dict[str, float], Bands]:
    """The blend of these members and its bands, from how the trials did against the surveys in `known`."""
    indicator = known.indicator
    if CURVE in defaults:
        # Where a trial had too little for other members to learn from, the curve stands in for them.
        trials = [replace(each, curves=dict.fromkeys(defaults, each.curves[CURVE]) | each.curves) for each in trials]
    tested = [(trial, trial.cases(known)) for trial in trials if set(defaults) <= set(trial.curves)]
    # Across a change of instrument, a method wins or loses by no merit of its own.
    era = breaks.searchsorted
    tested = [(t, c[era(c["year"], "right") == era(c["last_year"], "right")]) for t, c in tested]
    if not tested:
        return learned_weights(defaults, {}, np.zeros(0), np.zeros(0), np.zeros(0), indicator), Bands()
    cases = pd.concat([cases for _, cases in tested])
    measured, year = cases["measured"].to_numpy(), cases["year"].to_numpy()
    medians = {n: np.concatenate([_along(t.curves[n].median, c) for t, c in tested]) for n in defaults}
    weights = learned_weights(defaults, medians, measured, cases["last"].to_numpy(), year, indicator)
    blends = [(blended(trial.curves, weights), own) for trial, own in tested]
    median, below, above = (
        np.concatenate([_along(getattr(curves, part), own) for curves, own in blends])
        for part in ("median", "below", "above")
    )
    error, last = to_working(indicator, measured) - median, to_working(indicator, cases["last"].to_numpy())
    return weights, calibrated(cases.assign(error=error, below=below, above=above, last=last))


def scored_cases(trials: Sequence[Trial], history: History, recipe: Recipe, progress: Progress) -> pd.DataFrame:
    """The recipe's quantiles for every case, and beside them each model's own median under its name."""
    indicator, tables = history.indicator, []
    for index, trial in enumerate(trials):
        progress.report(index / len(trials))
        defaults = {name: weight for name, weight in trial.defaults.items() if name in trial.curves}
        cases = trial.cases(history)
        if not defaults or cases.empty:
            continue
        weights, bands = tuned(trials[:index], trial.history, trial.breaks, defaults)
        last = trial.history.z[trial.starts]
        grid = bands.quantiles(bands.stretched(blended(trial.curves, weights), last))
        quantiles = from_working(indicator, _along(grid, cases))[:: indicator.sign]
        medians = {name: from_working(indicator, _along(c.median, cases)) for name, c in trial.curves.items()}
        step = steps_at(cases["last"].to_numpy(), step_of(trial.history))
        shown = dict(zip(QUANTILES, as_read(quantiles, step), strict=True))
        shown |= {name: rounded(median, step) for name, median in medians.items()}
        tables.append(cases.assign(step=step, **shown, **dict(zip(UNROUNDED, quantiles, strict=True))))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def backtest(
    sample: Sample,
    name: str,
    recipe: Recipe,
    progress: Progress = SILENT,
    cutoffs: Sequence[int] | None = None,
    earlier: Mapping[str, Trees] | None = None,
) -> pd.DataFrame:
    """One row per forward case, in stored units. Every recipe gets the same cases, but for cutoffs that it refuses.

    `earlier` trees save time, and change nothing.
    """
    model_named(recipe.model).settings_from(recipe.options)
    history, trees = sample.histories.sharing(name), TreeCache(earlier or {})
    cutoffs = cutoffs_of(history) if cutoffs is None else cutoffs
    parts = [partial(run_trial, sample, name, recipe, (), cutoff, trees) for cutoff in cutoffs]
    trials = runner_of([recipe])(parts, Part(progress, 0, 0.95))
    if trials and not any(trial.curves for trial in trials):
        raise trials[-1].refused[recipe.model]
    columns = ["section", "cutoff", "year", "horizon", "last", "measured", *QUANTILES]
    cases = scored_cases(trials, history, recipe, Part(progress, 0.95, 1)).reindex(columns=columns)
    section = sample.positions[cases["section"].to_numpy(dtype=int)]
    return cases.assign(section=section, group=sample.whole.groups[section])

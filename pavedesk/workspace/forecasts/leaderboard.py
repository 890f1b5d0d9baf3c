"""Comparing models on the project's own past, and putting one of them to use."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pavedesk import __version__
from pavedesk.forecasting.evaluation.splits import Sample
from pavedesk.forecasting.leaderboard import FAILED, Leaderboard, Run, leaderboard_of, run_model
from pavedesk.forecasting.protocol import OWN
from pavedesk.forecasting.registry import MODELS, SIMPLE, model_named
from pavedesk.forecasting.results import Recipe
from pavedesk.forecasting.sampling import sample_of
from pavedesk.reports.leaderboard import leaderboard_sheet
from pavedesk.reports.tables import write_table
from pavedesk.reports.workbook import Sheet
from pavedesk.runtime.errors import Action, Refusal, Remedy
from pavedesk.runtime.progress import SILENT, LabelledPart, Progress, share
from pavedesk.workspace.forecasts.models import (
    IndicatorResults,
    curves_slot,
    indicator_names,
    kept_trees,
    train_recipes,
)
from pavedesk.workspace.state.provenance import about
from pavedesk.workspace.state.slots import LIMITS, NETWORK, PREFERENCES, model_slot
from pavedesk.workspace.state.snapshot import Slot, Snapshot


@dataclass(frozen=True, eq=False)
class Comparison:
    runs: tuple[Run, ...]
    version: str  # of PaveDesk: another's runs are not mixed with this one's


def comparison_slot(indicator: str) -> Slot[Comparison]:
    return Slot(f"comparison/{indicator}", Comparison, undoable=False)


def recipe_in_use(snapshot: Snapshot, name: str) -> Recipe | None:
    trained = snapshot.find(model_slot(name))
    return trained.recipe if trained else None


def compare(
    draft: Snapshot, indicators: Sequence[str], models: Sequence[str], progress: Progress = SILENT
) -> IndicatorResults[Leaderboard]:
    """Test these models, or all, beside the simple methods and any own curves. None is run twice on the same data.

    The model in use is tested with its own settings, and the others with their defaults.
    """
    names, boards, refused = indicator_names(draft, indicators), {}, {}
    for number, name in enumerate(names):
        try:
            runs = _runs(draft, name, models, share(progress, number, len(names)))
            boards[name] = leaderboard_of(runs)
            draft = draft.put(
                comparison_slot(name), Comparison(runs, __version__), made_from=[NETWORK, curves_slot(name)]
            )
        except Refusal as refusal:
            refused[name] = refusal
    return IndicatorResults(draft, boards, refused).checked(every=False)


def _runs(draft: Snapshot, name: str, models: Sequence[str], progress: Progress) -> tuple[Run, ...]:
    network, slot, in_use = draft.get(NETWORK), comparison_slot(name), recipe_in_use(draft, name)
    curves = draft.get(curves_slot(name))
    chosen = {*SIMPLE, *[OWN] * bool(curves), *(model_named(model).name for model in models or MODELS)}
    recipes = [in_use if in_use and in_use.model == m else Recipe(m) for m in (*SIMPLE, *MODELS) if m in chosen]
    recipes = [replace(recipe, curves=curves) for recipe in recipes]
    earlier = draft.find(slot)
    known = earlier.runs if earlier and earlier.version == __version__ and not draft.is_out_of_date(slot) else ()
    runs = {run.recipe.model: run for run in known if run.recipe in recipes and run.trouble != FAILED}
    wanted = {recipe.model: recipe for recipe in recipes if recipe.model not in runs}
    costs = {model: 1 if model in SIMPLE else 10 for model in wanted}
    done, total = 0, sum(costs.values())
    sample, trees = Sample(network, sample_of(network, name)), kept_trees(draft, name)
    for number, (model, recipe) in enumerate(wanted.items(), 1):
        text = f"Testing {MODELS[model].label} ({number} of {len(wanted)})"
        part = LabelledPart(progress, done / total, (done + costs[model]) / total, text)
        runs[model] = run_model(sample, name, recipe, part, trees)
        done += costs[model]
        if model == SIMPLE[0]:
            leaderboard_of([runs[model]])  # a history that is too short is refused before the slow models run
    return tuple(runs[model] for model in dict.fromkeys(recipe.model for recipe in recipes))


def leaderboard(snapshot: Snapshot, name: str) -> Leaderboard | None:
    """The last comparison, which whoever shows it marks if it is out of date."""
    comparison = snapshot.find(comparison_slot(name))
    return leaderboard_of(comparison.runs) if comparison else None


def use_model(draft: Snapshot, indicators: Sequence[str], model: str, progress: Progress = SILENT) -> Snapshot:
    """Make a model the one in use, with the settings that it was compared with."""
    recipes = {}
    for name in indicator_names(draft, indicators):
        comparison, in_use = draft.find(comparison_slot(name)), recipe_in_use(draft, name)
        tested = {run.recipe.model: run.recipe for run in comparison.runs} if comparison else {}
        recipes[name] = replace(tested.get(model, Recipe(model)), prior=in_use.prior if in_use else True)
    return train_recipes(draft, recipes, progress).checked(every=True).draft


def board_sheet(snapshot: Snapshot, name: str, board: Leaderboard) -> Sheet:
    """In the project's units, with the model in use marked."""
    indicator, in_use = snapshot.get(NETWORK).indicator(name), recipe_in_use(snapshot, name)
    return leaderboard_sheet(board, indicator, snapshot.get(PREFERENCES).units, in_use.model if in_use else "")


def export_leaderboard(snapshot: Snapshot, name: str, path: Path, progress: Progress = SILENT) -> None:
    if (board := leaderboard(snapshot, name)) is None or snapshot.is_out_of_date(comparison_slot(name)):
        raise Refusal("The models have not been compared on today's data.", Remedy(Action.COMPARE))
    write_table(path, board_sheet(snapshot, name, board), about(snapshot, snapshot.get(LIMITS)), progress)

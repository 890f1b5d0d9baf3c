"""The model in use for each indicator: training it, and reading its forecast."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Generic, Self, TypeVar

from pavedesk.domain.forecast import Forecast
from pavedesk.domain.own_curves import OwnCurve
from pavedesk.forecasting.evaluation.review import later_readings
from pavedesk.forecasting.features.inputs import offered
from pavedesk.forecasting.results import Recipe, Trained
from pavedesk.forecasting.treated.paths import works_since_survey
from pavedesk.forecasting.trees import Trees
from pavedesk.runtime.errors import Action, Refusal, Remedy
from pavedesk.runtime.progress import SILENT, Progress
from pavedesk.workspace.state.slots import (
    CATALOGUE,
    NETWORK,
    SPECIFICATIONS,
    model_slot,
    models_in_use,
    trained_indicators,
)
from pavedesk.workspace.state.snapshot import Slot, Snapshot

_YEARS_KEPT = 5  # of a forecast that a newer one replaces

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class IndicatorResults(Generic[T]):
    """A job on several indicators: the draft to save, and by indicator its result or why it has none."""

    draft: Snapshot
    results: dict[str, T]
    refused: dict[str, Refusal]

    def checked(self, *, every: bool) -> Self:
        """Refuses the job if no indicator has a result, or if `every` one must and one has not."""
        if (refusals := list(self.refused.values())) and (every or not self.results):
            raise Refusal(" ".join(dict.fromkeys(each.cause for each in refusals)), refusals[0].remedy)
        return self


def curves_slot(indicator: str) -> Slot[tuple[OwnCurve, ...]]:
    return Slot(f"curves/{indicator}", tuple[OwnCurve, ...], tuple)


def trees_slot(indicator: str) -> Slot[dict[str, Trees]]:
    return Slot(f"trees/{indicator}", dict[str, Trees], dict, undoable=False)


def kept_trees(snapshot: Snapshot, indicator: str) -> dict[str, Trees]:
    """Those of the model in use and of its backtests. They only save time, so none are given if they do not load."""
    try:
        return snapshot.get(trees_slot(indicator))
    except Refusal:
        return {}


def prepare_to_update(snapshot: Snapshot, _: Progress) -> None:
    """Load what `bring_up_to_date` will need, which in a town takes longer than the update itself."""
    if snapshot.keys("trees/"):
        import_module("lightgbm")


def indicator_names(snapshot: Snapshot, typed: Sequence[str]) -> list[str]:
    """Those that a user typed, as the project spells them, or else all that have readings."""
    network = snapshot.get(NETWORK)
    network.require_readings()
    return list(dict.fromkeys(network.indicator(name).name for name in typed or network.measured))


def train_models(
    draft: Snapshot, indicators: Sequence[str], recipe: Recipe, progress: Progress = SILENT
) -> IndicatorResults[Trained]:
    """Make `recipe` the model in use for these indicators. With none named, for all that it can forecast."""
    names = indicator_names(draft, indicators)
    named = {*recipe.left_out, *recipe.added}
    if named and (unknown := named - set(known := optional_inputs(draft, names))):
        raise Refusal(f"'{min(unknown)}' is no input of this project.", f"It has: {', '.join(known) or 'none'}.")
    return train_recipes(draft, dict.fromkeys(names, recipe), progress).checked(every=bool(indicators))


def train(draft: Snapshot, indicators: Sequence[str], recipe: Recipe, progress: Progress = SILENT) -> Snapshot:
    """The draft of `train_models` alone."""
    return train_models(draft, indicators, recipe, progress).draft


def optional_inputs(snapshot: Snapshot, indicators: Sequence[str]) -> dict[str, str]:
    """The name and label of each input that a recipe for these indicators can leave out or add."""
    return {name: label for each in indicators for name, label in offered(snapshot.get(NETWORK), each).items()}


def bring_up_to_date(draft: Snapshot, progress: Progress = SILENT, *, untrained: bool = False) -> Snapshot:
    """Train the out-of-date models again by their own recipes, and, if asked, the untrained indicators by default."""
    recipes = {name: draft.get(model_slot(name)).recipe for name in out_of_date(draft)}
    if untrained:
        recipes |= {name: Recipe() for name in draft.get(NETWORK).measured if not draft.version(model_slot(name))}
    earlier = {key: trees for name in recipes for key, trees in kept_trees(draft, name).items()}
    return train_recipes(draft, recipes, progress, earlier).checked(every=True).draft


def train_recipes(
    draft: Snapshot, recipes: Mapping[str, Recipe], progress: Progress, earlier: Mapping[str, Trees] | None = None
) -> IndicatorResults[Trained]:
    """Train each indicator by its own recipe and today's curves. One that is refused keeps the model that it had."""
    from pavedesk.forecasting.training import train_each  # with every model, which reading a forecast can do without

    network, trained, refused = draft.get(NETWORK), {}, {}
    network.require_readings()
    recipes = {name: replace(recipe, curves=draft.get(curves_slot(name))) for name, recipe in recipes.items()}
    for name, result in train_each(network, recipes, progress, draft.get(CATALOGUE).specifications, earlier).items():
        if isinstance(result, Refusal):
            refused[name] = result
        else:
            trained[name] = result
            draft = _with_model(draft, name, result)
    return IndicatorResults(draft, trained, refused)


def use_tested(draft: Snapshot, tested: IndicatorResults[Trained]) -> Snapshot:
    """Make the models of a `train_models` whose draft was not saved the ones in use."""
    for name, model in tested.results.items():
        if any(
            draft.version(each) != tested.draft.version(each) for each in (NETWORK, SPECIFICATIONS, curves_slot(name))
        ):
            raise Refusal("The project has changed since this test.", "Test the model again.")
        draft = _with_model(draft, name, model)
    return draft


def _with_model(draft: Snapshot, name: str, model: Trained) -> Snapshot:
    # What the catalogue says of its treatments counts only where works follow a last survey.
    treated = not works_since_survey(draft.get(NETWORK), model.forecast).empty
    sources = [NETWORK.key, *[SPECIFICATIONS.key] * treated, curves_slot(name).key]
    draft = draft.put(trees_slot(name), model.trees) if model.trees else draft.drop(trees_slot(name))
    return _keep_issued(draft, name).put(model_slot(name), replace(model, trees={}), made_from=sources)


def _keep_issued(draft: Snapshot, name: str) -> Snapshot:
    """Before the model in use is replaced, keep its forecast if surveys have come in that can judge it."""
    if not draft.is_out_of_date(model_slot(name)):
        return draft
    network, forecast = draft.get(NETWORK), draft.get(model_slot(name)).forecast
    if later_readings(forecast.on(network), network).empty:
        return draft
    kept = sum(year <= max(forecast.years[0] + _YEARS_KEPT, network.latest_year + 2) for year in forecast.years)
    first_years = replace(forecast, years=forecast.years[:kept], grid=forecast.grid[:kept])
    return draft.put(Slot(f"issued/{name}/{forecast.as_of}", Forecast, undoable=False), first_years)


def issued_forecasts(snapshot: Snapshot, name: str) -> list[Forecast]:
    """An indicator's earlier forecasts, newest first, each as it was issued."""
    kept = [snapshot.get(Slot(key, Forecast)) for key in snapshot.keys(f"issued/{name}/")]
    overtaken = [snapshot.get(model_slot(name)).forecast] if snapshot.is_out_of_date(model_slot(name)) else []
    by_date = {forecast.as_of: forecast for forecast in (*kept, *overtaken)}
    return [by_date[date] for date in sorted(by_date, reverse=True)]


def out_of_date(snapshot: Snapshot) -> list[str]:
    """The indicators whose data has changed since they were trained."""
    return [name for name in trained_indicators(snapshot) if snapshot.is_out_of_date(model_slot(name))]


def forecasts(snapshot: Snapshot) -> dict[str, Forecast]:
    """For showing. An out-of-date forecast is laid onto today's sections; whoever shows it marks it so."""
    network, stale = snapshot.get(NETWORK), out_of_date(snapshot)
    models = models_in_use(snapshot)
    return {name: model.forecast.on(network) if name in stale else model.forecast for name, model in models.items()}


def current_forecasts(snapshot: Snapshot) -> dict[str, Forecast]:
    """For anything that leaves the program or that money follows: refuses what is missing or out of date."""
    if not trained_indicators(snapshot):
        raise Refusal("There is no forecast yet.", Remedy(Action.TRAIN))
    if out_of_date(snapshot):
        raise Refusal(
            "The forecast is out of date, because the project's data has changed since.", Remedy(Action.TRAIN)
        )
    return forecasts(snapshot)

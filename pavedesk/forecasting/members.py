"""Fitting the models of a recipe to one past, and reading curves from them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from pavedesk.forecasting.curves import Curves, curves_of
from pavedesk.forecasting.features.history import History
from pavedesk.forecasting.features.scale import to_working
from pavedesk.forecasting.features.spikes import without_spikes
from pavedesk.forecasting.protocol import CURVE, Fitted, Past
from pavedesk.forecasting.registry import SIMPLE, model_named
from pavedesk.forecasting.results import Recipe
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.parallel import Runner, run_in_turn, run_parallel
from pavedesk.runtime.progress import Part, Progress


def members_of(recipe: Recipe, past: Past) -> Mapping[str, float]:
    """The models that a recipe blends, with their default shares."""
    model = model_named(recipe.model)
    return model.members(past) if model.members else {model.name: 1.0}


def runner_of(recipes: Iterable[Recipe]) -> Runner:
    """Only blends share the cores: other models seed global state, or use a second process."""
    return run_parallel if all(model_named(recipe.model).members for recipe in recipes) else run_in_turn


@dataclass(frozen=True, eq=False)
class Members:
    past: Past
    fitted: dict[str, Fitted]
    refused: dict[str, Refusal]  # why each of the others does not apply
    _columns: dict[str, list[str]] = field(default_factory=dict)

    def without_spikes(self, history: History) -> History:
        """The history that forecasts start from."""
        return without_spikes(history, self.past.deterioration.usual, self.past.pace)

    def inputs(self, history: History, rows: np.ndarray, names: Iterable[str]) -> pd.DataFrame:
        """All that these members read, each column once."""
        columns = {"last": history.value[rows]}
        for name in names:
            own = self.fitted[name].inputs(history, rows)
            self._columns[name] = list(own)
            columns |= {str(column): values.to_numpy("float64") for column, values in own.items()}
        return pd.DataFrame(columns, copy=False)

    def curves(self, name: str, inputs: pd.DataFrame) -> Curves:
        indicator, model = self.past.indicator, self.fitted[name]
        last = to_working(indicator, inputs["last"].to_numpy())
        prediction = model.predict(inputs[self.columns(name)])
        if not np.isfinite(prediction.median).all():
            raise Refusal(f"The model '{name}' gave no number for some sections.", "Choose another method.")
        return curves_of(prediction, model.horizons, last, indicator, self.past.pace, self.past.deterioration.usual)

    def columns(self, name: str) -> list[str]:
        """Those that one member reads."""
        if name not in self._columns:
            self.inputs(self.past.history, np.zeros(1, int), [name])
        return self._columns[name]


def fit_members(past: Past, recipe: Recipe, names: Iterable[str], progress: Progress) -> Members:
    """Those of the named models that apply, and why the others do not."""
    fitted, refused = {}, {}
    costs = {name: 1 if name in (*SIMPLE, CURVE) else 20 for name in names}
    done, total = 0, sum(costs.values())
    for name, cost in costs.items():
        part = Part(progress, done / total, (done + cost) / total)
        part.report(0)
        model = model_named(name)
        assert model.fit, "a blend is no member of another"
        settings = model.settings_from(recipe.options if name == recipe.model else {})
        try:
            # Members without settings share one past, and so what it has worked out.
            fitted[name] = model.fit(replace(past, settings=settings) if vars(settings) else past, part)
        except Refusal as refusal:
            refused[name] = refusal.with_traceback(None)  # which would keep the whole past in memory
        done += cost
    return Members(past, fitted, refused)

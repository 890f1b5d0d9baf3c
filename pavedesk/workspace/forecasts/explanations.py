"""Explaining the forecast in use.

A project stores a model's recipe, blend and trees, from which the model is put together again and then kept in memory.
The published methods keep no weights, and are fitted again, though without their backtests.
"""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from pavedesk.domain.forecast import Forecast
from pavedesk.domain.network import Network
from pavedesk.forecasting.explanation.correlation import (
    Correlations,
    DriverSummary,
    beside_the_network,
    driver_correlations,
)
from pavedesk.forecasting.explanation.explainer import Explainer, Overview, Waterfall
from pavedesk.forecasting.forecaster import Forecaster
from pavedesk.forecasting.models.lstm import Lstm, SequenceLengths
from pavedesk.forecasting.results import Trained
from pavedesk.forecasting.sampling import sample_of
from pavedesk.forecasting.training import restored
from pavedesk.forecasting.trees import Trees
from pavedesk.reports.explanation import importance_sheet, lengths_table, waterfall_sheet
from pavedesk.reports.tables import format_of, write_table
from pavedesk.runtime.caching import cached_property
from pavedesk.runtime.errors import Action, Refusal, Remedy
from pavedesk.runtime.progress import SILENT, Part, Progress
from pavedesk.workspace.forecasts.models import indicator_names, kept_trees
from pavedesk.workspace.state.provenance import about
from pavedesk.workspace.state.slots import LIMITS, NETWORK, PREFERENCES, model_slot, trained_indicators
from pavedesk.workspace.state.snapshot import Snapshot

_MODELS_KEPT = 4


@dataclass(frozen=True, eq=False)
class Explained:
    """A model in memory, with what has been worked out from it so far."""

    forecaster: Forecaster
    network: Network
    forecast: Forecast
    _years: dict[int, Explainer] = field(default_factory=dict)
    _overviews: dict[int, Overview] = field(default_factory=dict)

    def of_year(self, year: int) -> Explainer:
        self.forecast.check_years(range(year, year + 1))
        return self._years.setdefault(year, Explainer(self.forecaster, self.network, self.forecast, year))

    def overview(self, year: int, progress: Progress = SILENT) -> Overview:
        if year not in self._overviews:
            self._overviews[year] = self.of_year(year).overview(progress)
        return self._overviews[year]

    @cached_property
    def lengths(self) -> SequenceLengths | None:
        """Of an LSTM, over the sections that it learned from."""
        model, history = self.forecaster.fitted.get("lstm"), self.forecaster.members.past.history
        if not isinstance(model, Lstm):
            return None
        return lengths_table(*model.lengths(history, history.last_rows), model.sequences.steps)

    @cached_property
    def _usual_correlations(self) -> Correlations:
        name = self.forecast.indicator.name
        return driver_correlations(self.network, name, sample_of(self.network, name))

    def correlations(self, section: int | None) -> DriverSummary:
        sections = np.array([] if section is None else [section], dtype=int)
        own = driver_correlations(self.network, self.forecast.indicator.name, sections)
        return beside_the_network(own, self._usual_correlations)


@dataclass(frozen=True, eq=False)
class Explanation:
    model: str
    effects: Waterfall | Overview  # of one section, or of the network
    correlations: DriverSummary
    lengths: SequenceLengths | None


# By the model's version, which also stands for the data that made it. The oldest is first.
_in_memory: dict[str, Explained] = {}


def current_model(snapshot: Snapshot, name: str) -> Trained:
    """Refuses a forecast that is missing or out of date: today's data would explain some other number."""
    slot, label = model_slot(name), snapshot.get(NETWORK).indicator(name).label
    if not snapshot.version(slot):
        raise Refusal(f"There is no {label} forecast to explain yet.", Remedy(Action.TRAIN))
    if snapshot.is_out_of_date(slot):
        raise Refusal(
            f"The {label} forecast is out of date, so it cannot be explained from today's data.", Remedy(Action.TRAIN)
        )
    return snapshot.get(slot)


def in_memory(snapshot: Snapshot, name: str) -> Explained | None:
    """The model in use, if it has been restored already."""
    current_model(snapshot, name)
    return _in_memory.get(snapshot.version(model_slot(name)))


def explained(snapshot: Snapshot, name: str, progress: Progress = SILENT) -> Explained:
    """The model in use, restored unless it is in memory."""
    if found := in_memory(snapshot, name):
        return found
    network, trained = snapshot.get(NETWORK), current_model(snapshot, name)

    def checked(trees: dict[str, Trees]) -> Explained:
        progress.report(0, "Preparing the model")
        model = Explained(restored(network, trained, trees, Part(progress, 0, 0.9)), network, trained.forecast)
        # A first explanation proves that this is the model behind the forecast.
        progress.report(0.9, "Checking the model against its forecast")
        model.of_year(usual_year(trained.forecast)).section(int(trained.forecast.sections[0]))
        return model

    try:
        model = checked(kept := kept_trees(snapshot, name))
    except Refusal:
        if not kept:
            raise
        model = checked({})
    _in_memory[snapshot.version(model_slot(name))] = model
    for version in list(_in_memory)[:-_MODELS_KEPT]:
        _in_memory.pop(version, None)
    return model


def explain(
    snapshot: Snapshot, indicator: str | None, section_id: str | None, year: int | None, progress: Progress = SILENT
) -> Explanation:
    """By default, of the first indicator that has a forecast, for the whole network, in the usual year."""
    name = indicator_names(snapshot, [indicator] if indicator else trained_indicators(snapshot))[0]
    trained = current_model(snapshot, name)
    year = usual_year(trained.forecast) if year is None else year
    trained.forecast.check_years(range(year, year + 1))
    section = None if section_id is None else int(snapshot.get(NETWORK).positions([section_id])[0])
    if section is not None and trained.forecast.row_of(section) is None:
        raise Refusal(f"No section '{section_id}' has a forecast of {name}.", "Choose one that the forecast lists.")
    model = explained(snapshot, name, Part(progress, 0, 0.7))
    effects = model.overview(year, Part(progress, 0.7, 1)) if section is None else model.of_year(year).section(section)
    return Explanation(trained.recipe.model, effects, model.correlations(section), model.lengths)


def usual_year(forecast: Forecast) -> int:
    """Five years after the latest survey."""
    return forecast.years[0] + 5


def export_explanation(
    snapshot: Snapshot, shown: Waterfall | Overview, path: Path, progress: Progress = SILENT
) -> None:
    current_model(snapshot, shown.indicator.name)
    units = "metric" if format_of(path) == ".csv" else snapshot.get(PREFERENCES).units
    sheet = waterfall_sheet(shown, units) if isinstance(shown, Waterfall) else importance_sheet(shown, units)
    write_table(path, sheet, about(snapshot, snapshot.get(LIMITS)), progress)

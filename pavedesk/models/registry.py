"""Every model that the engineer can choose, by its name on the command line. Modules load on first use."""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from pavedesk.domain.errors import Refusal

if TYPE_CHECKING:
    from pavedesk.models.protocol import Option


@dataclass(frozen=True)
class Entry:
    name: str
    label: str
    summary: str

    @property
    def module(self) -> ModuleType:
        return import_module(f"pavedesk.models.{self.name.replace('-', '_')}")

    @property
    def options(self) -> tuple["Option", ...]:
        return tuple(self.module.OPTIONS)


_ENTRIES = (
    Entry("auto", "Automatic", "Tests several methods on your own past surveys, and blends those that did best."),
    Entry("last-value", "Last value", "Every section stays as it was last surveyed."),
    Entry("steady-growth", "Steady growth", "Every section worsens at the network's typical yearly rate."),
    Entry("straight-line", "Straight line", "Each section follows a line through its own last five readings."),
    Entry("family-curve", "Family curve", "Each section follows its pavement type's curve of condition against age."),
    Entry("quantile-boosting", "Boosted trees", "Learns each section's change from its trend, neighbours and drivers."),
    Entry("history-boosting", "Boosted trees on history", "Learns each section's change from its readings and age."),
    Entry("jump-boosting", "Boosted trees for jumps", "Learns the average change, so that rare large jumps count."),
    Entry("svr", "Support vector regression", "Fits a smooth surface through similar sections' histories."),
    Entry("ann", "Neural network", "A small neural network learns from condition, age, traffic and climate."),
    Entry("random-forest", "Random forest", "Averages many decision trees, each grown on part of the records."),
    Entry("extra-trees", "Extra trees", "Averages many decision trees whose splits are drawn at random."),
    Entry("gbdt", "Gradient-boosted trees", "Adds up small decision trees, each mending the errors of those before."),
    Entry("lstm", "LSTM", "A recurrent neural network reads each section's surveys in order."),
    Entry("dbn", "Bayesian network", "Steps the chance of each condition class forward, year by year."),
    Entry("mechanistic", "Rutting formula", "Computes rut depth from layers, temperature and axle loads."),
)
MODELS = {entry.name: entry for entry in _ENTRIES}

# What an engineer could do in a spreadsheet. Every scorecard shows them beside the model.
SIMPLE = ("last-value", "steady-growth", "straight-line", "family-curve")


def entry(name: str) -> Entry:
    if name not in MODELS:
        raise Refusal(f"There is no model called '{name}'. Choose from: {', '.join(MODELS)}.")
    return MODELS[name]

"""A learned network, as plain data, and the questions that one time step of it answers."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd

from pavedesk.domain.indicators import Indicator
from pavedesk.domain.schema import INTEGER, Schema
from pavedesk.forecasting.bayes.settings import BayesSettings
from pavedesk.forecasting.bayes.structures import Structure, chances_of_change
from pavedesk.forecasting.bayes.tables import ProbabilityTable, States
from pavedesk.forecasting.bayes.variables import CHANGE, GAP, Variable, named
from pavedesk.runtime.caching import cached_property


@dataclass(frozen=True, eq=False)
class BayesNet:
    indicator: Indicator
    settings: BayesSettings
    limits: tuple[float, ...]  # each is an edge of the condition
    variables: tuple[Variable, ...]  # the condition, the gap, then the drivers
    structures: tuple[Structure, ...]  # all that were compared
    structure: Structure
    tables: dict[str, ProbabilityTable]  # of the change and its sons
    landing: np.ndarray  # [class, change, next class]: the temporal arc
    mix: ProbabilityTable  # the classes that roads are in, given the lasting drivers
    records: Annotated[pd.DataFrame, Schema(**{GAP: INTEGER, CHANGE: INTEGER})]  # each variable's state at each step
    sections: int  # that gave the records
    mean_gap: float  # years
    worst_class_pace: float  # how much worse a road that is in the last class gets in a year, in stored units
    worst_class_entry: float = 0.0  # what a road reads on reaching the last class, less that class's mean

    @property
    def condition(self) -> Variable:
        return self.variables[0]

    @cached_property
    def by_name(self) -> dict[str, Variable]:
        return {variable.name: variable for variable in self.variables}

    @cached_property
    def lasting(self) -> tuple[str, ...]:
        """The drivers that bear on every step, age among them."""
        return lasting_drivers(self.variables, self.tables)

    @cached_property
    def passing(self) -> tuple[str, ...]:
        """The further variables that bear on the first step only."""
        needed = {name for child, table in self.tables.items() for name in (child, *table.factors)}
        return tuple(each.name for each in self.variables[2:] if each.name in needed - {*self.lasting})

    @cached_property
    def class_records(self) -> np.ndarray:
        """How many records start in each class."""
        return np.bincount(self.records[self.condition.name], minlength=self.condition.size)

    @property
    def classes_within_limit(self) -> int:
        """By the most lenient limit; all of them where there is none."""
        return int(self.condition.states(np.array(self.limits)).max()) + 1 if self.limits else self.condition.size

    def variable(self, name: str) -> Variable:
        """By the name that a user typed."""
        return named((self.condition, *self.variables[2:]), name)

    def next_reading(self, states: States) -> np.ndarray:
        """[..., class]: what the next survey will read, noise and all, given the condition, the gap and the drivers."""
        chances = chances_of_change(self.tables, states)
        return np.asarray(np.einsum("...c,...cn->...n", chances, self.landing[states[self.condition.name]]))


def lasting_drivers(variables: tuple[Variable, ...], tables: dict[str, ProbabilityTable]) -> tuple[str, ...]:
    steady = [variable.name for variable in variables if variable.role in ("age", "lasting")]
    needed = {name for child in (CHANGE, *steady) if child in tables for name in (child, *tables[child].factors)}
    return tuple(name for name in steady if name in needed)

"""Deterioration curves on the working scale, one for each family: a pavement type and a road class."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from pavedesk.domain.deterioration import DefaultCurve, DeteriorationCurve
from pavedesk.domain.indicators import Indicator
from pavedesk.domain.own_curves import Family, OwnCurve, curve_for
from pavedesk.forecasting.features.defaults import family_speed
from pavedesk.forecasting.features.history import History
from pavedesk.forecasting.features.inputs import Inputs
from pavedesk.forecasting.features.scale import from_working, working_range
from pavedesk.runtime.caching import cached_property

FAMILY_COLUMNS = ("pavement_type", "road_class")
_STEPS = 200


@dataclass(frozen=True, eq=False)
class FamilyCurves:
    """Each curve is a rate of wear at each level of condition. Arguments are arrays that broadcast together."""

    levels: np.ndarray  # evenly spaced, from the best that a survey can read to the worst
    rates: np.ndarray  # [family, step between levels], a year; above zero

    @cached_property
    def middles(self) -> np.ndarray:
        return np.asarray(self.levels[:-1] + np.diff(self.levels) / 2)

    @cached_property
    def _ages(self) -> np.ndarray:
        return self.years_spent(np.ones(_STEPS))

    def years_spent(self, weights: np.ndarray) -> np.ndarray:
        """[..., family, level]: the years that it takes to get there from the best, each step by its weight."""
        years = np.cumsum(weights[..., None, :] * np.diff(self.levels) / self.rates, axis=-1)
        return np.insert(years, 0, 0, axis=-1)

    def _place(self, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        place = ((z - self.levels[0]) / (self.levels[1] - self.levels[0])).clip(0, _STEPS)
        step = np.minimum(place.astype(int), _STEPS - 1)
        return step, place - step

    def read(self, table: np.ndarray, z: np.ndarray, family: np.ndarray | int = 0) -> np.ndarray:
        """table[..., family, level] at each condition `z`."""
        step, part = self._place(z)
        flat, cell = table.reshape(*table.shape[:-2], -1), family * (_STEPS + 1) + step
        return np.asarray((1 - part) * flat.take(cell, axis=-1) + part * flat.take(cell + 1, axis=-1))

    def rate(self, z: np.ndarray, family: np.ndarray | int = 0) -> np.ndarray:
        return np.asarray(self.rates[family, self._place(z)[0]])

    def age(self, z: np.ndarray, family: np.ndarray | int = 0) -> np.ndarray:
        """The age at which the curve reaches each condition `z`."""
        return self.read(self._ages, z, family)

    def after(self, z: np.ndarray, years: np.ndarray, family: np.ndarray | int = 0) -> np.ndarray:
        """The condition so many years after `z`."""
        ends = self._ages[:, -1]
        # The families are laid end to end, so that one interpolation serves all.
        starts = np.cumsum(ends + 1) - (ends + 1)
        age = starts[family] + np.minimum(self.age(z, family) + years, ends[family])
        return np.asarray(np.interp(age, (starts[:, None] + self._ages).ravel(), np.tile(self.levels, len(ends))))

    def scaled(self, factors: np.ndarray) -> "FamilyCurves":
        return replace(self, rates=self.rates * factors)

    def mean(self, family: np.ndarray) -> "FamilyCurves":
        """One curve, for a network of sections of these families."""
        return replace(self, rates=np.average(self.rates, 0, np.bincount(family, minlength=len(self.rates)))[None])


@dataclass(frozen=True, eq=False)
class Families:
    """Every pairing of a pavement type and a road class, numbered. The last of each stands for those not known."""

    indicator: Indicator
    default: DefaultCurve
    given: Inputs
    names: tuple[tuple[str, ...], ...]  # for each of FAMILY_COLUMNS
    own: tuple[OwnCurve, ...] = ()

    @property
    def each(self) -> list[Family]:
        """In the order of their numbers."""
        return [Family(*names) for names in product(*self.names)]

    def columns(self, history: History, rows: np.ndarray) -> dict[str, np.ndarray]:
        """The last reading, and the inputs that tell the families apart."""
        kinds = {name: self.given.column(history, rows, name) for name in FAMILY_COLUMNS if name in self.given.classes}
        return {"last": history.value[rows]} | kinds

    def number(self, columns: dict[str, np.ndarray]) -> np.ndarray:
        """The family of each line of inputs, which has a `last` reading."""
        shape = [len(names) for names in self.names]
        unknown = np.full(len(columns["last"]), np.nan)
        codes = [np.nan_to_num(columns.get(name, unknown), nan=-1).astype(int) for name in FAMILY_COLUMNS]
        return np.asarray(np.ravel_multi_index(codes, shape, mode="wrap"))

    @property
    def members(self) -> np.ndarray:
        """[family, each type and then each class]: 1 where the family has it."""
        types, classes = (np.eye(len(names)) for names in self.names)
        return np.hstack([np.repeat(types, len(classes), axis=0), np.tile(classes, (len(types), 1))])

    @property
    def default_curves(self) -> FamilyCurves:
        """The curve that each family starts from: the engineer's own, or else the default."""
        indicator, default = self.indicator, self.default
        levels = np.linspace(*working_range(indicator), _STEPS + 1)
        speeds = [family_speed(default, *names) for names in product(*self.names)]
        rates = np.outer(speeds, rates_of(default, indicator, levels))
        for number, family in enumerate(self.each):
            if own := curve_for(self.own, family):
                rates[number] = rates_of(own, indicator, levels)
        return FamilyCurves(levels, rates)


def families_of(history: History, given: Inputs, default: DefaultCurve, own: tuple[OwnCurve, ...] = ()) -> Families:
    def names(column: str) -> tuple[str, ...]:
        if column in given.classes:
            return (*given.classes[column], "")
        # A network of one type offers no input, and is still of that type.
        kinds = history.network.sections[column].unique()
        return (str(kinds[0]) if len(kinds) == 1 else "",)

    return Families(history.indicator, default, given, tuple(map(names, FAMILY_COLUMNS)), own)


def rates_of(curve: DeteriorationCurve, indicator: Indicator, levels: np.ndarray) -> np.ndarray:
    """The curve's yearly wear between each two `levels`, on the working scale."""
    points, wear = indicator.sign * np.array(curve.values), indicator.sign * from_working(indicator, levels)
    slopes = np.diff(points) / np.diff(curve.ages)
    beyond = (wear - points[0]).clip(max=0) / slopes[0] + (wear - points[-1]).clip(min=0) / slopes[-1]
    return np.asarray(np.diff(levels) / np.maximum(np.diff(np.interp(wear, points, curve.ages) + beyond), 1e-6))

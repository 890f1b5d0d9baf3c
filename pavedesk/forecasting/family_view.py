"""A family's default, learned and own curves as condition against age, and the readings to judge them by."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pavedesk.domain.deterioration import DeteriorationCurve
from pavedesk.domain.indicators import Indicator
from pavedesk.domain.network import Network
from pavedesk.domain.own_curves import ALL_ROADS, OLDEST, Family, OwnCurve, Points, curve_for
from pavedesk.domain.units import UnitSystem
from pavedesk.forecasting.features.defaults import is_index
from pavedesk.forecasting.features.deterioration import Deterioration, deterioration_of
from pavedesk.forecasting.features.families import FAMILY_COLUMNS, FamilyCurves, rates_of
from pavedesk.forecasting.features.scale import from_working, to_working
from pavedesk.forecasting.protocol import Past
from pavedesk.runtime.caching import cached_property

DEFAULT, LEARNED, YOURS = "Default", "Learned", "Yours"
_AGES = np.linspace(0, OLDEST, 4 * OLDEST + 1)
_USUAL_SPAN = 35  # years
_MOST_READINGS, _MOST_CHANGES = 2000, 250  # more hide each other on a chart


@dataclass(frozen=True, eq=False)
class FamilyView:
    """In stored units."""

    indicator: Indicator
    family: Family
    sections: int
    default: DeteriorationCurve
    source: str  # of the default; completes "It comes from ..."
    learned: DeteriorationCurve  # the own curve, or else the default, moved towards the surveys
    weight: float  # of the surveys in the learned curve
    own: OwnCurve | None  # it may be that of a wider family
    extended: DeteriorationCurve | None  # the own curve, carried on past its last point

    @property
    def span(self) -> float:
        """The ages worth showing: those of the own curve, and of the default until it is nearly spent."""
        wear = np.abs(np.array(self.default.values) - self.default.values[0])
        spent = self.default.ages[int(np.argmax(wear >= 0.9 * wear[-1]))]
        return max(min(max(spent, 10), _USUAL_SPAN), self.own.ages[-1] if self.own else 0)

    def first_points(self, units: UnitSystem) -> Points:
        """A few points of the learned curve in round numbers of `units`, from which to begin an own curve."""
        _, factor, decimals = self.indicator.shown(units)
        ages = np.arange(0, self.span + 1, 5)
        values = (factor * np.interp(ages, self.learned.ages, self.learned.values)).round(decimals)
        values = values.clip(factor * self.indicator.minimum, factor * self.indicator.maximum)
        worse = np.diff(values, prepend=np.inf) != 0
        return list(zip(ages[worse].tolist(), values[worse].tolist(), strict=True))


@dataclass(frozen=True, eq=False)
class FamilyReadings:
    """Of the sections that are learned from, in stored units. `dated` and `changes` are thinned for drawing."""

    latest: np.ndarray  # each section's last reading
    dated: np.ndarray  # [age or value, reading], of those whose age is known
    dated_share: float  # of all readings
    # [age or value, start or end, pair] of successive surveys. Each starts where the curve has its first reading.
    changes: np.ndarray


def families_in(network: Network) -> dict[Family, int]:
    """The number of sections of each family: all roads, then each type, each class, and each pairing of the two."""
    kinds = pd.DataFrame({column: _latest(network, column) for column in FAMILY_COLUMNS})
    found = {ALL_ROADS: len(kinds)}
    for columns in (FAMILY_COLUMNS[:1], FAMILY_COLUMNS[1:], FAMILY_COLUMNS):
        for names, count in kinds.value_counts(list(columns)).reset_index().set_index(list(columns))["count"].items():
            named = dict(zip(columns, np.atleast_1d(names).tolist(), strict=True))
            if all(named.values()):
                found[Family(**named)] = int(count)
    return found


def _latest(network: Network, column: str) -> pd.Series:
    values = network.sections[column].astype("str").reset_index(drop=True)
    if column in network.yearly:
        known = network.yearly[network.yearly[column].notna() & (network.yearly[column] != "")]
        values.update(known.groupby("section")[column].last().astype("str"))
    return values


@dataclass(frozen=True, eq=False)
class NetworkCurves:
    past: Past  # without the engineer's curves, so that it serves again after each change to them
    learned: Deterioration  # with them
    sections: dict[Family, int]

    @cached_property
    def _numbers(self) -> np.ndarray:
        """The number of the family of each reading."""
        families, history = self.learned.families, self.past.history
        return families.number(families.columns(history, np.arange(len(history))))

    def _members(self, family: Family) -> np.ndarray:
        return np.flatnonzero([family.holds(each) for each in self.learned.families.each])

    def _mean(self, curves: FamilyCurves, family: Family) -> FamilyCurves:
        """Over the family's sections. If none of them was learned from, the curve that the model would give it."""
        numbers, members = self._numbers[self.past.history.last_rows], self._members(family)
        held = numbers[np.isin(numbers, members)]
        return curves.mean(held if len(held) else members[-1:] if len(members) else np.array([len(curves.rates) - 1]))

    def _start(self, own: OwnCurve | None) -> tuple[float, float]:
        """The age and the condition, on the working scale, at which a curve is drawn from."""
        indicator = self.past.indicator
        if own:
            return own.ages[0], float(to_working(indicator, own.values[0]))
        new = self.learned.families.default.values[0] if is_index(indicator) else indicator.when_new
        return 0.0, float(np.quantile(self.past.history.z, 0.02) if new is None else to_working(indicator, new))

    def _drawn(self, curve: FamilyCurves, own: OwnCurve | None) -> DeteriorationCurve:
        age, start = self._start(own)
        values = from_working(self.past.indicator, curve.after(np.array(start), _AGES))
        return DeteriorationCurve(ages=tuple((age + _AGES).tolist()), values=tuple(values.tolist()))

    def _as_typed(self, own: OwnCurve) -> FamilyCurves:
        levels = self.learned.curves.levels
        return FamilyCurves(levels, rates_of(own, self.past.indicator, levels)[None])

    @cached_property
    def _defaults(self) -> FamilyCurves:
        return replace(self.learned.families, own=()).default_curves

    def view(self, family: Family) -> FamilyView:
        families = self.learned.families
        own = curve_for(families.own, family)
        return FamilyView(
            indicator=self.past.indicator,
            family=family,
            sections=self.sections.get(family, 0),
            default=self._drawn(self._mean(self._defaults, family), None),
            source=families.default.source,
            learned=self._drawn(self._mean(self.learned.curves, family), own),
            weight=self.learned.weight,
            own=own,
            extended=self._drawn(self._as_typed(own), own) if own else None,
        )

    def readings(self, family: Family) -> FamilyReadings:
        history, own = self.past.history, curve_for(self.learned.families.own, family)
        held, rng = np.isin(self._numbers, self._members(family)), np.random.default_rng(0)
        dated = np.flatnonzero(held & np.isfinite(history.age))
        shown = rng.permutation(dated)[:_MOST_READINGS]

        curve = self._as_typed(own) if own else self._mean(self._defaults, family)
        first_age, start = self._start(own)
        pairs = self.past.training_pairs
        earlier = rng.permutation(pairs.earlier[held[pairs.earlier] & (pairs.later == pairs.earlier + 1)])
        ages = first_age + curve.age(history.z[earlier]) - curve.age(np.array(start))
        # A reading that is better than the curve's start has no place on it.
        earlier, ages = earlier[ages > -1e-6][:_MOST_CHANGES], ages[ages > -1e-6][:_MOST_CHANGES]
        ends = np.stack([earlier, earlier + 1])
        return FamilyReadings(
            latest=history.value[history.last_rows[held[history.last_rows]]],
            dated=np.stack([history.age[shown], history.value[shown]]),
            dated_share=len(dated) / max(int(held.sum()), 1),
            changes=np.stack([ages + history.t[ends] - history.t[earlier], history.value[ends]]),
        )


def network_curves(past: Past, own: tuple[OwnCurve, ...], network: Network) -> NetworkCurves:
    """The curves that training would learn from `past`, which is a sample of `network`, starting from `own`."""
    learned = past.deterioration
    if own:
        families = replace(learned.families, own=own)
        learned = deterioration_of(past.history, families, past.pace, past.surveys, past.training_pairs)
    counts, drawn = families_in(network), dict.fromkeys((curve.family for curve in own), 0)
    # A type that every section has would be "all roads" over again, and each of its pairings a class over again.
    everyone = {family for family, count in counts.items() if count == counts[ALL_ROADS]} - {ALL_ROADS}
    distinct = [family for family in counts if family in drawn or not any(each.holds(family) for each in everyone)]
    return NetworkCurves(past, learned, {family: counts.get(family, 0) for family in (*distinct, *drawn)})

"""A network's own deterioration curves: the default ones, moved as far as its pairs of readings warrant.

The same fit shows how far a section's own trend, and its neighbours', tell its future.
"""

from dataclasses import dataclass, replace

import numpy as np

from pavedesk.forecasting.features.families import Families, FamilyCurves
from pavedesk.forecasting.features.feature_table import Columns
from pavedesk.forecasting.features.history import History
from pavedesk.forecasting.features.pace import Pace, widening
from pavedesk.forecasting.features.surveys import Surveys
from pavedesk.forecasting.features.weights import weight_of_roads, weight_of_years

# How much of each carries over into a section's future, before any evidence. Rates count for each year ahead.
TERMS = {"level": 0.3, "slow_level": 0.3, "alike_level": 0.0, "rate": 0.4, "alike_rate": 0.3}
_TREND_YEARS = (0, 5, 10), (0, 5, 7.5)  # a section's trend holds for five years, and then fades

# Prior deviations of the logarithm of the rate of wear (overall, at one level, in one family), and of TERMS.
_OVERALL, _BY_LEVEL, _BY_FAMILY, _BY_TERM = 3.0, 0.5, 0.15, 0.3
_FORGETTING = 0.12  # a year
_KNOTS, _ROUNDS = 6, 5
_HUBER = 0.7  # half bands
_SLOWEST = 0.05  # of the default: readings that have never moved do not show that they never will


@dataclass(frozen=True, eq=False)
class TrainingPairs:
    """Rows of an earlier and a later reading with no works between, and what was known at the earlier."""

    earlier: np.ndarray
    later: np.ndarray
    ahead: np.ndarray  # years between them
    working: Columns  # on the working scale

    def weights(self, history: History) -> np.ndarray:
        """Recent pairs count more, and a section that is read often counts less each time."""
        when, section = history.t[self.later], history.section[self.later]
        return np.asarray(np.exp(_FORGETTING * (when - when.max())) / np.bincount(section)[section] ** 0.7)


@dataclass(frozen=True, eq=False)
class Deterioration:
    families: Families
    curves: FamilyCurves
    usual: FamilyCurves  # one curve for the whole network
    weight: float = 0.0  # of the project's own readings in the curves; the rest is the default's
    usual_rate: float = 0.0  # that a section's trend is set against
    shares: tuple[float, ...] = ()  # of TERMS; none until a section has been surveyed twice

    def terms(self, working: Columns, ahead: np.ndarray) -> list[np.ndarray]:
        """Each of TERMS at its full size, and 0 where it is not known."""
        years, absent = np.interp(ahead, *_TREND_YEARS), np.full(len(working["last"]), np.nan)
        columns = {name: working.get(name, absent) for name in TERMS}
        return [np.nan_to_num((each - self.usual_rate) * years if "rate" in n else each) for n, each in columns.items()]

    def median(self, working: Columns, ahead: np.ndarray) -> np.ndarray:
        """The condition so many years after each line's last reading, on the working scale."""
        median = self.curves.after(working["last"], ahead, self.families.number(working))
        for share, term in zip(self.shares, self.terms(working, ahead) if self.shares else (), strict=True):
            median += share * term
        return median


def deterioration_of(
    history: History, families: Families, pace: Pace, surveys: Surveys, pairs: TrainingPairs
) -> Deterioration:
    """With no pairs, the default curves as they are."""
    curves, family = families.default_curves, families.number(families.columns(history, history.last_rows))
    default = Deterioration(families, curves, curves.mean(family))
    if not len(pairs.ahead):
        return default
    default = replace(default, usual_rate=pace.rate, shares=tuple(TERMS.values()))
    earlier, later = pairs.earlier, pairs.later
    # A hard winter is wear, so surveys are levelled only across a change of instrument.
    era, z = surveys.breaks.searchsorted(history.year, "right"), surveys.levelled(history)
    end = np.where(era[earlier] == era[later], history.z[later], history.z[earlier] + z[later] - z[earlier])
    # The roads that stay untreated for long are the slow ones.
    counts = np.interp(pairs.ahead, (5, 9), (1, 0.1)) * pairs.weights(history)
    factors, shares = _fit(default, pairs, end, counts, pace.noise)

    roads, default_rate = weight_of_roads(history), curves.rate(history.z[history.last_rows], family).mean()
    weight = roads * weight_of_years(history, pace.noise / default_rate)
    curves = curves.scaled(np.maximum(1 + weight * (factors - 1), _SLOWEST))
    shares = roads * shares + (1 - roads) * np.array(default.shares)
    return replace(default, curves=curves, usual=curves.mean(family), weight=weight, shares=tuple(shares))


def _fit(
    default: Deterioration, pairs: TrainingPairs, end: np.ndarray, counts: np.ndarray, noise: float
) -> tuple[np.ndarray, np.ndarray]:
    """Factors [family, step] on the default rates of wear, and the share of each of TERMS, that best give `end`.

    Gauss-Newton steps on Huber's loss, with a normal prior on every parameter.
    """
    start, family, members = pairs.working["last"], default.families.number(pairs.working), default.families.members
    terms, spread = np.array(default.terms(pairs.working, pairs.ahead)), noise * widening(pairs.ahead)
    # One wild reading makes a term so large that its pair would set that term's share.
    counts = counts / np.maximum(np.abs(terms).max(axis=0) / (2 * spread), 1) ** 2
    low, high = np.quantile([start, end], (0.01, 0.99))
    knots = np.linspace(low, max(high, low + noise), _KNOTS)
    near = np.stack([np.interp(default.curves.middles, knots, unit) for unit in np.eye(_KNOTS)])
    sizes = (1, _KNOTS, members.shape[1], len(TERMS))
    precision = np.repeat((_OVERALL, _BY_LEVEL, _BY_FAMILY, _BY_TERM), sizes) ** -2.0
    found = np.zeros(len(precision))

    def unpacked() -> tuple[np.ndarray, np.ndarray]:
        overall, by_level, by_family, by_term = np.split(found, np.cumsum(sizes)[:-1])
        return np.exp(overall + by_level @ near + (members @ by_family)[:, None]), default.shares + by_term

    for _ in range(_ROUNDS):
        factors, shares = unpacked()
        curves = default.curves.scaled(factors)
        reached = curves.after(start, pairs.ahead, family)
        # Wearing a share faster at some levels gains that share of the years spent there.
        tables = curves.years_spent(near)
        spent = curves.read(tables, reached, family) - curves.read(tables, start, family)
        total = spent.sum(axis=0)
        slopes = np.vstack([curves.rate(reached, family) * np.vstack([total, spent, members[family].T * total]), terms])
        miss = end - reached - np.einsum("t,tp", shares, terms)
        weighted = slopes * (counts / spread / np.maximum(np.abs(miss) / _HUBER, spread))
        # Not a matrix product, whose rounding depends on the number of threads.
        curvature, slope = np.einsum("ap,bp", weighted, slopes), np.einsum("ap,p", weighted, miss)
        step = np.linalg.solve(curvature + np.diag(precision), slope - precision * found)
        found += step / max(1, np.abs(step).max())
    return unpacked()

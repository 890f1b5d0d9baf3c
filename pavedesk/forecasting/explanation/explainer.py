"""Why a section is forecast as it is, for any model.

What is explained is the change from the last reading. Explaining the level would give nearly all the credit to the
last reading, which tells an engineer nothing. A section is set against typical ones, carried as many years ahead.
Each of those is a game of its own, walked in its own random order of the factors, so the sum is exact and an input
that the model ignores gets nothing, but the split among the others is an estimate.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd

from pavedesk.domain.dates import midyear
from pavedesk.domain.forecast import P50, Forecast
from pavedesk.domain.indicators import Indicator
from pavedesk.domain.network import Network
from pavedesk.domain.schema import NUMBER, TEXT, Schema
from pavedesk.domain.units import UnitSystem
from pavedesk.forecasting.explanation.factors import READINGS_BEFORE, Factor, factors_of
from pavedesk.forecasting.explanation.shapley import shapley_values
from pavedesk.forecasting.features.scale import from_working, to_working
from pavedesk.forecasting.forecaster import Forecaster
from pavedesk.forecasting.sampling import sample_of
from pavedesk.forecasting.treated.paths import works_since_survey
from pavedesk.runtime.caching import cached_property
from pavedesk.runtime.errors import Action, Refusal, Remedy
from pavedesk.runtime.progress import SILENT, Progress

CAUTION = (
    "This shows association, not cause: what the model has seen go together in past surveys. "
    "Changing a factor on the road need not change its wear by the amount shown."
)

TYPICAL_SECTIONS, NETWORK_SECTIONS = 24, 150
_TYPICAL_FOR_THE_NETWORK = slice(1, None, 3)
_POOL = 1000  # sections from which the typical ones are picked
_SECTIONS_AT_ONCE = 10
_USUAL_AHEAD = 5.0

STEPS = Schema(kind=TEXT, step=TEXT, value=TEXT, effect=NUMBER, total=NUMBER)
WaterfallSteps = Annotated[pd.DataFrame, STEPS]


@dataclass(frozen=True, eq=False)
class Waterfall:
    """In stored units: last + spike + typical + the sum of `effects` + works + rounding is the `forecast`."""

    indicator: Indicator
    section_id: str
    year: int
    last: float
    last_date: pd.Timestamp
    spike: float  # the part of a doubtful last reading that the forecast leaves out
    works: float  # what works since the last survey are taken to have gained by that year
    works_date: pd.Timestamp | None
    ahead: float  # years from the last reading
    typical: float  # the change of typical sections over those years
    factors: tuple[Factor, ...]  # those with an effect, the largest first
    values: np.ndarray
    effects: np.ndarray
    rounding: float  # to a value that the surveys can read
    forecast: float
    sequence_length: int | None  # of an LSTM: how many surveys it read

    def steps(self, system: UnitSystem, most: int | None = None) -> WaterfallSteps:
        """Factors past the `most` largest are gathered into one step."""
        rows = [("start", "Last reading", f"{self.last_date:%Y-%m-%d}", self.last)]
        if self.spike:
            rows.append(("spike", "Doubt in that reading", "", self.spike))
        rows.append(("typical", "Typical wear", f"{self.ahead:.1f} years", self.typical))
        named = len(self.factors) if most is None or len(self.factors) <= most + 1 else most
        for factor, value, effect in zip(self.factors[:named], self.values, self.effects, strict=False):
            rows.append(("factor", factor.name, factor.text(value, system), effect))
        if named < len(self.factors):
            rows.append(("factor", f"{len(self.factors) - named} other factors", "", self.effects[named:].sum()))
        if self.works_date is not None:
            rows.append(("works", "Works since the survey", f"{self.works_date:%Y-%m-%d}", self.works))
        if self.rounding:
            rows.append(("rounding", "Rounding, as in the surveys", "", self.rounding))
        table = pd.DataFrame(rows, columns=list(STEPS)[:-1])
        table["total"] = table["effect"].cumsum()
        table.loc[0, "effect"] = np.nan
        table.loc[len(table)] = ("end", f"Forecast for {self.year}", "", np.nan, self.forecast)
        return table


@dataclass(frozen=True, eq=False)
class Overview:
    """The effects on a sample of sections, in stored units. Arrays are [section, factor]."""

    indicator: Indicator
    year: int
    sections: np.ndarray
    factors: tuple[Factor, ...]  # those with an effect, the most important first
    values: np.ndarray
    effects: np.ndarray

    @property
    def importance(self) -> np.ndarray:
        return np.asarray(np.abs(self.effects).mean(axis=0))


@dataclass(frozen=True, eq=False)
class Explainer:
    """For one year of a forecast, and the forecaster that made it."""

    forecaster: Forecaster
    network: Network
    forecast: Forecast
    year: int

    @cached_property
    def factors(self) -> tuple[Factor, ...]:
        classes = dict(self.forecaster.classes)
        for model in self.forecaster.fitted.values():
            classes |= getattr(model, "classes", {})
        return factors_of(self.forecaster.labels, classes)

    @cached_property
    def _pool(self) -> pd.DataFrame:
        """Inputs of random sections among those that the model learned from, by position in the whole network."""
        positions = sample_of(self.network, self.forecast.indicator.name)
        drawn = np.random.default_rng(0).permutation(len(positions))[:_POOL]
        inputs = self.forecaster.inputs(self.forecaster.members.past.network, self.year, drawn)
        return inputs.loc[drawn].set_axis(positions[drawn])

    @cached_property
    def _typical(self) -> pd.DataFrame:
        """Sections at even steps from the slowest forecast wear to the fastest, so that a few stand for all."""
        pool = self._pool.assign(ahead=_USUAL_AHEAD)
        order = np.argsort(self.forecaster.median(pool, self.year) - pool["last"].to_numpy(), kind="stable")
        return pool.iloc[order[((np.arange(TYPICAL_SECTIONS) + 0.5) * len(pool) / TYPICAL_SECTIONS).astype(int)]]

    def section(self, section: int) -> Waterfall:
        indicator, row = self.forecast.indicator, self.forecast.row_of(section)
        if row is None:
            raise Refusal(f"This section has no {indicator.label} reading, and so no forecast.", "Choose another.")
        line, start = (
            self.forecaster.inputs(self.network, self.year, np.array([section])),
            self.forecast.starts.iloc[row],
        )
        (typical,), (effects,) = self._effects(line, self._typical)
        last, rows = float(line["last"].iat[0]), np.array([row])
        shown, exact = (
            float(read(self.year, rows)[P50, 0]) for read in (self.forecast.quantiles, self.forecast.unrounded)
        )
        alone, works = last + typical + effects.sum(), works_since_survey(self.network, self.forecast)
        dates = works["date"][(works["section"] == section) & (works["date"] <= midyear(self.year))]
        changed = not np.isclose(alone, exact, rtol=1e-4, atol=1e-4)
        if changed and dates.empty:
            raise Refusal(
                "This forecast was made by another version of PaveDesk or on another kind of computer, and cannot "
                "be repeated exactly here.",
                Remedy(Action.TRAIN_AFRESH),
            )
        ahead, order = float(line["ahead"].iat[0]), _largest_first(np.abs(effects))
        return Waterfall(
            indicator,
            start["section_id"],
            self.year,
            last=start["last_value"],
            last_date=start["last_date"],
            spike=last - start["last_value"],
            works=exact - alone if changed else 0.0,
            works_date=dates.max() if changed else None,
            ahead=ahead,
            typical=float(typical),
            factors=tuple(self.factors[place] for place in order),
            values=self._values(line)[0, order],
            effects=effects[order],
            rounding=shown - exact,
            forecast=shown,
            sequence_length=int(line["sequence_length"].iat[0]) if "sequence_length" in line else None,
        )

    def overview(self, progress: Progress = SILENT) -> Overview:
        lines, parts = self._pool.iloc[:NETWORK_SECTIONS], []
        for first in range(0, len(lines), _SECTIONS_AT_ONCE):
            progress.report(first / len(lines), "Explaining the network's forecast")
            some = lines.iloc[first : first + _SECTIONS_AT_ONCE]
            parts.append(self._effects(some, self._typical.iloc[_TYPICAL_FOR_THE_NETWORK], seed=first)[1])
        effects = np.concatenate(parts)
        order = _largest_first(np.abs(effects).mean(axis=0))
        factors, values = tuple(self.factors[place] for place in order), self._values(lines)[:, order]
        return Overview(self.forecast.indicator, self.year, lines.index.to_numpy(), factors, values, effects[:, order])

    def _values(self, lines: pd.DataFrame) -> np.ndarray:
        return np.asarray(lines[[factor.columns[0] for factor in self.factors]])

    def _effects(self, lines: pd.DataFrame, typical: pd.DataFrame, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """Each line's typical change, and [line, factor] how far each factor takes it from that."""
        indicator = self.forecast.indicator
        # One game for each line and typical section: a factor that is in takes the line's value.
        own = lines.iloc[np.repeat(np.arange(len(lines)), len(typical))]
        other = typical.iloc[np.tile(np.arange(len(typical)), len(lines))]

        def worth(taken: np.ndarray) -> np.ndarray:
            mixed = {"ahead": np.broadcast_to(own["ahead"].to_numpy(), taken.shape[:2])}
            for place, factor in enumerate(self.factors):
                mixed |= {name: np.where(taken[..., place], own[name], other[name]) for name in factor.columns}
            for place, factor in enumerate(self.factors):
                # Earlier readings move with the last one, or a mixture would show a jump that no road made.
                for name in set(factor.columns) & set(READINGS_BEFORE):
                    beside = np.where(taken[..., place], own["last"], other["last"])
                    shift = to_working(indicator, mixed["last"]) - to_working(indicator, beside)
                    moved = from_working(indicator, to_working(indicator, mixed[name]) + shift)
                    mixed[name] = np.where(shift == 0, mixed[name], moved)
            table = pd.DataFrame({name: column.ravel() for name, column in mixed.items()})
            # Where two sections agree in a factor, taking it changes nothing and need not be forecast twice.
            _, first, place_of = np.unique(
                pd.util.hash_pandas_object(table, index=False), return_index=True, return_inverse=True
            )
            medians = self.forecaster.median(table.iloc[first].reset_index(drop=True), self.year)
            return np.asarray(medians[place_of].reshape(taken.shape[:2]) - mixed["last"])

        seats = np.tile(np.arange(len(self.factors)), (len(own), 1))
        base, shares = shapley_values(worth, np.random.default_rng(seed).permuted(seats, axis=1))
        return base.reshape(len(lines), -1).mean(axis=1), shares.reshape(len(lines), len(typical), -1).mean(axis=1)


def _largest_first(sizes: np.ndarray) -> np.ndarray:
    """Without those that are no more than rounding."""
    return np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes > 1e-6)]

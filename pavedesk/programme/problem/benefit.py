"""What a programme aims for: how much a year in some condition counts against each road, and what money is worth."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pavedesk.condition.classes import overall
from pavedesk.domain.forecast import LEVELS
from pavedesk.domain.network import Network
from pavedesk.forecasting.features.scale import from_working
from pavedesk.programme.inputs.policies import class_weights_in
from pavedesk.programme.inputs.settings import ProgrammeSettings
from pavedesk.programme.measures.condition import Rated
from pavedesk.programme.measures.score import POINT_WEIGHTS, POINTS
from pavedesk.programme.pavements.road_classes import class_figures
from pavedesk.programme.pavements.road_users import ROUGHNESS, RoadUsers
from pavedesk.programme.pavements.roads import SectionFacts
from pavedesk.runtime.errors import Refusal

# An indicator's "span" is the distance from a new road to the limit, in its own unit.
_WORST_WEAR = 3  # spans. Beyond this the forecast's far tail would outweigh all else
_REPAIR_YEARS = 4  # discounted: the usual repair removes one span, and the road wears back in about twelve years
_TIE_BREAK = 0.01  # the weight of wear, where only being poor counts
_LOG_ODDS = np.log([LEVELS[point] / (1 - LEVELS[point]) for point in POINTS]).astype("float32")


@dataclass(frozen=True, eq=False)
class Weights:
    """For each section or stretch, what counts against it in a year."""

    wear: np.ndarray  # for each span of wear
    poor: np.ndarray  # for being poor
    users: RoadUsers | None = None

    def summed(self, sections: np.ndarray, starts: np.ndarray) -> "Weights":
        def total(values: np.ndarray) -> np.ndarray:
            return np.asarray(np.add.reduceat(np.nan_to_num(values[sections]), starts), dtype="float32")

        users = self.users and RoadUsers(*map(total, vars(self.users).values()))
        return Weights(total(self.wear), total(self.poor), users)


@dataclass(frozen=True, eq=False)
class Aim:
    weights: Weights
    unit: str  # of benefit
    usual_value: float | None  # the benefit that the usual repair buys for each unit of money; None if both are money


def aim_of(
    network: Network,
    rated: Sequence[Rated],
    roads: SectionFacts,
    users: RoadUsers,
    repair_cost: np.ndarray,
    settings: ProgrammeSettings,
) -> Aim:
    """Wear counts in the unit of the first indicator, and each of the others by its own span."""
    lane_km, lead = roads.lane_km, rated[0].forecast.indicator
    prices = (repair_cost / lane_km)[repair_cost > 0]
    usual = _REPAIR_YEARS / float(np.median(prices)) if len(prices) else 0.0
    span, unit = _span(rated[0])[1], f"{lead.label}, {lead.unit or 'points'} × lane-km × years"
    match settings.aim:
        case "condition":
            return Aim(Weights(span * lane_km, 0 * lane_km), unit, span * usual)
        case "poor":
            return Aim(Weights(_TIE_BREAK * lane_km, lane_km), "poor lane-km × years", usual)
        case "cost":
            if all(each.forecast.indicator.name != ROUGHNESS for each in rated) or np.isnan(users.fuel).any():
                raise Refusal(
                    "Road users' costs need a forecast of roughness, and every section's vehicles a day.",
                    "Choose another aim, or set the traffic to assume where none was counted.",
                )
            return Aim(Weights(0 * lane_km, 0 * lane_km, users), "money at present value", None)
    area = span * lane_km * _class_weights(network, settings)
    weights = Weights(area * roads.traffic**settings.traffic_power, area * settings.poor_weight)
    return Aim(weights, f"{unit}, weighted", span * usual)


def _class_weights(network: Network, settings: ProgrammeSettings) -> np.ndarray:
    """Against the median section's."""
    weights = pd.Series(class_figures(network.sections["road_class"])[0])
    weights = weights.fillna(weights.median() if weights.notna().any() else 1.0)
    for group, weight in class_weights_in(settings.class_weights).items():
        weights[group.sections(network.sections)] = weight
    return np.asarray(weights / weights.median())


def _span(rated: Rated) -> tuple[float, float]:
    """What a new road reads, and how far the usual limit is from that."""
    scale = rated.scale
    new, limit = from_working(rated.forecast.indicator, np.nanmedian([scale.new, scale.limit], axis=1))
    return float(new), max(abs(float(limit - new)), 1e-6)


@dataclass(frozen=True, eq=False)
class Loss:
    """What counts against some stretches. Benefit is the loss that works avoid."""

    rated: Sequence[Rated]
    weights: Weights
    poor_at: np.ndarray  # [indicator, row] on the working scale; NaN where the stretch lacks the indicator
    spans: Sequence[tuple[float, float]]

    @classmethod
    def of(cls, rated: Sequence[Rated], weights: Weights, poor_at: np.ndarray) -> "Loss":
        return cls(rated, weights, poor_at, [_span(each) for each in rated])

    def yearly(self, rows: np.ndarray, curve: np.ndarray) -> np.ndarray:
        """[indicator, year, road] from [indicator, year, point, road]. The indicators share what being poor costs."""
        poor_at, weights = self.poor_at.take(rows, axis=1), self.weights
        has = np.isfinite(poor_at)
        part = has / has.sum(axis=0).clip(1).astype("float32")
        loss = np.zeros((len(curve), curve.shape[1], len(rows)), dtype="float32")
        for place, (each, (new, span)) in enumerate(zip(self.rated, self.spans, strict=True)):
            indicator = each.forecast.indicator
            values = from_working(indicator, curve[place])
            if weights.users is None:
                values -= new
                values *= indicator.sign / span
                loss[place] = _expected(np.minimum(values, _WORST_WEAR, out=values)) * (
                    weights.wear[rows] * part[place]
                )
            elif indicator.name == ROUGHNESS:
                loss[place] = _expected(weights.users[rows].cost(values))
        np.copyto(loss, 0, where=~has[:, None])
        if weights.poor.any():
            poor = np.stack([_chance_past(z, limit) for z, limit in zip(curve, poor_at, strict=True)])
            if len(poor) > 1:
                chances = poor.reshape(len(poor), -1)
                poor = overall(chances[:0], chances)[1].reshape(1, *poor.shape[1:])
            loss += np.where(np.isnan(poor), 0, poor) * (weights.poor[rows] * part)[:, None]
        return np.asarray(loss)


def _expected(points: np.ndarray) -> np.ndarray:
    return np.asarray(np.einsum("p,ypr->yr", POINT_WEIGHTS, points))


def _chance_past(z: np.ndarray, limit: np.ndarray) -> np.ndarray:
    """[year, road] from [year, point, road]. As in a forecast, log odds are linear between quantiles and beyond."""
    along, gaps = limit - z[:, :-1], np.diff(z, axis=1)
    along /= np.maximum(gaps, 1e-6, out=gaps)
    np.minimum(along[:, :-1], 1, out=along[:, :-1])
    np.maximum(along[:, 1:], 0, out=along[:, 1:])
    along *= np.diff(_LOG_ODDS)[:, None]
    within = _LOG_ODDS[0] + along.sum(axis=1)
    return np.asarray(1 / (1 + np.exp(within.clip(-30, 30))))

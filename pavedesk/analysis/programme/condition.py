"""Each indicator as the programme sees it, and the network's condition with and without works."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from pavedesk.analysis.condition import overall
from pavedesk.analysis.programme.catalogue import Catalogue
from pavedesk.analysis.programme.effects import Effect, effects_on
from pavedesk.analysis.programme.score import POINTS, Scale, as_new, edges_of
from pavedesk.domain.forecast import Forecast, chance_above
from pavedesk.domain.limits import Limits
from pavedesk.domain.network import Network
from pavedesk.features.scale import from_working, to_working


@dataclass(frozen=True)
class Response:
    """How one indicator answers to works."""

    new: float  # on the working scale
    effects: tuple[Effect, ...]  # in the catalogue's order


@dataclass(frozen=True, eq=False)
class Rated:
    """A forecast that has limits, so that it can be scored."""

    forecast: Forecast
    response: Response
    edges: np.ndarray  # [edge of good or limit, row of the forecast] on the working scale

    @property
    def scale(self) -> Scale:
        return Scale.of(self.response.new, *self.edges)


def rated_forecasts(
    network: Network, forecasts: Mapping[str, Forecast], limits: Limits, catalogue: Catalogue
) -> list[Rated]:
    rated = []
    for name, forecast in forecasts.items():
        if np.isfinite(edges := edges_of(forecast, limits, network.sections)).any():
            new = as_new(forecast, edges)
            effects = effects_on(network, name, new, float(np.nanmedian(edges[0])), catalogue)
            rated.append(Rated(forecast, Response(new, effects), edges))
    return rated


def untreated(forecast: Forecast, rows: np.ndarray | slice, year: int) -> np.ndarray:
    """[level, row] on the working scale, rising along levels. Past its last year, a forecast is held."""
    quantiles = forecast.quantiles(min(year, forecast.years[-1]), rows)
    return to_working(forecast.indicator, quantiles)[:: forecast.indicator.sign]


def treated(forecast: Forecast, response: Response, works: pd.DataFrame, year: int) -> np.ndarray:
    """As `untreated`, after `works` (section, year, and option: the place in the catalogue). The best one counts."""
    z = untreated(forecast, slice(None), year)
    works = works[works["year"] <= year]
    sections = works["section"].to_numpy()
    rows = np.searchsorted(forecast.sections, sections).clip(max=len(forecast.starts) - 1)
    known = forecast.sections[rows] == sections
    for (option, done), lines in works.groupby(["option", "year"]).indices.items():
        if (effect := response.effects[option]).share:
            at = rows[lines[known[lines]]]
            course = effect.course(partial(untreated, forecast, at), response.new, int(done), year)
            z[:, at] = np.minimum(z[:, at], course)
    return z


def under_works(forecast: Forecast, response: Response, works: pd.DataFrame, years: Sequence[int]) -> Forecast:
    """The forecast for these years, and that of the latest survey, if `works` are done."""
    indicator, held = forecast.indicator, tuple(sorted({forecast.years[0], *years}))
    grid = [from_working(indicator, treated(forecast, response, works, year))[:: indicator.sign] for year in held]
    return replace(forecast, years=held, grid=np.stack(grid).astype("float32"))


def network_condition(
    rated: Sequence[Rated], works: pd.DataFrame, year: int, length_m: np.ndarray, repair_cost: np.ndarray
) -> dict[str, float]:
    """The mean score and the good and poor shares, by length, and the backlog: the expected cost of repairing
    every section that has an indicator past its limit."""
    score, good, poor = np.full((3, len(rated), len(length_m)), np.nan, dtype="float32")
    for place, each in enumerate(rated):
        z, sections = treated(each.forecast, each.response, works, year), each.forecast.sections
        score[place, sections] = each.scale.expected(z[POINTS])
        good[place, sections] = 1 - chance_above(z, each.edges[0])
        poor[place, sections] = chance_above(z, each.edges[1])
    counts = np.isfinite(score).sum(axis=0)
    known = counts > 0
    weights = length_m[known] / length_m[known].sum()
    good_share, poor_share = (float((chance[known] * weights).sum()) for chance in overall(good, poor))
    return {
        "score": float((np.nansum(score, axis=0)[known] / counts[known] * weights).sum()),
        "good": good_share,
        "fair": max(1 - good_share - poor_share, 0.0),
        "poor": poor_share,
        "backlog": float(((1 - np.nanprod(1 - poor, axis=0)) * repair_cost).sum()),
    }

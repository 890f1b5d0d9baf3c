"""Each indicator as the programme sees it, and its forecast under works."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd

from pavedesk.domain.forecast import Forecast
from pavedesk.domain.limits import Limits
from pavedesk.domain.network import Network
from pavedesk.domain.schema import (
    INTEGER,
    YEAR,
    Schema,
)
from pavedesk.forecasting.features.scale import from_working, to_working
from pavedesk.forecasting.treated.effects import Course
from pavedesk.forecasting.treated.learning import model_for
from pavedesk.forecasting.treated.paths import Timed, after_works
from pavedesk.programme.inputs.catalogue import Catalogue
from pavedesk.programme.measures.bands import SHARED, SHARED_IF_UNTESTED
from pavedesk.programme.measures.effects import Effect, effects_on
from pavedesk.programme.measures.score import Scale, as_new, edges_of
from pavedesk.runtime.caching import cached_property

# `option` is the treatment's position in the catalogue.
SectionWorks = Annotated[pd.DataFrame, Schema(section=INTEGER, year=YEAR, option=INTEGER)]


@dataclass(frozen=True)
class Response:
    """How one indicator answers to works."""

    new: float  # on the working scale
    effects: tuple[Effect, ...]  # in the catalogue's order

    @property
    def courses(self) -> list[Course]:
        return [effect.course for effect in self.effects]


@dataclass(frozen=True, eq=False)
class Rated:
    """A forecast that has limits, so that it can be scored."""

    forecast: Forecast
    response: Response
    edges: np.ndarray  # [good threshold or limit, row of the forecast] on the working scale
    tested: bool = True  # against later surveys

    @property
    def shared_error(self) -> float:
        """The part of a section's variance that all sections share."""
        return SHARED if self.tested else SHARED_IF_UNTESTED

    @cached_property
    def read_edges(self) -> np.ndarray:
        """Where an unrounded value stops reading as good, and begins to read as poor."""
        forecast, indicator = self.forecast, self.forecast.indicator
        if not forecast.step:
            return self.edges
        # Back from the working scale, a limit is off its whole number by a rounding error.
        good, limit = from_working(indicator, self.edges.astype(float)).round(4)
        return to_working(indicator, np.stack([forecast.within(good), forecast.past(limit)]))

    @property
    def scale(self) -> Scale:
        return Scale.of(self.response.new, *self.edges)


def rated_forecasts(
    network: Network,
    forecasts: Mapping[str, Forecast],
    limits: Limits,
    catalogue: Catalogue,
    untested: Collection[str] = (),
) -> list[Rated]:
    rated = []
    for name, forecast in forecasts.items():
        if np.isfinite(edges := edges_of(forecast, limits, network.sections)).any():
            new = as_new(forecast, edges)
            usual = Scale.of(new, *np.nanmedian(edges, axis=1))
            effects = effects_on(model_for(network, name, forecast), forecast.indicator, usual, catalogue)
            rated.append(Rated(forecast, Response(new, effects), edges, name not in untested))
    return rated


def timed_works(forecast: Forecast, works: SectionWorks) -> Timed:
    """Works from before the forecast's first year are either in it already, or were never done."""
    return works.loc[works["year"] >= forecast.years[0], ["section", "year", "option"]].assign(late=0.0)


def under_works(forecast: Forecast, response: Response, works: SectionWorks, years: Sequence[int]) -> Forecast:
    """The forecast for these years, and that of the latest survey, if `works` are done."""
    return after_works(forecast, response.courses, timed_works(forecast, works), years)

"""Calibrating the Bayesian network to the forecast in use.

For each road and year, the network as it is learned by default stands for the forecast's wear. A network that the
engineer has edited, or a road that is made otherwise, wears so many times as fast, and so does its forecast.
"""

from dataclasses import dataclass

import numpy as np

from pavedesk.domain.forecast import P50, Forecast
from pavedesk.forecasting.features.scale import to_working
from pavedesk.forecasting.treated.paths import untreated
from pavedesk.runtime.caching import cached_property
from pavedesk.scenarios.roads import ScenarioRoads, evenly_picked
from pavedesk.scenarios.scenario import MOST_YEARS

_GROUPS, _MOST_GROUPED = 10, 4000
_SLIGHT = 0.05  # of the usual wear: a ratio of two rates that are both below this means little
_FASTEST = 10.0


@dataclass(frozen=True, eq=False)
class Calibration:
    forecast: Forecast
    default_wear: np.ndarray | None  # [year, row of the forecast]: each year's, by the default network

    def paths(self, roads: ScenarioRoads, years: int) -> np.ndarray:
        """[year, level, road] on the working scale, with no works.

        Roads that are not as they are today have no forecast, and follow that of today's roads in like condition.
        """
        if roads.as_today:
            return self._forecast_paths(self.rows(roads), years)
        z = to_working(self.forecast.indicator, roads.value).astype("float32")
        return np.asarray(z + self._group_paths[: years + 1, :, self._group_of(roads)])

    def speeds(self, roads: ScenarioRoads, wear: np.ndarray) -> np.ndarray:
        """[year, road]: each year's `wear` by some network, against that which `paths` stands for."""
        assert self.default_wear is not None
        if roads.as_today:
            usual = self.default_wear[: len(wear), self.rows(roads)]
        else:
            groups = np.stack([self.default_wear[: len(wear), rows].mean(axis=1) for rows in self._groups], axis=1)
            usual = groups[:, self._group_of(roads)]
        slight = _SLIGHT * self.default_wear[0].mean() + 1e-9
        return np.asarray(np.minimum((wear + slight) / (usual + slight), _FASTEST))

    def rows(self, roads: ScenarioRoads) -> np.ndarray:
        """Of the forecast."""
        return np.searchsorted(self.forecast.sections, roads.section)

    def _forecast_paths(self, rows: np.ndarray, years: int) -> np.ndarray:
        """Past the forecast's last year, they go on as in that year."""
        first, held = self.forecast.years[0], self.forecast.years[-1] - self.forecast.years[0]
        z = np.stack([untreated(self.forecast, rows, first + year) for year in range(years + 1)])
        if years > held:
            z[held:] += np.arange(years - held + 1)[:, None, None] * (z[held] - z[held - 1]).clip(0)
            np.maximum.accumulate(z, axis=1, out=z)
        return z

    @cached_property
    def _today(self) -> np.ndarray:
        return np.asarray(untreated(self.forecast, slice(None), self.forecast.years[0])[P50])

    @cached_property
    def _groups(self) -> list[np.ndarray]:
        """Rows of the forecast, from the best tenth to the worst."""
        ranked = np.argsort(self._today, kind="stable")
        return np.array_split(ranked[evenly_picked(len(ranked), _MOST_GROUPED)], min(_GROUPS, len(ranked)))

    @cached_property
    def _group_paths(self) -> np.ndarray:
        """[year, level, group], from the median of year 0, and without the works that are on record."""
        means = []
        for rows in self._groups:
            z = self._forecast_paths(rows, MOST_YEARS)
            means.append(np.r_[z[:1] - z[0, P50], np.diff(z, axis=0).clip(0)].mean(axis=2).cumsum(axis=0))
        return np.asarray(np.maximum.accumulate(np.stack(means, axis=2), axis=1))

    def _group_of(self, roads: ScenarioRoads) -> np.ndarray:
        ends = [self._today[rows[-1]] for rows in self._groups[:-1]]
        return np.searchsorted(ends, to_working(self.forecast.indicator, roads.value))

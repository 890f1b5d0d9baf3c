"""Fitting the model to the readings that followed works: its median, and the band of a new surface."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from pavedesk.domain.deterioration import DefaultCurve
from pavedesk.domain.treated import AGES
from pavedesk.forecasting.features.families import FamilyCurves
from pavedesk.forecasting.features.pace import Pace, combined
from pavedesk.forecasting.features.weights import weight_of
from pavedesk.forecasting.treated.cases import ROADS_FOR_HALF, Outcomes
from pavedesk.forecasting.treated.kinds import FULL_SCATTER, HIGHEST, LOWEST, surface_wear

_YEARS_FOR_HALF = 4  # after works, before the readings tell later wear from the luck of a survey
_FURTHEST = 4  # deviations from a default
_FACTORS = np.geomspace(0.2, 5, 15)  # that are tried on each part of a band
_MOST_FOR_BAND = 4000  # readings


@dataclass(frozen=True, eq=False)
class NewSurface:
    """How a new road wears on this network, on the working scale. Estimates are arrays [figure, case]."""

    best: float
    usual: np.ndarray  # at AGES
    spread: np.ndarray  # [below or above, age]: how far one new road in ten departs from that, by its rate of wear
    noise: float

    def _model(self, seen: Outcomes, wear: np.ndarray, figures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The median for each reading, and the share by then, from figures[figure, reading]."""
        share, fade, offset, speed = figures.clip(LOWEST[:, None], HIGHEST[:, None])
        surface = np.maximum(self.usual[0] + offset + speed * wear[0] + wear[1], self.best)
        share = share * np.exp(-fade * seen.since)
        return seen.alone - share * np.maximum(seen.alone - surface, 0), share

    def change(self, seen: Outcomes, estimates: np.ndarray, deviations: np.ndarray) -> np.ndarray:
        """The likeliest change to all the estimates, by nearly the least absolute error, under a normal prior."""
        from scipy.optimize import minimize

        deviations = deviations * [1, 1, self.noise, 1]
        start, free = estimates[:, seen.case], np.flatnonzero(deviations)
        steps, total = np.diag(deviations)[:, free], seen.weight.sum() + 1
        later, wear = _weight_of_years(seen), surface_wear(self.usual, seen.since)
        most = _FURTHEST * np.array([1, later, 1, later])[free]
        # Beyond the end of its range a figure has no slope, so the search is kept within it.
        low = np.maximum((LOWEST - start.max(axis=1))[free] / deviations[free], -most).clip(max=0)
        high = np.minimum((HIGHEST - start.min(axis=1))[free] / deviations[free], most).clip(min=0)

        def loss(change: np.ndarray) -> float:
            miss = (seen.z - self._model(seen, wear, start + (steps @ change)[:, None])[0]) / self.noise
            return float(((seen.weight * np.sqrt(miss**2 + 0.1)).sum() + (change**2).sum() / 2) / total)

        found = minimize(loss, np.zeros(len(free)), bounds=list(zip(low, high, strict=True)), tol=1e-6)
        return np.asarray(steps @ found.x)

    def band_factors(self, seen: Outcomes, estimates: np.ndarray, pace: Pace, default: np.ndarray) -> np.ndarray:
        """[below or above, on the scatter or on the wear]: from the `default` towards the least pinball loss."""
        rows = np.flatnonzero(seen.read & (seen.weight > 0))
        if not len(rows):
            return default
        # The edge of a band takes more evidence than its middle.
        trust = weight_of(seen.weight.sum(), 2 * ROADS_FOR_HALF) * np.array([1, _weight_of_years(seen)])
        seen = seen.take(rows[:: -(-len(rows) // _MOST_FOR_BAND)])
        median, share = self._model(seen, surface_wear(self.usual, seen.since), estimates[:, seen.case])
        tried, found = np.array(list(product(_FACTORS, repeat=2))), []
        for sign, spread in zip((-1, 1), self.spread, strict=True):
            half = combined(tried[:, :1] * self.noise, tried[:, 1:] * np.interp(seen.since, AGES, spread))
            # The old pavement's own spread explains a part of each miss.
            edge = (1 - share) * pace.spread(seen.ahead) + np.minimum(share / FULL_SCATTER, 1) * half
            miss = sign * (seen.z - median) - edge
            found.append(tried[(np.maximum(0.9 * miss, -0.1 * miss) * seen.weight).sum(axis=1).argmin()])
        return np.asarray(default * (found / default) ** trust)

    def band(self, factors: np.ndarray) -> np.ndarray:
        """[below or above, age]"""
        return np.asarray(combined(factors[:, :1] * self.noise, factors[:, 1:] * self.spread))


def _weight_of_years(seen: Outcomes) -> float:
    reach = np.quantile(seen.since, 0.9, weights=seen.weight * seen.read, method="inverted_cdf")
    return weight_of(float(reach), _YEARS_FOR_HALF)


def new_surface(curve: FamilyCurves, default: DefaultCurve, new: float) -> NewSurface:
    """It follows the network's `curve` from the reading `new`."""
    slow, usual, fast = curve.after(np.array(new), np.outer((default.slower, 1, default.faster), AGES))
    return NewSurface(float(curve.levels[0]), usual, np.array([usual - slow, fast - usual]), default.noise)

"""What is kept of a profile: enough to draw it, and to give the IRI between any two chainages."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

import numpy as np
import pandas as pd

from pavedesk.domain.schema import BOOLEAN, ColumnType, Schema
from pavedesk.measurements.profiles import quarter_car
from pavedesk.measurements.profiles.quarter_car import LEAD_IN_M, TYRE_M
from pavedesk.referencing.axis import TICKS_PER_M, ticks
from pavedesk.runtime.caching import cached_property

WHEEL_PATHS = {"left": "Left wheel path", "right": "Right wheel path", "single": "Wheel path"}
GAP_M = 1.0  # the car starts afresh after a longer step

# A row for each kept sample, in the order of driving. `step` is the change of chainage from the row before, in ticks.
# Each wheel path adds `<path>_rise` and `<path>_travel`, the changes of elevation and of suspension travel in µm.
# `opens` begins a run without gaps, and `uneven` marks the rows of one that has all its samples.
PACKED_TRACE = Schema(step=ColumnType("int64", 0), opens=BOOLEAN, uneven=BOOLEAN)
PackedTrace = Annotated[pd.DataFrame, PACKED_TRACE]

_ROUNDING_M = 0.01  # of distances as files print them
_FINEST_M = 0.01  # to which uneven samples are resampled
_KEPT_M = 0.15  # between kept samples, at most, unless the file has them farther apart
_MOST_UNDER_TYRE = 16
_LONG_WAVE_M = 30.0


@dataclass(frozen=True, eq=False)
class Run:
    """A stretch without gaps. `along_m` rises in the order of driving, and the others have a row per wheel path."""

    along_m: np.ndarray
    elevation_mm: np.ndarray
    travel_mm: np.ndarray
    uneven: bool = False

    @classmethod
    def of(cls, along_m: np.ndarray, elevation_mm: np.ndarray) -> "Run":
        """Dense samples are thinned, once the car has run over them all."""
        first, length = along_m[0], along_m[-1] - along_m[0]
        off_even, step = np.linspace(first, along_m[-1], len(along_m), retstep=True)
        off_even -= along_m
        if max(off_even.max(), -off_even.min()) > min(0.4 * step, _ROUNDING_M):
            if step > TYRE_M / 1.5 and quarter_car.samples_under_tyre(along_m)[0].max() <= _MOST_UNDER_TYRE:
                averaged = quarter_car.tyre_average(along_m, elevation_mm - elevation_mm[:, :1])
                return cls(along_m, averaged, quarter_car.uneven_travel(along_m, averaged), uneven=True)
            step = np.clip(np.median(np.diff(along_m)), _FINEST_M, TYRE_M / 2)
            even, step = np.linspace(first, along_m[-1], round(length / step) + 1, retstep=True)
            elevation_mm = _at(even, along_m, elevation_mm)
        last, every = elevation_mm.shape[1] - 1, max(1, int(_KEPT_M / step + 1e-6))
        kept = np.r_[0:last:every, last]
        elevation = (elevation_mm.take(kept, axis=1) - elevation_mm[:, :1]).round(1)
        return cls(first + step * kept, elevation, quarter_car.even_travel(float(step), elevation_mm, every))

    def travel_at(self, along_m: np.ndarray, ends_m: np.ndarray) -> np.ndarray:
        """The travel up to these places. Uneven steps are long enough to be split at the `ends_m` of sections."""
        if not self.uneven:
            return _at(along_m, self.along_m, self.travel_mm)
        inside = ends_m[(ends_m > self.along_m[0]) & (ends_m < self.along_m[-1])]
        samples = np.union1d(ticks(self.along_m), ticks(inside)) / TICKS_PER_M
        return _at(along_m, samples, quarter_car.uneven_travel(samples, _at(samples, self.along_m, self.elevation_mm)))


@dataclass(frozen=True, eq=False)
class Trace:
    paths: tuple[str, ...]  # keys of WHEEL_PATHS
    sign: int  # −1 where it was driven against the chainage, which is `sign` × `along_m`
    runs: Sequence[Run]

    @classmethod
    def of(cls, paths: tuple[str, ...], chainage_m: np.ndarray, elevation_mm: np.ndarray) -> "Trace":
        """From finite samples whose chainage only rises or only falls. Runs shorter than the lead-in are left out."""
        sign = 1 if chainage_m[-1] >= chainage_m[0] else -1
        along = chainage_m if sign > 0 else -chainage_m
        edges = np.r_[0, np.flatnonzero(np.diff(along) > GAP_M) + 1, len(along)]
        long = along[edges[1:] - 1] - along[edges[:-1]] >= LEAD_IN_M
        parts = map(slice, edges[:-1][long], edges[1:][long])
        return cls(paths, sign, [Run.of(along[part], elevation_mm[:, part]) for part in parts])

    def packed(self) -> PackedTrace:
        """As small whole numbers, which compress well."""
        sizes = np.array([len(run.along_m) for run in self.runs])
        columns = {
            "step": np.diff(ticks(self.sign * np.concatenate([run.along_m for run in self.runs])), prepend=0),
            "opens": np.bincount(np.cumsum(sizes) - sizes, minlength=sizes.sum()) > 0,
            "uneven": np.repeat([run.uneven for run in self.runs], sizes),
        }
        for name, field in (("rise", "elevation_mm"), ("travel", "travel_mm")):
            changes = np.hstack([np.diff(np.rint(1000 * getattr(run, field)), prepend=0) for run in self.runs])
            columns |= {f"{path}_{name}": own.astype("int32") for path, own in zip(self.paths, changes, strict=True)}
        return pd.DataFrame(columns)

    @classmethod
    def unpacked(cls, table: PackedTrace) -> "Trace":
        paths = tuple(path for path in WHEEL_PATHS if f"{path}_rise" in table)
        sign = int(np.sign(table["step"].iat[1]))
        along = sign * table["step"].to_numpy().cumsum() / TICKS_PER_M
        changes = [table[[f"{path}_{name}" for path in paths]].to_numpy().T for name in ("rise", "travel")]
        runs = []
        for start, stop in pairwise([*np.flatnonzero(table["opens"]), len(table)]):
            elevation, travel = (each[:, start:stop].cumsum(axis=1, dtype="int64") / 1000 for each in changes)
            runs.append(Run(along[start:stop], elevation, travel, bool(table["uneven"].iat[start])))
        return cls(paths, sign, runs)

    @cached_property
    def extents(self) -> np.ndarray:
        """Each run's lowest and highest chainage."""
        return np.sort(self.sign * np.array([run.along_m[[0, -1]] for run in self.runs]), axis=1)

    def iri(self, from_m: np.ndarray, to_m: np.ndarray, ends_m: np.ndarray) -> np.ndarray:
        """In m/km, with a row per wheel path, of intervals that each lie in one run. `ends_m` are those of sections."""
        start, end = self.sign * from_m, self.sign * to_m
        run_of = np.searchsorted([run.along_m[0] for run in self.runs], (start + end) / 2) - 1
        iri = np.full((len(self.paths), len(start)), np.nan)
        for number, own in pd.Series(run_of).groupby(run_of).indices.items():
            travel = self.runs[number].travel_at(np.r_[start[own], end[own]], self.sign * ends_m)
            iri[:, own] = (travel[:, len(own) :] - travel[:, : len(own)]) / (end - start)[own]
        return iri

    def relief(self) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """Rising chainage, and each wheel path's elevation above the mean of the 30 m around. NaN marks each gap."""
        along, relief = [], []
        for run in self.runs:
            x, y = run.along_m, run.elevation_mm
            area = np.pad(np.cumsum((y[:, 1:] + y[:, :-1]) / 2 * np.diff(x), axis=1), ((0, 0), (1, 0)))
            reach = np.minimum(np.minimum(x - x[0], x[-1] - x), _LONG_WAVE_M / 2)
            mean = (_at(x + reach, x, area) - _at(x - reach, x, area)) / np.where(reach > 0, 2 * reach, np.nan)
            along.append(x)
            relief.append(y - mean)
        order = slice(None, None, self.sign)
        return self.sign * np.concatenate(along)[order], dict(zip(self.paths, np.hstack(relief)[:, order], strict=True))


def _at(wanted: np.ndarray, along: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return np.stack([np.interp(wanted, along, row) for row in rows])

"""A recipe fitted to a network: what turns each section's history into the forecast that is shown."""

from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
import pandas as pd

from pavedesk.domain.forecast import DOUBTED, LEVELS, STARTS, Forecast
from pavedesk.domain.indicators import Indicator
from pavedesk.domain.network import Network
from pavedesk.domain.schema import NUMBER, Schema
from pavedesk.forecasting.bands import Bands
from pavedesk.forecasting.blend import blended
from pavedesk.forecasting.curves import Curves, at
from pavedesk.forecasting.features.history import History, history_of
from pavedesk.forecasting.features.pace import combined
from pavedesk.forecasting.features.precision import step_of
from pavedesk.forecasting.features.scale import from_working, to_working
from pavedesk.forecasting.members import Members
from pavedesk.forecasting.protocol import Fitted
from pavedesk.forecasting.sampling import sections_read, stretches
from pavedesk.forecasting.unusual import TrainingRange
from pavedesk.runtime.progress import Progress

_SECTIONS_AT_ONCE = 10_000

Starts = Annotated[pd.DataFrame, STARTS.only("section", "section_id", "last_date", "last_value")]
# A line for each section, with all else that the members of the blend read.
ForecastInputs = Annotated[pd.DataFrame, Schema(last=NUMBER, ahead=NUMBER)]


@dataclass(frozen=True, eq=False)
class Forecaster:
    members: Members
    weights: dict[str, float]
    bands: Bands
    training_range: TrainingRange
    years: tuple[int, ...]
    # Of the stretch whose inputs were last asked for, since a user goes from a section to its neighbours.
    _latest: dict[tuple[Network, range], History] = field(default_factory=dict)

    @property
    def indicator(self) -> Indicator:
        return self.members.past.indicator

    @property
    def fitted(self) -> dict[str, Fitted]:
        return {name: self.members.fitted[name] for name in self.weights}

    @property
    def labels(self) -> dict[str, str]:
        """The engineer's name for each column of `inputs`."""
        unit = f" ({self.indicator.unit})" if self.indicator.unit else ""
        labels = {
            "last": f"Last reading{unit}",
            "ahead": "Years since the last reading",
        }
        for name, model in self.fitted.items():
            labels |= {column: model.labels[column] for column in self.members.columns(name)}
        return labels

    @property
    def classes(self) -> dict[str, tuple[str, ...]]:
        """Of the columns that stand for text: the text at each code."""
        return self.members.past.inputs.classes

    def _curves(self, inputs: pd.DataFrame) -> Curves:
        # Curves are looked up twice as fast in the order of condition.
        order = np.argsort(last := inputs["last"].to_numpy())
        lines = pd.DataFrame(inputs.to_numpy().T.take(order, axis=1).T, columns=inputs.columns, copy=False)
        own = blended({name: self.members.curves(name, lines) for name in self.weights}, self.weights)
        own, back = self.bands.stretched(own, to_working(self.indicator, last[order])), np.argsort(order)
        median, below, above = (each.take(back, axis=1) for each in (own.median, own.below, own.above))
        return Curves(median, below, above)

    def inputs(self, network: Network, year: int, sections: np.ndarray | None = None) -> ForecastInputs:
        """What the forecast for `year` is made from, indexed by the position of each section that has a reading."""
        frames = []
        for positions, cut in stretches(network).items():
            offset = positions.start
            if sections is not None and not np.any((offset <= sections) & (sections < positions.stop)):
                continue
            if (history := self._latest.get((network, positions))) is None:
                history = self.members.without_spikes(history_of(cut(), self.indicator.name))
                self._latest.clear()
                self._latest[network, positions] = history
            rows = history.last_rows
            if sections is not None:
                rows = rows[np.isin(history.section[rows] + offset, sections)]
            if len(rows):
                frame = self.members.inputs(history, rows, self.weights).copy()  # which joins its many blocks
                frames.append(frame.assign(ahead=year + 0.5 - history.t[rows]).set_axis(history.section[rows] + offset))
        return pd.concat(frames) if frames else pd.DataFrame(columns=list(self.labels), dtype="float64")

    def median(self, inputs: ForecastInputs, year: int) -> np.ndarray:
        """The unrounded median for `year`, in stored units, for any lines like those of `inputs`."""
        curve, ahead = self._curves(inputs).median, inputs["ahead"].to_numpy()
        shares = {held: np.interp(year, self.years, np.equal(self.years, held)) for held in self.years}
        parts = [w * from_working(self.indicator, at(curve, ahead + held - year)) for held, w in shares.items() if w]
        return np.asarray(sum(parts))

    def fill(self, grid: np.ndarray, read: History, progress: Progress) -> Starts:
        """Write one stretch's quantiles into `grid`, and give its starts."""
        indicator, history = self.indicator, self.members.without_spikes(read)
        last = history.last_rows
        spike = (read.z[read.last_rows] - history.z[last]).astype("float32")
        inputs = self.members.inputs(history, last, self.weights)
        for start in range(0, len(last), _SECTIONS_AT_ONCE):
            progress.report(0.3 + 0.7 * start / len(last))
            some = slice(start, start + _SECTIONS_AT_ONCE)
            curves = self._curves(inputs.iloc[some])
            # A doubted reading may yet be right.
            quantiles = self.bands.quantiles(Curves(curves.median, curves.below, combined(curves.above, spike[some])))
            for index, year in enumerate(self.years):
                values = from_working(indicator, at(quantiles, year + 0.5 - history.t[last[some]]))
                grid[index, :, some] = values[:: indicator.sign]
        return pd.DataFrame(
            {
                "section": history.section[last],
                "section_id": history.network.sections["section_id"].array[history.section[last]],
                "last_date": history.date[last],
                "last_value": read.value[read.last_rows],
                "unusual": np.where(spike > 0, DOUBTED, self.training_range.unusual(inputs)),
            }
        )


class ForecastInParts:
    """Of roads left alone since their last survey. Its stretches may be added in any order, and at the same time."""

    def __init__(self, forecaster: Forecaster, network: Network) -> None:
        self._forecaster, self._sections = forecaster, sections_read(network, forecaster.indicator.name)
        self._grid = np.empty((len(forecaster.years), len(LEVELS), len(self._sections)), dtype="float32")
        self._starts: dict[int, pd.DataFrame] = {}

    def add(self, positions: range, history: History, progress: Progress) -> None:
        """`history` is that of the sections at these `positions`."""
        progress.report(0, f"Forecasting {history.indicator.label}")
        if len(history):
            rows = slice(*self._sections.searchsorted([positions.start, positions.stop]))
            starts = self._forecaster.fill(self._grid[:, :, rows], history, progress)
            self._starts[positions.start] = starts.assign(section=starts["section"] + positions.start)

    def whole(self) -> Forecast:
        forecaster, starts = self._forecaster, pd.concat([self._starts[first] for first in sorted(self._starts)])
        self._grid.flags.writeable = False  # so that it can be saved without a copy
        step = step_of(forecaster.members.past.history)
        return Forecast(forecaster.indicator, starts, forecaster.years, self._grid, step)

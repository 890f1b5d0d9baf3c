"""One section's readings, works, forecast and limit."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyqtgraph as pg

from pavedesk.charts.canvas import Colours, caption, dashed, legend, tint, year_axis
from pavedesk.domain.dates import decimal_years
from pavedesk.domain.forecast import P10, P50, P90, Forecast
from pavedesk.domain.network import Network
from pavedesk.domain.treatments import PAVING_CLASSES
from pavedesk.domain.units import UnitSystem

_LABEL_SHARE = 0.03  # of the width


def draw_section(
    plot: Any,
    colours: Colours,
    *,
    network: Network,
    forecast: Forecast,
    section: int,
    limit: float,
    last_year: int,
    units: UnitSystem,
    more: Callable[[], dict[str, Any]] = dict,
) -> None:
    """`more` adds further lines to the plot, and gives their entries for the legend."""
    indicator = forecast.indicator
    factor = indicator.shown(units)[1]
    readings = network.readings[network.readings["section"].to_numpy() == section]
    readings = readings[readings["indicator"] == indicator.name]
    works = network.works[network.works["section"].to_numpy() == section]
    when, read = decimal_years(readings["date"]), readings["value"].to_numpy() * factor

    points = pg.ScatterPlotItem(when, read, size=7, brush=colours.ink, pen=None)
    points.setZValue(2)
    plot.addItem(points)
    entries, heights = {"Survey": points}, [read, [limit * factor]]
    if (row := forecast.row_of(section)) is not None:
        years = np.arange(forecast.years[0] + 1, min(last_year, forecast.years[-1]) + 1)
        band = np.hstack([forecast.quantiles(year, slice(row, row + 1)) for year in years.tolist()]) * factor
        entries |= _draw_forecast(plot, colours, years + 0.5, band)
        heights += [band[P10], band[P90]]
        if len(when) and pd.isna(forecast.starts["restored_on"].iat[row]):
            plot.plot([when[-1], years[0] + 0.5], [read[-1], band[P50, 0]], pen=dashed(colours.accent))
    if np.isfinite(limit):
        plot.addItem(pg.InfiniteLine(limit * factor, angle=0, pen=dashed(colours.poor, 1.5)))
        entries["Limit"] = pg.PlotDataItem(pen=dashed(colours.poor, 1.5))
    first = np.floor(np.min(when, initial=forecast.years[0])) - 0.5
    _draw_works(plot, colours, works, first, last_year + 1)

    values = np.concatenate(heights)
    bottom = 0 if indicator.higher_is_worse and indicator.minimum >= 0 else np.nanmin(values, initial=np.inf)
    top = np.nanmax(values, initial=-np.inf)
    if np.isfinite(top):
        plot.setYRange(bottom, top + 0.08 * (top - bottom), padding=0.04)
    year_axis(plot, first, last_year + 1)
    caption(plot, colours, title=f"Section {network.sections['section_id'].iat[section]}", y=indicator.heading(units))
    legend(plot, colours, entries | more())


def _draw_forecast(plot: Any, colours: Colours, years: np.ndarray, band: np.ndarray) -> dict[str, Any]:
    if len(years) == 1:
        years, band = years + np.array([-0.15, 0.15]), band.repeat(2, axis=1)
    shade = tint(colours.accent, 0.22)
    low, high = (pg.PlotCurveItem(years, band[level]) for level in (P10, P90))
    plot.addItem(pg.FillBetweenItem(low, high, brush=shade))
    median = plot.plot(years, band[P50], pen=pg.mkPen(colours.accent, width=2.5), antialias=True)
    return {"Forecast": median, "8 in 10 surveys": pg.ScatterPlotItem(symbol="s", size=12, brush=shade, pen=None)}


def _draw_works(plot: Any, colours: Colours, works: pd.DataFrame, first: float, last: float) -> None:
    """A line for each, and a name for those that have room for one, the latest first."""
    shown = works[works["treatment_class"].isin(PAVING_CLASSES) & (works["status"] != "dismissed")]
    shown = shown.iloc[::-1].sort_values("date", ascending=False, kind="stable")
    room, named_at = _LABEL_SHARE * (last - first), np.inf
    style = {"position": 0.98, "color": colours.muted, "rotateAxis": (1, 0), "anchors": [(1, 1), (1, 1)]}
    for when, kind, source in zip(decimal_years(shown["date"]), shown["treatment_class"], shown["source"], strict=True):
        inferred, text = source == "inferred", None
        if first + room < when < named_at - room:
            text, named_at = f"{kind}, inferred" if inferred else f"{kind} works", when
        pen = dashed(colours.muted) if inferred else pg.mkPen(colours.muted)
        plot.addItem(pg.InfiniteLine(when, pen=pen, label=text, labelOpts=style), ignoreBounds=True)

"""A road by chainage, with its years one above another."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QPainter

from pavedesk.charts.condition.history import paving_works_on, readings_on
from pavedesk.charts.drawing import Colours, caption, dashed, draw_message, legend, swatch, tint
from pavedesk.charts.shapes import name_places
from pavedesk.domain.dates import calendar_years
from pavedesk.domain.indicators import Indicator
from pavedesk.domain.network import Network, Readings, Works
from pavedesk.domain.units import UnitSystem, distance_unit

MOST_YEARS = 8
_FILLED = 0.8  # of each year's strip is for its readings; works go under them


class _Bars(pg.BarGraphItem):
    """Thousands side by side. Smoothed edges would be slow, and would show as seams."""

    def __init__(self, along: np.ndarray, colour: str, **heights: Any) -> None:
        """`along` is [(from, to), bar]."""
        super().__init__(x0=along[0], x1=along[1], brush=colour, pen=colour, **heights)

    def paint(self, painter: QPainter, *rest: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        super().paint(painter, *rest)


def draw_strip(
    plot: Any,
    colours: Colours,
    *,
    network: Network,
    road: np.ndarray,
    indicator: Indicator,
    title: str,
    units: UnitSystem,
    marked: tuple[float, float] | None = None,
) -> None:
    """`road` is the positions of its sections, and `marked` a stretch to point out, in metres."""
    unit, factor = distance_unit(units)
    readings = readings_on(network, road, indicator)
    if readings.empty:
        draw_message(plot, colours, text=f"{title} has no readings of {indicator.label}")
        return
    year, section = calendar_years(readings["date"].to_numpy()), readings["section"].to_numpy()
    is_last = np.append((np.diff(section) != 0) | (np.diff(year) != 0), True)  # of its section in its year
    readings, year, section = readings[is_last], year[is_last], section[is_last]
    values, surveyed = readings["value"].to_numpy(), np.unique(year)
    years = surveyed[-MOST_YEARS:]
    # One scale for all years, which a few wild readings do not flatten.
    low = min(values.min(), 0)
    top = min(values.max(), 1.3 * np.quantile(values, 0.98)) or values.max() or 1.0

    def ends(sections: np.ndarray) -> np.ndarray:
        return np.array([network.sections[key].to_numpy()[sections] * factor for key in ("from_m", "to_m")])

    entries: dict[str, Any] = {}
    plot.disableAutoRange()
    along = ends(section)
    start, end = along.min(), along.max()
    levels, span = np.arange(len(years)).repeat(2), np.tile([start, end], len(years))
    for height, pen in ((0, pg.mkPen(tint(colours.muted, 0.6))), (_FILLED, dashed(colours.muted, 0.5))):
        plot.addItem(pg.PlotCurveItem(span, levels + height, connect="pairs", pen=pen))
    shown = year >= years[0]
    level = np.searchsorted(years, year[shown])
    heights = level + _FILLED * ((values[shown] - low) / (top - low)).clip(0, 1.03)
    plot.addItem(_Bars(along[:, shown], colours.accent, y0=level, y1=heights))
    entries[f"{indicator.label}, {low:g} to {indicator.text(top, units)}"] = swatch(colours.accent)

    works = paving_works_on(network, road)
    seen_in, paved = _years_of_next_survey(works, readings), works["section"].to_numpy()
    for source, colour, depth in (("recorded", colours.ink, 0.06), ("inferred", colours.poor, 0.13)):
        if (own := (works["source"].array == source) & (seen_in >= years[0])).any():
            plot.addItem(_Bars(ends(paved[own]), colour, y1=np.searchsorted(years, seen_in[own]) - 0.03, height=depth))
            thick = " (thick)" if source == "inferred" and len(entries) > 1 else ""
            entries[f"{source.capitalize()} works{thick}"] = swatch(colour)
    if marked and (marked[1] - marked[0]) * factor < 0.9 * (end - start):
        region = pg.LinearRegionItem([each * factor for each in marked], movable=False, brush=tint(colours.fair, 0.3))
        region.setZValue(-10)
        plot.addItem(region)

    plot.showGrid(y=False)
    name_places(plot, "left", ((level + _FILLED / 2, str(year)) for level, year in enumerate(years)))
    plot.getAxis("left").setWidth(plot.getViewWidget().fontMetrics().horizontalAdvance("00000") + 6)
    plot.getAxis("left").setStyle(hideOverlappingLabels=False)
    plot.setYRange(-0.2, len(years) - 0.1, padding=0)
    plot.setXRange(start, end, padding=0.005)
    plot.setMouseEnabled(x=True, y=False)
    latest = f", latest {len(years)} of {len(surveyed)} years" if len(years) < len(surveyed) else ""
    caption(plot, colours, title=title + latest, x=f"Chainage ({unit})")
    legend(plot, colours, entries, columns=min(len(entries), 3))


def _years_of_next_survey(works: Works, readings: Readings) -> np.ndarray:
    """For each of the works, the year of its section's first reading from their date on, or else 0."""

    def keys(table: Works | Readings) -> np.ndarray:
        """In the order of section and then date, which is the readings'."""
        days = table["date"].to_numpy().astype("datetime64[D]").astype("int64")
        return np.asarray((table["section"].to_numpy().astype("int64") << 32) + days)

    after = np.searchsorted(keys(readings), keys(works))
    is_own = np.append(readings["section"].to_numpy(), -1)[after] == works["section"].to_numpy()
    return np.where(is_own, np.append(calendar_years(readings["date"].to_numpy()), 0)[after], 0)

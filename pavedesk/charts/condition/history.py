"""One section's readings of one indicator over the years, with its works."""

from typing import Any

import numpy as np
import pyqtgraph as pg

from pavedesk.charts.drawing import Colours, caption, dashed, draw_message, legend, year_axis
from pavedesk.charts.shapes import line
from pavedesk.domain.dates import decimal_years
from pavedesk.domain.indicators import Indicator
from pavedesk.domain.network import Network, Readings, Works
from pavedesk.domain.streets import section_name
from pavedesk.domain.treatments import PAVING_CLASSES
from pavedesk.domain.units import UnitSystem


def readings_on(network: Network, sections: np.ndarray | list[int], indicator: Indicator) -> Readings:
    """Found by bisection, since an indicator's readings stand together in the order of their sections."""
    own, of_reading = network.readings["indicator"].array == indicator.name, network.readings["section"].to_numpy()
    start = int(own.argmax())
    wanted = np.array([np.min(sections), np.max(sections) + 1], dtype=of_reading.dtype)
    near = start + np.arange(*of_reading[start : start + np.count_nonzero(own)].searchsorted(wanted))
    rows = near[np.isin(of_reading[near], sections)]
    return network.readings.take(rows)


def paving_works_on(network: Network, sections: np.ndarray | list[int]) -> Works:
    works = network.effective_works
    rows = np.flatnonzero(np.isin(works["section"].to_numpy(), sections))
    return works.take(rows[works["treatment_class"].array.take(rows).isin(PAVING_CLASSES)])


def draw_history(
    plot: Any, colours: Colours, *, network: Network, section: int, indicator: Indicator, units: UnitSystem
) -> None:
    readings = readings_on(network, [section], indicator)
    name = section_name(network.sections, section)
    if readings.empty:
        draw_message(plot, colours, text=f"{name} has no readings of {indicator.label}")
        return
    when, values = decimal_years(readings["date"]), readings["value"].to_numpy() * indicator.shown(units)[1]
    entries = {"Survey": line(plot, when, values, colours.accent, 1.5, symbol="o")}
    works = paving_works_on(network, [section])
    pens = {"recorded": pg.mkPen(colours.ink, width=1.5), "inferred": dashed(colours.poor, 1.5)}
    for source, own in works.groupby("source"):
        for year in decimal_years(own["date"]):
            plot.addItem(pg.InfiniteLine(year, pen=pens[source]))
        entries[f"{source.capitalize()} works"] = pg.PlotDataItem(pen=pens[source])
    span = [*when, *decimal_years(works["date"])]
    year_axis(plot, min(span) - 0.7, max(span) + 0.7, dated=True)
    plot.setYRange(min(values.min(), 0), 1.1 * values.max() or 1, padding=0.02)
    caption(plot, colours, title=name, y=indicator.heading(units))
    legend(plot, colours, entries)

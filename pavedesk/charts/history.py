"""One section's readings of one indicator over the years, with its works."""

from typing import Any

import pyqtgraph as pg

from pavedesk.charts.canvas import Colours, caption, dashed, legend, year_axis
from pavedesk.domain.dates import decimal_years
from pavedesk.domain.indicators import Indicator
from pavedesk.domain.network import Network
from pavedesk.domain.treatments import PAVING_CLASSES
from pavedesk.domain.units import UnitSystem


def draw_history(
    plot: Any, colours: Colours, *, network: Network, section: int, indicator: Indicator, units: UnitSystem
) -> None:
    readings = network.readings[network.readings["section"] == section]
    readings, name = readings[readings["indicator"] == indicator.name], network.sections["section_id"].iat[section]
    if readings.empty:
        caption(plot, colours, title=f"{name} has no readings of {indicator.label.lower()}")
        return
    when, values = decimal_years(readings["date"]), readings["value"].to_numpy() * indicator.shown(units)[1]
    style = {"symbol": "o", "symbolSize": 7, "symbolBrush": colours.accent, "symbolPen": None}
    entries = {"Survey": plot.plot(when, values, pen=pg.mkPen(colours.accent), antialias=True, **style)}
    works = network.effective_works
    works = works[(works["section"] == section) & works["treatment_class"].isin(PAVING_CLASSES)]
    pens = {"recorded": pg.mkPen(colours.ink, width=1.5), "inferred": dashed(colours.poor, 1.5)}
    for source, own in works.groupby("source"):
        for year in decimal_years(own["date"]):
            plot.addItem(pg.InfiniteLine(year, pen=pens[source]))
        entries[f"{source.capitalize()} works"] = pg.PlotDataItem(pen=pens[source])
    span = [*when, *decimal_years(works["date"])]
    year_axis(plot, min(span) - 0.7, max(span) + 0.7)
    plot.setYRange(min(values.min(), 0), 1.1 * values.max() or 1, padding=0.02)
    caption(plot, colours, title=name, y=indicator.heading(units))
    legend(plot, colours, entries)

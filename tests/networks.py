"""Small synthetic networks and forecasts, written out by hand in tests."""

from statistics import NormalDist

import numpy as np
import pandas as pd

from pavedesk.domain.forecast import LEVELS, YEARS_AHEAD, Forecast
from pavedesk.domain.network import Network


def network_of(readings, works=(), sections=None, yearly=None, **fields):
    """From (section_id, date, indicator, value) and (section_id, date, treatment_class[, coverage]) tuples.

    `sections` and `yearly` are anything that makes a DataFrame with a section_id column.
    """
    readings = pd.DataFrame(readings, columns=["section_id", "date", "indicator", "value"])
    works = pd.DataFrame([(*w, 1.0)[:4] for w in works], columns=["section_id", "date", "treatment_class", "coverage"])
    sections = pd.DataFrame({"section_id": readings.section_id.unique()} if sections is None else sections)
    ids = pd.Index(sections.section_id)

    def placed(table, order):
        if "date" in table:
            table = table.assign(date=pd.to_datetime(table.date))
        return table.assign(section=ids.get_indexer(table.section_id)).drop(columns="section_id").sort_values(order)

    return Network(
        sections,
        placed(readings, ["indicator", "section", "date"]),
        placed(works, ["section", "date"]),
        pd.DataFrame() if yearly is None else placed(pd.DataFrame(yearly), ["section", "year"]),
        **fields,
    )


def forecast_of(network, name, rise, spread):
    """Each section's last reading, changing by `rise` a year, with a normal spread of deviation `spread`."""
    indicator = network.indicators[name]
    last = network.readings_of(name).groupby("section").tail(1)
    starts = last[["section"]].assign(
        section_id=network.sections.section_id.to_numpy()[last.section], last_date=last.date, last_value=last.value
    )
    years = tuple(network.latest_year + ahead for ahead in YEARS_AHEAD)
    median = last.value.to_numpy() + rise * (np.array(years)[:, None] - last.date.dt.year.to_numpy())
    offsets = np.array([NormalDist(0, spread).inv_cdf(level) for level in LEVELS])
    grid = (median[:, None, :] + offsets[None, :, None]).clip(indicator.minimum, indicator.maximum)
    return Forecast(indicator, starts, years, grid.astype("float32"))

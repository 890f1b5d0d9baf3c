"""Good, fair and poor by the project's own limits: each section's class, and the network's shares by year."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated

import numpy as np
import pandas as pd

from pavedesk.domain.dates import calendar_years
from pavedesk.domain.forecast import P50, Forecast
from pavedesk.domain.indicators import Indicator
from pavedesk.domain.limits import Limits, is_worse
from pavedesk.domain.network import Network
from pavedesk.domain.schema import DATE, NUMBER, YEAR, Schema
from pavedesk.runtime.progress import SILENT, Progress

GOOD, FAIR, POOR, UNRATED = range(4)
CLASS_NAMES = np.array(["good", "fair", "poor", ""])

# `surveyed` is the share of the network's area that is rated, and the three classes are shares of that.
SHARES = Schema(year=YEAR, good=NUMBER, fair=NUMBER, poor=NUMBER, surveyed=NUMBER)
Shares = Annotated[pd.DataFrame, SHARES]
LastReadings = Annotated[pd.DataFrame, Schema(date=DATE, value=NUMBER)]  # a row for each section, empty without one


def overall(good: np.ndarray, poor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each section's chance of being good and poor overall, from chances [indicator, section], NaN where unrated.

    Good needs every indicator good, and poor needs two of them poor. A section that is rated on one indicator takes
    that one's class. Given the forecasts, the indicators are taken as independent.
    """
    count = np.isfinite(poor).sum(axis=0)
    none, one = np.ones(poor.shape[1]), np.zeros(poor.shape[1])
    for chance in np.nan_to_num(poor):
        none, one = none * (1 - chance), one * (1 - chance) + none * chance
    unrated = np.where(count == 0, np.nan, 0)
    return np.nanprod(good, axis=0) + unrated, np.where(count == 1, one, 1 - none - one) + unrated


def rated(values: np.ndarray, indicator: Indicator, limit: np.ndarray, threshold: np.ndarray) -> np.ndarray:
    """[good or poor, section]: 1 or 0 for each value, and NaN where there is no value or no limit."""
    classes = np.array([is_worse(threshold, values, indicator), is_worse(values, limit, indicator)], dtype=float)
    return np.where(np.isfinite(values + limit), classes, np.nan)


def likely_classes(network: Network, forecasts: Sequence[Forecast], limits: Limits, year: int) -> np.ndarray:
    """GOOD, FAIR, POOR or UNRATED for every section, from its median forecasts."""
    good, poor = np.full((2, len(forecasts), len(network.sections)), np.nan)
    for place, forecast in enumerate(forecasts):
        at, median = forecast.sections, forecast.unrounded(year, levels=slice(P50, P50 + 1))[0]
        limit, threshold = (each[at] for each in limits.of(forecast.indicator.name, network.sections))
        limit, threshold = np.asarray(forecast.past(limit)), forecast.within(threshold)
        good[place, at], poor[place, at] = rated(median, forecast.indicator, limit, threshold)
    return classes_of(*overall(good, poor))


def classes_of(good: np.ndarray, poor: np.ndarray) -> np.ndarray:
    """GOOD, FAIR, POOR or UNRATED, from `overall`'s chances where each is 0 or 1."""
    return np.select([poor == 1, good == 1, np.isnan(poor)], [POOR, GOOD, UNRATED], FAIR)


def last_readings(network: Network, first_year: int = 0, last_year: int = 9999) -> dict[str, LastReadings]:
    """For each measured indicator, every section's last reading within these years."""
    readings = network.readings
    section, date, value = (readings[name].to_numpy() for name in ("section", "date", "value"))
    within = (date >= np.datetime64(f"{first_year:04}")) & (date < np.datetime64(f"{last_year + 1:04}"))
    found = {}
    for name in network.measured:
        rows = np.flatnonzero(within & (readings["indicator"] == name).to_numpy())
        rows = rows[np.diff(section[rows], append=-1) != 0]
        dates, values = (np.full(len(network.sections), None, each.dtype) for each in (date, value))
        dates[section[rows]], values[section[rows]] = date[rows], value[rows]
        found[name] = pd.DataFrame({"date": dates, "value": values}, copy=False)
    return found


def surveyed_chances(
    network: Network, readings: Mapping[str, LastReadings], limits: Limits
) -> tuple[np.ndarray, np.ndarray]:
    """Whether each section is good and poor overall, as 1 or 0; NaN where it is unrated."""
    good, poor = np.full((2, len(readings), len(network.sections)), np.nan)
    for place, (name, last) in enumerate(readings.items()):
        thresholds = limits.of(name, network.sections)
        good[place], poor[place] = rated(last["value"].to_numpy(), network.indicators[name], *thresholds)
    return overall(good, poor)


def forecast_chances(
    network: Network, forecasts: Sequence[Forecast], limits: Limits, years: range
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each year, every section's chance of being good and poor overall."""
    thresholds = [limits.of(forecast.indicator.name, network.sections) for forecast in forecasts]
    for year in years:
        good, poor = np.full((2, len(forecasts), len(network.sections)), np.nan)
        for place, (forecast, (limit, threshold)) in enumerate(zip(forecasts, thresholds, strict=True)):
            sections = forecast.sections
            good[place, sections] = forecast.chance_better(year, threshold[sections])
            poor[place, sections] = forecast.chance_worse(year, limit[sections])
        yield overall(good, poor)


def surveyed_shares(
    network: Network, indicators: Sequence[Indicator], limits: Limits, *, weights: np.ndarray
) -> Shares:
    """From each year's last readings. `weights` has each section's area."""
    years = calendar_years(network.readings["date"].to_numpy())
    sections, values = network.readings["section"].to_numpy(), network.readings["value"].to_numpy()
    masks = [(network.readings["indicator"] == indicator.name).to_numpy() for indicator in indicators]
    thresholds = [limits.of(indicator.name, network.sections) for indicator in indicators]
    rows = []
    for year in np.sort(pd.unique(years)):
        good, poor = np.full((2, len(indicators), len(weights)), np.nan)
        for place, (indicator, mask, (limit, threshold)) in enumerate(zip(indicators, masks, thresholds, strict=True)):
            read = mask & (years == year)
            value = pd.Series(values[read], sections[read])
            value = value[~value.index.duplicated(keep="last")].reindex(range(len(weights))).to_numpy()
            good[place], poor[place] = rated(value, indicator, limit, threshold)
        rows.append(_shares(int(year), *overall(good, poor), weights))
    return _table(rows)


def forecast_shares(
    network: Network,
    forecasts: Sequence[Forecast],
    limits: Limits,
    years: range,
    progress: Progress = SILENT,
    *,
    weights: np.ndarray,
) -> Shares:
    """As `surveyed_shares`, from each section's chances. Medians alone would understate the poor share."""
    rows = []
    for number, chances in enumerate(forecast_chances(network, forecasts, limits, years)):
        progress.report(number / len(years), "Adding up the network")
        rows.append(_shares(years[number], *chances, weights))
    return _table(rows)


def _shares(year: int, good: np.ndarray, poor: np.ndarray, weights: np.ndarray) -> tuple[float, ...]:
    known = np.isfinite(poor)
    if not (area := weights[known].sum()):
        return ()
    good_share, poor_share = (float(chance[known] @ weights[known] / area) for chance in (good, poor))
    return year, good_share, max(1 - good_share - poor_share, 0.0), poor_share, area / weights.sum()


def _table(rows: list[tuple[float, ...]]) -> Shares:
    return pd.DataFrame([row for row in rows if row], columns=list(SHARES))

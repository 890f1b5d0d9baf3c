"""Dates as models see them."""

import numpy as np
import pandas as pd

DATE = "datetime64[us]"

_DAYS_PER_YEAR = 365.2425


def decimal_years(dates: pd.Series | np.ndarray) -> np.ndarray:
    """Dates as years with a fraction, right to about a day. A missing date gives NaN."""
    days = (np.asarray(dates, dtype=DATE) - np.datetime64("2000-01-01")) / np.timedelta64(1, "D")
    return np.asarray(2000 + days / _DAYS_PER_YEAR)


def calendar_years(dates: np.ndarray) -> np.ndarray:
    """Of dates that are all known. A table of days is ten times as fast as converting each date."""
    days = dates.astype("datetime64[D]").view("int64")
    first = days.min(initial=0)
    calendar = np.arange(first, days.max(initial=0) + 1).astype("datetime64[D]").astype("datetime64[Y]")
    return np.asarray(calendar.view("int64")[days - first] + 1970)


def midyear(year: int) -> pd.Timestamp:
    """1 July: what a bare year stands for, and the day that a forecast describes."""
    return pd.Timestamp(year=year, month=7, day=1)

"""Which sections will cross the agency's limits, and when."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pavedesk.domain.dates import midyear
from pavedesk.domain.errors import Refusal
from pavedesk.domain.forecast import P10, P50, P90, Forecast
from pavedesk.domain.limits import Limits
from pavedesk.domain.network import Network
from pavedesk.domain.progress import SILENT, Progress

COLUMNS = (
    *("rank", "section_id", "route", "direction", "from_m", "to_m", "indicator", "limit", "last_value", "last_date"),
    *("crossing_year", "p_exceed", "reason", "p10", "p50", "p90", "old_survey"),
    *("lane", "length_m", "road_class", "pavement_type"),
)
_FROM_SECTIONS = [
    "section_id",
    "route",
    "direction",
    "lane",
    "from_m",
    "to_m",
    "length_m",
    "road_class",
    "pavement_type",
]


@dataclass(frozen=True)
class Outlook:
    """The years to look at, and the chance of a reading past the limit at which a section is listed."""

    years: int = 5
    probability: float = 0.5
    first_year: int | None = None  # by default the year after the latest survey

    def __post_init__(self) -> None:
        if self.years < 1:
            raise Refusal("The number of years must be 1 or more.")
        if not 0 < self.probability < 1:
            raise Refusal("The probability must lie between 0 and 1, such as 0.5 for an even chance.")

    def span(self, network: Network) -> range:
        first = network.latest_year + 1 if self.first_year is None else self.first_year
        return range(first, first + self.years)


def find_alerts(
    network: Network, forecasts: Iterable[Forecast], limits: Limits, outlook: Outlook, progress: Progress = SILENT
) -> pd.DataFrame:
    """One row per section and indicator with COLUMNS and `section`, most urgent first.

    The earliest crossing comes first. Within a year, recent surveys come before old ones, then the likeliest
    crossing, then the one furthest past its limit. `p_exceed` and the quantiles are those of the crossing year.
    """
    forecasts, parts = list(forecasts), []
    for number, forecast in enumerate(forecasts):
        progress.report(number / len(forecasts), "Finding alerts")
        parts.append(_crossings(network, forecast, limits, outlook).assign(indicator=np.int16(number)))
    found = pd.concat(parts, ignore_index=True)
    urgency = ("indicator", "section", "margin", "doubt", "old_survey", "crossing_year")
    found = found.take(np.lexsort([found[name].to_numpy() for name in urgency])).reset_index(drop=True)
    places = network.sections[_FROM_SECTIONS].take(found["section"].to_numpy()).reset_index(drop=True)
    names = pd.Categorical.from_codes(found["indicator"], [forecast.indicator.name for forecast in forecasts])
    found = found.assign(rank=np.arange(1, len(found) + 1), indicator=names, reason=_reasons(found))
    return pd.concat([found, places], axis=1)[[*COLUMNS, "section"]]


def _crossings(network: Network, forecast: Forecast, limits: Limits, outlook: Outlook) -> pd.DataFrame:
    indicator, starts = forecast.indicator, forecast.starts
    limit = limits.of(indicator.name, network.sections)[0][forecast.sections]
    year_of, chance = np.zeros(len(starts), dtype="int16"), np.zeros(len(starts))
    band = np.zeros((3, len(starts)), dtype="float32")
    years = outlook.span(network)
    forecast.check_years(years)
    for year in years:
        # What a road was like before works that have since restored it is no reason to spend on it.
        rows = np.flatnonzero((year_of == 0) & ~(starts["restored_on"] > midyear(year)).to_numpy())
        rows = rows[forecast.may_reach(year, limit, outlook.probability)[rows]]
        p = forecast.chance_worse(year, limit[rows], rows)
        rows, p = rows[p >= outlook.probability], p[p >= outlook.probability]
        year_of[rows], chance[rows], band[:, rows] = year, p, forecast.quantiles(year, rows)[[P10, P50, P90]]

    rows = np.flatnonzero(year_of)
    listed, limit = starts.take(rows), limit[rows]
    restored = listed["restored_on"].notna().to_numpy()
    worked_on = _latest_works(network)[forecast.sections[rows]]
    worked_since = (worked_on > listed["last_date"].to_numpy()) | restored
    # Indicators compare by the share of the way from perfect to the limit.
    scale = np.maximum(np.abs(limit - (0 if indicator.higher_is_worse else indicator.maximum)), 1e-9)
    return listed[["section", "last_value", "last_date"]].assign(
        limit=limit,
        crossing_year=year_of[rows],
        p_exceed=chance[rows],
        **{
            name: values[rows].astype("float64").round(4)
            for name, values in zip(("p10", "p50", "p90"), band, strict=True)
        },
        old_survey=forecast.old_survey[rows],
        doubt=np.round(100 * (1 - chance[rows])).astype("int8"),
        margin=indicator.sign * (limit - band[1, rows]) / scale,
        already=(indicator.sign * (listed["last_value"].to_numpy() - limit) > 0) & ~restored,
        restored=restored,
        works_year=np.where(worked_since, _years(np.where(restored, listed["restored_on"], worked_on)), 0),
        unusual=(listed["unusual"].notna() & (listed["unusual"] != "")).to_numpy(),
    )


def _years(dates: np.ndarray) -> np.ndarray:
    return np.asarray(dates.astype("datetime64[Y]").astype("int64") + 1970)


def _latest_works(network: Network) -> np.ndarray:
    """The date of each section's latest pavement works, of whatever class and extent."""
    works = network.works[(network.works["status"] != "dismissed") & (network.works["treatment_class"] != "other")]
    latest = works.drop_duplicates("section", keep="last").set_index("section")["date"]
    return np.asarray(latest.reindex(range(len(network.sections))))


def _reasons(found: pd.DataFrame) -> pd.Categorical:
    """Each distinct case is worded once. A reason holds no measured value, so it reads the same in any units."""
    facts = found[["already", "crossing_year", "old_survey", "restored", "works_year", "unusual"]].assign(
        percent=(100 - found["doubt"]).clip(1, 99), survey_year=_years(found["last_date"].to_numpy())
    )
    case = facts.groupby(list(facts.columns), sort=False).ngroup().to_numpy()
    first = np.unique(case, return_index=True)[1]
    codes, texts = pd.factorize(pd.Series([_reason(**f) for f in facts.take(first).to_dict("records")], dtype="str"))
    return pd.Categorical.from_codes(codes[case], texts)


def _reason(
    *,
    already: bool,
    crossing_year: int,
    percent: int,
    survey_year: int,
    old_survey: bool,
    restored: bool,
    works_year: int,
    unusual: bool,
) -> str:
    if already:
        text = f"Already past the limit at the {survey_year} survey."
    else:
        text = f"{percent}% chance of being past the limit in {crossing_year}."
    if restored:
        text += f" Counted from the works of {works_year}, with no survey since."
    elif works_year:
        text += f" The works of {works_year} do not count as a repair of this."
    if old_survey:
        text += f" Old survey ({survey_year}): survey it again before you spend."
    if unusual:
        text += " Unlike the sections that the model learned from."
    return text

"""Survey rows onto sections: one reading per section, visit and indicator, weighted by length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
import pandas as pd

from pavedesk.referencing import axis
from pavedesk.referencing.axis import Intervals
from pavedesk.referencing.layout import Layout
from pavedesk.runtime.progress import Part, Progress
from pavedesk.runtime.sharing import runner_for

HALF = 0.5 - 1e-6  # of a section must be covered
# Parts of a section that were driven within this long of each other are one survey.
VISIT = np.timedelta64(45, "D")

_Columns = dict[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class Pieces:
    """Survey rows cut at section ends, sorted by section, date and chainage."""

    at: np.ndarray  # the row's position
    section: np.ndarray
    date: np.ndarray
    parts: Intervals
    spot: np.ndarray  # the row has no length, so it speaks for its whole section

    def take(self, which: np.ndarray) -> "Pieces":
        return Pieces(self.at[which], self.section[which], self.date[which], self.parts.take(which), self.spot[which])


@dataclass(frozen=True, eq=False)
class Visits:
    pieces: Pieces
    visit: np.ndarray  # of each piece
    weight: np.ndarray  # of each piece; a visit's add up to 1
    section: np.ndarray  # this and the rest are by visit
    date: np.ndarray  # its last day, so that a reading never holds anything later than its date
    coverage: np.ndarray
    last: np.ndarray  # the position of its last row

    def means(self, values: np.ndarray) -> np.ndarray:
        # Rounding drops the float dust, so that a value that was typed comes out as it was typed.
        return np.bincount(self.visit, self.weight * values[self.pieces.at], minlength=len(self.section)).round(8)


def aligned_readings(
    layout: Layout, indicators: Sequence[str], excluded: pd.DataFrame, progress: Progress
) -> pd.DataFrame:
    """`excluded` has `section`, `start`, `end`, `whole` (the section is), `date` and `indicator`."""
    surveys = layout.surveys
    vehicles = pd.Categorical(surveys["vehicle"].fillna("")) if "vehicle" in surveys else None
    by_year = _by_year(_SurveyYears(layout, indicators, excluded), vehicles, Part(progress, 0, 0.7))
    found = {
        name: parts for name in sorted(indicators) if (parts := [each.pop(name) for each in by_year if name in each])
    }
    if not found:
        return pd.DataFrame({"section": np.zeros(0, "int32")})
    counts = [sum(len(part["section"]) for part in parts) for parts in found.values()]
    columns = {key: np.empty(sum(counts), column.dtype) for key, column in next(iter(found.values()))[0].items()}

    def fill(parts: list[_Columns], end: int, _: Progress) -> None:
        # Years come in order, so a stable sort by section leaves each section's dates in order.
        order = np.argsort(np.concatenate([part["section"] for part in parts]), kind="stable")
        for key, column in columns.items():
            values = np.concatenate([part.pop(key) for part in parts])
            values.take(order, out=column[end - len(order) : end], mode="clip")

    ends = zip(found.values(), np.cumsum(counts), strict=True)
    runner_for(counts)([partial(fill, *each) for each in ends], Part(progress, 0.7, 1))
    codes = np.repeat(np.arange(len(found), dtype="int16"), counts)
    vehicle_names = pd.Index([""], dtype="str") if vehicles is None else vehicles.categories
    return pd.DataFrame(columns, copy=False).assign(
        indicator=pd.Categorical.from_codes(codes, list(found)),
        vehicle=pd.Categorical.from_codes(columns["vehicle"], vehicle_names),
    )


class _SurveyYears:
    """A layout's survey rows, to be placed a year at a time."""

    def __init__(self, layout: Layout, indicators: Sequence[str], excluded: pd.DataFrame) -> None:
        surveys, self._layout = layout.surveys, layout
        self._lengths = layout.sections["length_m"].to_numpy() * axis.TICKS_PER_M
        vehicle = pd.factorize(surveys["vehicle"].fillna(""), sort=True)[0] if "vehicle" in surveys else np.int8(0)
        self._places = surveys[["section", "road", "from_m", "to_m", "date"]].assign(vehicle=vehicle)
        self._columns = {
            name: (surveys[name].to_numpy(), excluded[excluded["indicator"] == name]) for name in indicators
        }
        years = surveys.groupby(surveys["date"].dt.year).indices
        self.rows = {int(year): years[year] for year in sorted(years)}

    def visits(self, rows: np.ndarray) -> Iterator[tuple[str, Visits, np.ndarray]]:
        """For each indicator: a year's visits, and the column of all survey rows to which their pieces point."""
        pieces, lengths = _pieces(self._layout, self._places.iloc[rows], rows), self._lengths
        tied = not axis.firsts(pieces.section, pieces.date, *pieces.parts).all()
        complete = None  # shared by the indicators that every row has
        for name, (values, dropped) in self._columns.items():
            present = ~np.isnan(values[pieces.at])
            if not present.any():
                continue
            if present.all() and not tied and dropped.empty:
                visits = complete = complete or _visits(pieces, lengths)
            else:
                visits = _visits(_without_repeats(pieces.take(present), values), lengths)
                if len(dropped):
                    visits = _visits(visits.pieces.take(~_is_excluded(visits, dropped)), lengths)
            yield name, visits, values


def _by_year(
    survey_years: _SurveyYears, vehicles: pd.Categorical | None, progress: Progress
) -> list[dict[str, _Columns]]:
    """Each year's readings, by indicator. `vehicles` are those of the survey rows."""

    @lru_cache(maxsize=2)  # the indicators of a year mostly share their visits
    def counted(visits: Visits) -> tuple[np.ndarray, _Columns]:
        enough = np.flatnonzero(visits.coverage >= HALF)
        vehicle = np.zeros(len(enough), "int8") if vehicles is None else vehicles.codes[visits.last[enough]]
        shared = {"section": visits.section[enough].astype("int32"), "date": visits.date[enough]}
        return enough, shared | {"coverage": visits.coverage[enough].astype("float32"), "vehicle": vehicle}

    def of_year(year: int, rows: np.ndarray, part: Progress) -> dict[str, _Columns]:
        part.report(0, f"Placing the readings of {year}")
        return {
            name: counted(visits)[1] | {"value": visits.means(values)[counted(visits)[0]]}
            for name, visits, values in survey_years.visits(rows)
        }

    run = runner_for(map(len, survey_years.rows.values()))
    return run([partial(of_year, *each) for each in survey_years.rows.items()], progress)


def _pieces(layout: Layout, places: pd.DataFrame, rows: np.ndarray) -> Pieces:
    at, section, parts = layout.pieces(places)
    spot = ~(places["to_m"] > places["from_m"]).to_numpy()
    pieces = Pieces(rows[at], section, places["date"].to_numpy()[at], parts, spot[at])
    # A vehicle writes each road's rows in order, though the roads may come in any.
    order = np.argsort(section, kind="stable")
    pieces = pieces.take(order)
    onward = (pieces.date[1:] == pieces.date[:-1]) & (np.diff(pieces.parts.start) > 0)
    if (axis.firsts(pieces.section)[1:] | onward).all():
        return pieces
    vehicle = places["vehicle"].to_numpy()[at[order]]
    return pieces.take(np.lexsort((vehicle, pieces.parts.end, pieces.parts.start, pieces.date, pieces.section)))


def _without_repeats(pieces: Pieces, values: np.ndarray) -> Pieces:
    """An exact repeat counts once. Sorting by value also makes the sums the same in any order of rows."""
    opens = axis.firsts(pieces.section, pieces.date, *pieces.parts)
    if opens.all():
        return pieces
    place = np.cumsum(opens)
    order = np.lexsort((values[pieces.at], place))
    return pieces.take(order[axis.firsts(place, values[pieces.at[order]])])


def _visits(pieces: Pieces, lengths: np.ndarray) -> Visits:
    opens = _visit_starts(pieces, lengths)
    visit, tails = np.cumsum(opens) - 1, np.flatnonzero(np.roll(opens, -1))
    share, section = axis.shares(visit, pieces.parts), pieces.section[tails]
    covered = np.bincount(visit, share, minlength=len(tails))
    coverage = np.fmin(covered / lengths[section], 1.0)
    if pieces.spot.any():
        coverage[np.bincount(visit, ~pieces.spot) == 0] = 1.0
    return Visits(pieces, visit, share / covered[visit], section, pieces.date[tails], coverage, pieces.at[tails])


def _visit_starts(pieces: Pieces, lengths: np.ndarray) -> np.ndarray:
    """A later day continues a visit where it measured another part of the section, and else begins a new one."""
    opens = axis.firsts(pieces.section, pieces.date)
    heads = np.flatnonzero(opens)
    section = pieces.section[heads]
    soon = (section[1:] == section[:-1]) & (np.diff(pieces.date[heads]) <= VISIT)
    if not soon.any():
        return opens
    start, end = pieces.parts
    low, high = np.minimum.reduceat(start, heads), np.maximum.reduceat(end, heads)
    shared = np.minimum(high[1:], high[:-1]) - np.maximum(low[1:], low[:-1])
    elsewhere = shared < np.minimum((high - low)[1:], (high - low)[:-1]) / 2
    driven = np.add.reduceat(np.where(pieces.spot, np.inf, end - start), heads)
    surrounds = (low[1:] > low[:-1]) & (high[1:] < high[:-1]) | (low[1:] < low[:-1]) & (high[1:] > high[:-1])
    fills_a_gap = surrounds & (driven[1:] + driven[:-1] <= 1.05 * lengths[section[1:]])
    opens[heads[1:][soon & (elsewhere | fills_a_gap)]] = False
    return opens


def _is_excluded(visits: Visits, excluded: pd.DataFrame) -> np.ndarray:
    pieces = visits.pieces
    near = np.flatnonzero(np.isin(pieces.section, excluded["section"]))
    middle = (pieces.parts.start[near] + pieces.parts.end[near]) // 2
    days = {"day": pieces.date[near], "last_day": visits.date[visits.visit[near]]}
    pairs = pd.DataFrame({"piece": near, "section": pieces.section[near], "middle": middle, **days}).merge(excluded)
    then = (pairs["date"] == pairs["day"]) | (pairs["date"] == pairs["last_day"])
    there = pairs["whole"] | (pairs["start"] <= pairs["middle"]) & (pairs["middle"] < pairs["end"])
    return np.isin(np.arange(len(pieces.at)), pairs.loc[then & there, "piece"])

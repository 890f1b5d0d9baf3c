"""One indicator's readings as models see them: in order, on the working scale, and split at works."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from pavedesk.domain.dates import calendar_years, decimal_years
from pavedesk.domain.indicators import Indicator
from pavedesk.domain.network import Network
from pavedesk.domain.treatments import PAVING_CLASSES
from pavedesk.forecasting.features.scale import to_working
from pavedesk.runtime.caching import cached_property

# Two readings show deterioration only if they lie between these many years apart.
SHORTEST_PAIR, LONGEST_PAIR = 0.4, 8.5
_TRACE, _MANY = 0.005, 0.2  # of an indicator's range; of the readings
# What a history works out without looking at its values.
_FROM_DATES = ("t", "year", "_works_before", "_built", "restored", "worked", "_first", "spell")


def latest_before(sections: np.ndarray, times: np.ndarray, at_sections: np.ndarray, at: np.ndarray) -> np.ndarray:
    """Among events sorted by section and time, the position of each section's latest up to `at`, or -1."""
    if not len(sections):
        return np.full(len(at_sections), -1)
    found = np.searchsorted(sections * 4096.0 + times, at_sections * 4096.0 + at, side="right") - 1
    return np.where((found >= 0) & (sections[found] == at_sections), found, -1)


def taken(values: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """`values` at `positions`, and NaN where a position is -1."""
    return np.where(positions < 0, np.nan, values[positions] if len(values) else np.nan)


def first_of_run(codes: np.ndarray) -> np.ndarray:
    """For each row, the first row of the run of equal codes that it lies in."""
    return np.maximum.accumulate(np.where(np.diff(codes, prepend=-1) != 0, np.arange(len(codes)), 0))


def _disturbing(network: Network, name: str) -> tuple[str, ...]:
    return (*PAVING_CLASSES, "unknown", *network.restores.classes(name))


@dataclass(frozen=True, eq=False)
class History:
    """Arrays with one entry per reading, sorted by section and date. A "row" is a position in them."""

    network: Network
    indicator: Indicator
    section: np.ndarray
    date: np.ndarray
    value: np.ndarray  # in stored units
    vehicle: np.ndarray  # a code, equal for equal vehicles within this history
    assumed: np.ndarray  # no survey, but the condition that works after the last survey are taken to leave

    def __len__(self) -> int:
        return len(self.section)

    @cached_property
    def t(self) -> np.ndarray:
        return decimal_years(self.date)

    @cached_property
    def year(self) -> np.ndarray:
        return calendar_years(self.date)

    @cached_property
    def quarter(self) -> np.ndarray:
        """Readings of one quarter of a year may inform each other. It is shorter than any pair, so no answer leaks."""
        return np.asarray(4 * self.t, dtype=int)

    @cached_property
    def z(self) -> np.ndarray:
        return to_working(self.indicator, self.value)

    @cached_property
    def leaps(self) -> bool:
        """Whether this is a distress like cracking, which many sections lack altogether until it sets in."""
        indicator = self.indicator
        best = indicator.minimum if indicator.higher_is_worse else indicator.maximum
        unworn = np.abs(self.value - best) <= _TRACE * (indicator.maximum - indicator.minimum)
        return bool(indicator.scale != "log" and np.count_nonzero(unworn) > _MANY * len(self))

    @cached_property
    def _works_before(self) -> dict[str, np.ndarray]:
        works, found = self.network.effective_works, {}
        section, when = works["section"].to_numpy(), decimal_years(works["date"])
        # Works are far fewer than readings, so it is they that are looked up. Each holds until the next.
        start = np.searchsorted(self.section * 4096.0 + self.t, section * 4096.0 + when)
        section_end = np.searchsorted(self.section, section, side="right")
        for kind, own in works.groupby("treatment_class").indices.items():
            end = np.minimum(section_end[own], np.append(start[own][1:], len(self)))
            lengths = np.diff(np.column_stack([start[own], end]).ravel(), prepend=0, append=len(self))
            values = np.full(len(lengths), np.nan)
            values[1::2] = when[own]
            found[str(kind)] = values.repeat(lengths)
        return found

    def last_works(self, classes: tuple[str, ...], rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """When each row's section last had works of these classes, or NaN. A reading on their day follows them."""
        found = (when[rows] for kind, when in self._works_before.items() if kind in classes)
        return reduce(np.fmax, found, np.full(len(self.section[rows]), np.nan))

    @cached_property
    def restored(self) -> np.ndarray:
        """When works last restored this indicator."""
        return self.last_works(self.network.restores.classes(self.indicator.name))

    @cached_property
    def worked(self) -> np.ndarray:
        """When the pavement last had any but routine works."""
        return self.last_works(_disturbing(self.network, self.indicator.name))

    @cached_property
    def _built(self) -> np.ndarray:
        built = decimal_years(self.network.sections["construction_date"])[self.section]
        return np.where(built <= self.t, built, np.nan)

    @cached_property
    def others(self) -> "Histories":
        """The histories of the project's other indicators."""
        return Histories(self.network)

    def with_values(self, value: np.ndarray, others: "Histories") -> "History":
        """The same surveys with these readings. What follows from their dates is not worked out again."""
        changed = replace(self, value=value)
        vars(changed).update({name: getattr(self, name) for name in _FROM_DATES}, others=others)
        return changed

    def other_rows(self, name: str, rows: np.ndarray) -> np.ndarray:
        """The row of another indicator's latest reading by the end of each row's year, or -1 if works lie between."""
        other = self.others[name]
        found = latest_before(other.section, other.year, self.section[rows], self.year[rows])
        then, now = taken(other.worked, found), self.last_works(_disturbing(self.network, name), rows)
        return np.where(np.fmax(then, 0) == np.fmax(now, 0), found, -1)

    @cached_property
    def age(self) -> np.ndarray:
        """Years since major works, or else since construction; NaN where neither is known."""
        return np.asarray(self.t - np.fmax(self.last_works(("major",)), self._built))

    @cached_property
    def _first(self) -> np.ndarray:
        """Whether each row is the first of its spell."""
        return self._follows(self.worked)

    @cached_property
    def spell(self) -> np.ndarray:
        """A rising code, shared by a section's readings that have no works between them."""
        return np.asarray(np.cumsum(self._first) - 1)

    @cached_property
    def cycle(self) -> np.ndarray:
        """Like `spell`, but running on through lighter works after which the reading was no better."""
        improved = np.diff(self.z, prepend=np.inf) < 0
        return np.asarray(np.cumsum(self._follows(self.restored) | (self._first & improved)) - 1)

    def _follows(self, works: np.ndarray) -> np.ndarray:
        """Whether each row is its section's first, or the first since such works or since it was built anew."""
        since, follows = np.fmax(np.fmax(works, self._built), 0), np.ones(len(self), dtype=bool)
        follows[1:] = (self.section[1:] != self.section[:-1]) | (since[1:] != since[:-1])
        return follows

    @cached_property
    def cycle_start(self) -> np.ndarray:
        return first_of_run(self.cycle)

    def earlier(self, rows: np.ndarray, steps: np.ndarray | int) -> np.ndarray:
        """The row `steps` readings before each of `rows` in its cycle, or -1."""
        found = rows - steps
        found[found < self.cycle_start[rows]] = -1
        return np.asarray(found)

    @cached_property
    def last_rows(self) -> np.ndarray:
        """Each section's last real reading."""
        real = np.flatnonzero(~self.assumed)
        return np.asarray(real[np.diff(self.section[real], append=-1) != 0])

    def pairs(self, most: int, seed: int = 0, longest: float = LONGEST_PAIR) -> tuple[np.ndarray, np.ndarray]:
        """Rows of an earlier and a later reading with no works between them: all such pairs, or `most` at random."""
        first, counts = self._partners if longest == LONGEST_PAIR else self._partners_within(longest)
        ends = np.cumsum(counts)
        total = int(counts.sum())
        picked = np.arange(total)
        if total > most:
            picked = np.sort(np.random.default_rng(seed).choice(total, most, replace=False))
        earlier = np.searchsorted(ends, picked, side="right")
        return earlier, first[earlier] + picked - (ends - counts)[earlier]

    @cached_property
    def _partners(self) -> tuple[np.ndarray, np.ndarray]:
        return self._partners_within(LONGEST_PAIR)

    def _partners_within(self, longest: float) -> tuple[np.ndarray, np.ndarray]:
        """The first later row that each row pairs with, and how many do."""
        key = self.spell * 4096.0 + self.t
        first = np.searchsorted(key, key + SHORTEST_PAIR)
        return first, np.searchsorted(key, key + longest, side="right") - first


class Histories(dict[str, History]):
    """Those of one network by indicator, each made when it is first asked for."""

    def __init__(self, network: Network) -> None:
        self.network = network

    def __missing__(self, name: str) -> History:
        return self.setdefault(name, history_of(self.network, name))

    def sharing(self, name: str) -> History:
        """An indicator's history, whose `others` are these. It is a copy, so that no circle keeps them in memory."""
        return self[name].with_values(self[name].value, self)


def history_of(network: Network, name: str) -> History:
    readings = network.readings
    rows = np.flatnonzero((readings["indicator"] == name).to_numpy())
    return History(
        network,
        network.indicators[name],
        readings["section"].to_numpy()[rows],
        readings["date"].to_numpy()[rows],
        readings["value"].to_numpy()[rows],
        readings["vehicle"].cat.codes.to_numpy()[rows],
        np.zeros(len(rows), dtype=bool),
    )

"""Holding data back: in time, at a cutoff, and in space, by whole groups.

Neighbouring sections are near copies, so a site or a route is never split. `groups` holds such a code for each row.
"""

import threading

import numpy as np

from pavedesk.domain.network import Network
from pavedesk.forecasting.features.history import Histories, History
from pavedesk.works.inference import with_inferred_works

_CUTOFF_SHARES = (0.45, 0.6, 0.75, 0.9)  # of the readings that lie before each cutoff
_STRAY = 0.05  # of the largest survey: a year with fewer readings is no survey of the network
_LATE_SHARES = (0.55, 0.7, 0.85, 0.95)


def cutoffs_of(history: History) -> tuple[int, ...]:
    """Up to four survey years, spread over the later readings, with an earlier survey and a later one."""
    years, counts = np.unique(history.year, return_counts=True)
    surveys = counts > _STRAY * counts.max()
    usable, before = years[surveys][1:-1], (np.cumsum(counts) / len(history))[surveys][1:-1]
    chosen: list[int] = []
    for wanted in _CUTOFF_SHARES[::-1][: len(usable)]:
        distance = np.where(np.isin(usable, chosen), np.inf, np.abs(before - wanted))
        chosen.append(int(usable[distance.argmin()]))
    return tuple(sorted(chosen))


def late_cutoffs(years: np.ndarray) -> list[int]:
    """For a test of the next survey alone, which needs no room for five years after it. From each case's year."""
    return list(np.unique(np.quantile(years, _LATE_SHARES, method="lower").clip(max=years.max() - 1)).tolist())


class Sample:
    """The sections to learn from. Models and indicators that share one also share its work."""

    def __init__(self, whole: Network, positions: np.ndarray | None = None) -> None:
        self.whole, self.positions = whole, np.arange(len(whole.sections)) if positions is None else positions
        self.network = whole if positions is None else whole.subset(positions)
        self.histories = Histories(self.network)
        self._known: dict[int, Histories] = {}
        self._inferring: dict[int, threading.Lock] = {}

    def known_until(self, name: str, cutoff: int) -> History:
        """The history at the end of a year, with unrecorded works inferred from that alone."""
        with self._inferring.setdefault(cutoff, threading.Lock()):
            if cutoff not in self._known:
                self._known[cutoff] = Histories(with_inferred_works(self.network.until(cutoff)))
        return self._known[cutoff].sharing(name)


def known_until(network: Network, name: str, cutoff: int) -> History:
    """As `Sample.known_until`, for one use."""
    return Sample(network).known_until(name, cutoff)


def folds_of(groups: np.ndarray, count: int, seed: int = 0) -> np.ndarray:
    """Each row's fold, from 0. With fewer groups than `count`, each is a fold."""
    codes, group = np.unique(groups, return_inverse=True)
    return np.asarray(np.random.default_rng(seed).permutation(len(codes))[group] % count)


def held_out(groups: np.ndarray, one_in: int, seed: int = 0) -> np.ndarray:
    """Whether each row is in a random sample of the groups."""
    shuffled = np.random.default_rng(seed).permutation(np.unique(groups))
    return np.isin(groups, shuffled[: len(shuffled) // one_in])


def stretches_of(along: np.ndarray, count: int) -> np.ndarray:
    """Groups for a network of too few routes: up to `count` equal stretches, by each row's place `along` the roads."""
    places, place = np.unique(along, return_inverse=True)
    return np.asarray(place * min(count, len(places)) // len(places))

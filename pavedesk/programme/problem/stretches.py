"""Cutting the network into stretches: neighbouring sections, alike and long enough to let, that are treated whole."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pavedesk.programme.measures.score import AT_LIMIT
from pavedesk.referencing import axis
from pavedesk.referencing.roads import ROAD
from pavedesk.runtime.caching import cached_property

NEEDS_REPAIR = 60  # a score: halfway from good to the limit
_LONGEST_GAP_M = 100.0  # a project runs on across a bridge, or a few sections that it passes over
_SLACK_M = 0.01


@dataclass(frozen=True, eq=False)
class Stretches:
    sections: np.ndarray  # positions, stretch after stretch, along each road
    starts: np.ndarray  # where in `sections` each stretch begins
    follows: np.ndarray  # whether each stretch adjoins the one before it
    passed_over: np.ndarray  # sections left out: a short piece, paved later than the road on both sides
    too_short: np.ndarray  # sections left out: a piece of a longer road that is under the minimum length, and not poor

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.diff(self.starts, append=len(self.sections))

    def total(self, values: np.ndarray) -> np.ndarray:
        """Sums by stretch, of values whose first axis is the section."""
        return self.reduce(np.add, values)

    def reduce(self, how: np.ufunc, values: np.ndarray) -> np.ndarray:
        return np.asarray(how.reduceat(values[self.sections], self.starts) if len(self) else values[:0])

    def first(self, values: np.ndarray) -> np.ndarray:
        """The value of each stretch's first section."""
        return np.asarray(values[self.sections[self.starts]])

    def members(self, stretches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The sections of these stretches, and for each its place in `stretches`."""
        owner, at = axis.runs(self.starts[stretches], self.sizes[stretches])
        return self.sections[at], owner

    def in_phases(self, cost: np.ndarray, most: float) -> "Stretches":
        """With each that costs over `most` halved between two sections, and again, until its parts fit."""
        spent, starts = np.append(0, cost[self.sections].cumsum()), self.starts
        while len(starts):
            ends = np.append(starts[1:], len(self.sections))
            dear = (spent[ends] - spent[starts] > most) & (ends - starts > 1)
            if not dear.any():
                break
            first, last = starts[dear], ends[dear]
            middles = np.searchsorted((spent[1:] + spent[:-1]) / 2, (spent[first] + spent[last]) / 2)
            starts = np.union1d(starts, middles.clip(first + 1, last - 1))
        follows = np.ones(len(starts), dtype=bool)
        follows[np.searchsorted(starts, self.starts)] = self.follows
        return replace(self, starts=starts, follows=follows)

    def with_followers(self, lead: np.ndarray) -> "Stretches":
        """With every section put where its `lead` is, after the stretch's own."""
        followers = np.flatnonzero(lead != np.arange(len(lead)))
        stretch = np.full(len(lead), -1)
        stretch[self.sections] = np.repeat(np.arange(len(self)), self.sizes)
        sections = np.append(self.sections, followers[stretch[lead[followers]] >= 0])
        sections = sections[np.argsort(stretch[lead[sections]], kind="stable")]
        starts = np.searchsorted(stretch[lead[sections]], np.arange(len(self)))
        passed_over, too_short = (np.flatnonzero(np.isin(lead, each)) for each in (self.passed_over, self.too_short))
        return Stretches(sections, starts, self.follows, passed_over, too_short)


def cut_stretches(places: pd.DataFrame, traits: np.ndarray, minimum_m: float) -> Stretches:
    """`places` is indexed by section position. `traits` is [row of places, trait]: cuts fall where these change most.

    Besides the chainage and `length_m`, `places` has `kind`, which a stretch never mixes, `paved`, a year, the
    first year's `score` and the `last_score`, and `fixed`, true where the engineer has ordered works. Those, and a
    piece that turns poor, are planned however short they are.
    """
    low, high = np.sort(places[["from_m", "to_m"]].to_numpy(), axis=1).T
    road = places.groupby(ROAD).ngroup().to_numpy()
    order = np.lexsort((low, road))
    names = ("length_m", "kind", "paved", "fixed", "score", "last_score")
    length, kind, paved, fixed, score, last_score = (places[name].to_numpy()[order] for name in names)
    section, low, high, road, traits = (each[order] for each in (places.index.to_numpy(), low, high, road, traits))

    longest_gap = min(_LONGEST_GAP_M, minimum_m / 5) + _SLACK_M
    gap = low[1:] - high[:-1]
    joined = (road[1:] == road[:-1]) & (gap <= longest_gap) & (gap > -np.minimum(length[1:], length[:-1]) / 2)
    run = _numbered(joined, len(section))
    passed = _newer_islands(run, paved, length, longest_gap) & ~fixed
    kept = np.flatnonzero(~passed)

    piece = _numbered((np.diff(run[kept]) == 0) & (np.diff(kind[kept]) == 0), len(kept))
    spot = _poor_spots(piece, score[kept], length[kept], minimum_m)
    piece = _numbered((np.diff(piece) == 0) & (spot[1:] == spot[:-1]), len(kept))
    turns_poor = np.bincount(piece, np.minimum(score, last_score)[kept] < AT_LIMIT)[piece] > 0
    enough = np.bincount(piece, length[kept])[piece] >= minimum_m - _SLACK_M
    # A road that is shorter than the minimum length as a whole, or has no chainage, can only be let as it is.
    alone = np.bincount(run[kept], length[kept])[run[kept]] < minimum_m - _SLACK_M
    lettable = enough | alone | fixed[kept] | turns_poor
    too_short, kept, piece = kept[~lettable], kept[lettable], piece[lettable]

    starts = np.flatnonzero(_cuts(np.diff(piece, prepend=-1) != 0, length[kept], traits[kept], minimum_m))
    before, first = kept[starts - 1], kept[starts]
    follows = (starts > 0) & (run[before] == run[first]) & (low[first] - high[before] <= longest_gap)
    return Stretches(section[kept], starts, follows, section[passed], section[too_short])


def _numbered(continues: np.ndarray, count: int) -> np.ndarray:
    """A rising code for each of `count` rows, from whether each but the first continues the one before."""
    return np.asarray(np.append(0, np.cumsum(~continues))[:count])


def _newer_islands(run: np.ndarray, paved: np.ndarray, length: np.ndarray, longest: float) -> np.ndarray:
    """Short pieces that were paved later than both neighbours. In a stretch, they would hold all of it back."""
    spell = _numbered((np.diff(run) == 0) & (np.diff(paved) == 0), len(run))
    first = np.flatnonzero(np.diff(spell, prepend=-1))
    same_road, step = np.diff(run[first]) == 0, np.diff(paved[first])
    island = np.append(False, same_road & (step > 0)) & np.append(same_road & (step < 0), False)
    return np.asarray((island[: len(first)] & (np.bincount(spell, length) <= longest))[spell])


def _poor_spots(piece: np.ndarray, score: np.ndarray, length: np.ndarray, minimum_m: float) -> np.ndarray:
    """Short poor runs in a road that needs no repair, which a stretch's mean would hide.

    Each is a fifth of the minimum length or more, and leaves the minimum length on both sides.
    """
    poor = score < AT_LIMIT
    spell = _numbered((np.diff(piece) == 0) & (poor[1:] == poor[:-1]), len(piece))
    first, metres = np.flatnonzero(np.diff(spell, prepend=-1)), np.bincount(spell, length)
    sound = (metres >= minimum_m - _SLACK_M) & (np.bincount(spell, score * length) > NEEDS_REPAIR * metres)
    apart = np.diff(piece[first]) != 0
    alone = (np.append(True, apart | sound[:-1]) & np.append(apart | sound[1:], True))[: len(first)]
    return np.asarray((poor[first] & alone & (metres >= minimum_m / 5 - _SLACK_M) & (metres < minimum_m))[spell])


def _cuts(opens: np.ndarray, length: np.ndarray, traits: np.ndarray, minimum_m: float) -> np.ndarray:
    """Split every piece where its two sides differ most, until no split would leave both sides long enough."""
    opens, minimum_m = opens.copy(), minimum_m - _SLACK_M
    opens[1:] |= (length[1:] >= minimum_m) & (length[:-1] >= minimum_m)
    metres = np.append(0, np.cumsum(length))
    sums = np.vstack([np.zeros(traits.shape[1]), np.cumsum(traits * length[:, None], axis=0)])
    rows = np.flatnonzero(~opens)
    while len(rows):
        bounds = np.append(np.flatnonzero(opens), len(opens))
        piece = np.searchsorted(bounds, rows) - 1
        start, end = bounds[piece], bounds[piece + 1]
        left, right = metres[rows] - metres[start], metres[end] - metres[rows]
        possible = (left >= minimum_m) & (right >= minimum_m)
        rows, piece, start, end, left, right = (each[possible] for each in (rows, piece, start, end, left, right))
        contrast = (sums[rows] - sums[start]) / left[:, None] - (sums[end] - sums[rows]) / right[:, None]
        # The constant halves a uniform road, which would otherwise be pared from one end.
        gain = left * right / (left + right) * ((contrast**2).sum(axis=1) + 1e-3)
        opens[rows[pd.Series(gain).groupby(piece).idxmax().to_numpy("int64")]] = True
        rows = rows[~opens[rows]]
    return opens

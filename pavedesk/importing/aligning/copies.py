"""Readings that a vendor carried over from the survey before, for sections that were not surveyed again.

Counted as readings, they would show roads that do not wear. No single one can be told from a true reading that is equal
by chance, so each year's survey is judged as a whole: by chance, no change is about as common as the next commonest
change. A year is judged by itself and the readings before it, so no backtest learns anything from later.
"""

from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd

from pavedesk.domain.dates import calendar_years
from pavedesk.domain.indicators import Indicator
from pavedesk.domain.network import Network
from pavedesk.referencing import axis
from pavedesk.referencing.rows import SourceRows
from pavedesk.runtime.progress import SILENT, Progress
from pavedesk.runtime.sharing import runner_for

_MIN_UNCHANGED = 20  # unchanged readings in a year
_BEYOND_CHANCE = 4  # times the commonest change
# Where one change makes up more of all changes than this, the readings are too coarse to show a year's wear.
_COARSE = 0.2
# A value that more of a survey has than this is a grade or a floor, at which a road may well stay.
_COMMON = 0.05
# Where nothing wore: the share that is unchanged, and how many would have worn at the rate of the other roads.
_STILL, _EXPECTED_WORSE = 0.8, 10
_SAMPLE = 10_000


def carried_over(network: Network, surveys: SourceRows) -> np.ndarray:
    """For each of the network's readings, whether it is taken for a copy. `surveys` are the rows that gave them."""
    readings = network.readings
    section, value, date = (readings[name].to_numpy() for name in ("section", "value", "date"))
    kind, names = readings["indicator"].cat.codes.to_numpy(), readings["indicator"].cat.categories
    copied = np.zeros(len(readings), dtype=bool)
    follows = ~axis.firsts(kind, section)
    edges = np.r_[np.flatnonzero(axis.firsts(kind)), len(kind)]
    groups = [pd.factorize(network.sections[column])[0] for column in ("district", "route")]
    sizes = [np.bincount(group) for group in groups]

    def mark(start: int, stop: int, _: Progress) -> None:
        """One indicator's."""
        name = names[kind[start]]
        year = calendar_years(date[start:stop]).astype("int16") * follows[start:stop]
        for each in np.flatnonzero(np.bincount(year)[1:]) + 1:
            at = start + np.flatnonzero(year == each)
            before, after = value[at - 1], value[at]
            if len(found := _copies(before, after, network.indicators[name])):
                copied[at[found]] = _finely_read(surveys.loc[surveys["date"].dt.year == each, name], after - before)
            if (same := before == after).mean() > 0.5 or _has_still_group(section[at[same]], groups, sizes):
                still = _standing_still(before, after, network.indicators[name], [each[section[at]] for each in groups])
                copied[at[still]] = True

    runner_for(np.diff(edges))([partial(mark, *ends) for ends in pairwise(edges)], SILENT)
    return copied


def _has_still_group(unchanged: np.ndarray, groups: list[np.ndarray], sizes: list[np.ndarray]) -> bool:
    """Whether a quarter of some group is among these sections, so that it is worth a closer look."""
    counts = (np.bincount(group[unchanged], minlength=len(size)) for group, size in zip(groups, sizes, strict=True))
    return any((count >= np.maximum(_MIN_UNCHANGED, size / 4)).any() for count, size in zip(counts, sizes, strict=True))


def _standing_still(
    before: np.ndarray, after: np.ndarray, indicator: Indicator, groups: list[np.ndarray]
) -> np.ndarray:
    """The unchanged readings of a network, district or route in which none got worse, as only copies would.

    This tells even coarse ratings, most of which may well stay as they are. Some may be better, for works.
    """
    unchanged, worse = after == before, indicator.sign * (after - before) > 0
    # A long interval counts once, and a road may stay at either end of the scale.
    telling = axis.firsts(before, after) & ~np.isin(before, [0, indicator.minimum, indicator.maximum])
    still = np.zeros(len(before), dtype=bool)
    for group in (np.zeros(len(before), dtype=int), *groups):
        count, same, fell = (np.bincount(group, each) for each in (telling, telling & unchanged, worse))
        usual = np.sum(telling & worse) / np.maximum(telling.sum() - count, 1) if np.ptp(group) else 1
        stands = (fell == 0) & (same >= np.maximum(_MIN_UNCHANGED, _STILL * count)) & (usual * count >= _EXPECTED_WORSE)
        still |= stands[group]
    return np.asarray(still & unchanged)


def _finely_read(written: pd.Series, changes: np.ndarray) -> bool:
    """Whether most changes pass one step of the files' values. A section's mean of whole numbers hides that step."""
    gaps, changed = np.diff(np.unique(written.dropna().round(5))), np.abs(changes[changes.round(5) != 0])
    return bool(not len(gaps) or not len(changed) or np.median(changed) > 1.01 * np.quantile(gaps, 0.25))


def _copies(before: np.ndarray, after: np.ndarray, indicator: Indicator) -> np.ndarray:
    """The positions of the copies among one year's readings, which are in the order of their sections."""
    # A long interval gives many sections the same pair of values, and counts once.
    distinct = np.flatnonzero(axis.firsts(before, after))
    distinct = distinct[:: -(-len(distinct) // _SAMPLE)]
    values, counts = np.unique(before[distinct], return_counts=True)
    lasting = np.r_[values[counts > 2 + _COMMON * len(distinct)], 0, indicator.minimum, indicator.maximum]
    changes = (after[distinct] - before[distinct]).round(5)
    changed = changes[changes != 0]
    by_chance = np.unique(changed, return_counts=True)[1].max(initial=0)
    unchanged = np.sum((changes == 0) & ~np.isin(before[distinct], lasting))
    if unchanged < max(_MIN_UNCHANGED, _BEYOND_CHANCE * by_chance) or by_chance > 2 + _COARSE * len(changed):
        return np.zeros(0, dtype=int)
    return np.flatnonzero(((after - before).round(5) == 0) & ~np.isin(before, lasting))

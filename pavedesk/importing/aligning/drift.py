"""How far one survey's chainage has drifted from that of earlier surveys of its road.

A road's rough spots stay where they are. Both profiles are cut into blocks, each block is correlated at every lag, and
dynamic programming finds the lags that match best with the fewest changes. A straight line, which is an odometer that
starts wrong and runs evenly fast or slow, is preferred wherever it matches about as well.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

MIN_INTERVALS = 40
_MAX_INTERVAL_M = 200.0  # longer rows are sections, whose ends were not read off an odometer
_BLOCK, _SMOOTHING = 32, 9  # intervals
_REACH, _MAX_STRETCH, _MAX_REACH = 25, 0.01, 150  # in intervals, but for the stretch
_POINTS = 2  # for each interval
# A block that has kept its pattern matches at this many deviations of chance. Works wipe out that of some blocks.
_MATCH, _WIPED = 3.0, 0.3
# These are log-likelihoods: of a change of lag by one point, of any change, and of a match that is clear.
_STEP_COST, _JUMP_COST, _CLEAR = 2.0, 12.0, 10.0
_MIN_MOVE = 0.75  # intervals
_MIN_CORRELATION, _MIN_GAIN = 0.3, 0.15


class Profile(NamedTuple):
    """One survey's rows along one road, in order."""

    start: np.ndarray
    end: np.ndarray
    value: np.ndarray

    @property
    def interval(self) -> float:
        return float(np.median(self.end - self.start))


@dataclass(frozen=True, eq=False)
class Drift:
    chainage: np.ndarray  # as delivered
    shift: np.ndarray  # what to add there; in between it is interpolated
    before: float  # the correlation of the stretch that moves, as delivered
    after: float

    def moved(self, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The ends of some rows, mended. One that lies across a jump goes whole to the side that has its middle."""
        first, middle, last = (np.interp(at, self.chainage, self.shift) for at in (start, (start + end) / 2, end))
        jumps = np.abs(last - first) > (end - start) / 4
        return (start + np.where(jumps, middle, first)).round(4), (end + np.where(jumps, middle, last)).round(4)

    def applied_to(self, survey: Profile) -> Profile:
        start, end = self.moved(survey.start, survey.end)
        order = np.argsort(start, kind="stable")
        return Profile(start[order], end[order], survey.value[order])


def drift_of(survey: Profile, earlier: Sequence[Profile]) -> Drift | None:
    """None where the survey is aligned already, or no match is clear."""
    interval = max(survey.interval, earlier[-1].interval)
    low, high = survey.start[0], survey.end.max()
    intervals = (high - low) / interval
    driven_twice = np.sum(survey.end - survey.start) > 1.2 * (high - low)  # each run would have its own drift
    if interval > _MAX_INTERVAL_M or driven_twice or not MIN_INTERVALS <= intervals <= 100 * len(survey.start):
        return None
    step, size = interval / _POINTS, _POINTS * _BLOCK
    blocks = int(np.ceil(intervals / _BLOCK))
    reach = _POINTS * int(min(_REACH + _MAX_STRETCH * intervals, _MAX_REACH))
    places = low + step * (np.arange(-reach, blocks * size + reach) + 1)
    ours = _detail(survey, places[reach:-reach], interval)
    theirs = _standardised(np.sum([_detail(each, places, interval) for each in earlier], axis=0))
    lagged = sliding_window_view(theirs, 2 * reach + 1).reshape(blocks, size, -1)
    products = np.einsum("bp,bpl->bl", ours.reshape(blocks, size), lagged)
    chance = np.sqrt(np.sum(products**2) / max(np.count_nonzero(products), 1)) or 1.0
    scores = np.logaddexp(np.log(1 - _WIPED) + _MATCH * (products / chance - _MATCH / 2), np.log(_WIPED))

    path = _best_path(scores)
    cost, weight = np.minimum(_STEP_COST * np.abs(np.diff(path)), _JUMP_COST).sum(), scores[np.arange(blocks), path]
    off = np.abs(path - reach) >= _POINTS * _MIN_MOVE
    if weight[off].sum() - cost - max(scores[off, reach].sum(), 0) < _CLEAR:
        return None
    points, middles = np.arange(len(ours)), size * (np.arange(blocks) + 0.5)

    def seen(lags: np.ndarray | int) -> np.ndarray:
        return np.asarray(np.interp(points + lags, np.arange(len(theirs)), theirs))

    lags = np.interp(points, middles, path)
    # An odometer that was reset jumps at one place, which lies somewhere in the two blocks.
    for block in np.flatnonzero(np.abs(np.diff(path)) > 2 * _POINTS):
        around, (one, other) = points[block * size : (block + 2) * size], path[block : block + 2]
        jump = np.cumsum(ours[around] * (theirs[around + one] - theirs[around + other])).argmax()
        lags[around] = np.where(np.arange(len(around)) <= jump, one, other)
    if np.sum(weight > 0) > 2 and np.ptp(path):
        line = np.polyval(np.polyfit(middles, path, 1, w=np.sqrt(weight.clip(0))), points)
        if ours @ (seen(lags) - seen(line)) * _MATCH / chance <= cost:
            lags = line

    moves = (np.abs(lags - reach) >= _POINTS * _MIN_MOVE) & (ours != 0) & (seen(lags) != 0)
    before, after = (_correlation(ours[moves], seen(each)[moves]) for each in (reach, lags))
    if moves.sum() < _POINTS * MIN_INTERVALS or after < max(_MIN_CORRELATION, before + _MIN_GAIN):
        return None
    return Drift(places[reach:-reach], ((lags - reach) * step).round(2), before, after)


def _detail(profile: Profile, places: np.ndarray, interval: float) -> np.ndarray:
    """The short features around each place, or 0. A long rough stretch would match at any small shift.

    They are set against the median around them, which follows a step. Works make steps, and one contract's end
    would match that of another a kilometre on.
    """
    end = np.maximum.accumulate(profile.end)
    start = np.maximum(profile.start, np.r_[profile.start[:1], end[:-1]])
    edges = np.column_stack([start, end]).ravel()

    def sums(amounts: np.ndarray) -> np.ndarray:
        total = np.cumsum(amounts)
        running = np.interp(places[0] + half * np.arange(-far, len(places) + far), edges, _before_and_after(total))
        return np.asarray(running[2:] - running[:-2])

    half, far = interval / _POINTS, _SMOOTHING
    length = sums(end - start)
    means = np.where(length > 0.6 * interval, sums(profile.value * (end - start)) / length.clip(1e-9), np.nan)
    around = np.sort(sliding_window_view(means, 2 * far - 1))  # with what is not known last
    count = np.count_nonzero(~np.isnan(around), axis=1)
    middle = np.take_along_axis(around, np.column_stack([count - 1, count]) // 2, axis=1).mean(axis=1)
    detail = np.nan_to_num(means[far - 1 : 1 - far] - middle).round(6)
    return _standardised(np.sign(detail) * np.sqrt(np.abs(detail)))  # so that one bump does not decide


def _before_and_after(total: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], total.repeat(2)[:-1]])


def _standardised(detail: np.ndarray) -> np.ndarray:
    return np.asarray(detail / (np.sqrt(detail @ detail / max(np.count_nonzero(detail), 1)) or 1))


def _correlation(ours: np.ndarray, theirs: np.ndarray) -> float:
    return float(ours @ theirs / (np.sqrt((ours @ ours) * (theirs @ theirs)) or 1))


def _best_path(scores: np.ndarray) -> np.ndarray:
    """A lag for each block, as its column: those with the highest sum, less the cost of each change of lag."""
    lags = np.arange(scores.shape[1])
    ramp = _STEP_COST * lags
    totals = scores - 1e-3 * np.abs(lags - len(lags) // 2)  # a tie goes to the least shift
    for block in range(1, len(scores)):
        last = totals[block - 1]
        rising = np.maximum.accumulate(last + ramp) - ramp
        falling = np.maximum.accumulate((last - ramp)[::-1])[::-1] + ramp
        totals[block] += np.maximum(np.maximum(rising, falling), last.max() - _JUMP_COST)
    path = [int(totals[-1].argmax())]
    for last in totals[-2::-1]:
        path.append(int((last - np.minimum(_STEP_COST * np.abs(lags - path[-1]), _JUMP_COST)).argmax()))
    return np.array(path[::-1])

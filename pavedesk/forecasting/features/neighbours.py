"""What the sections beside one say: those of its site or route that were surveyed at the same time."""

import numpy as np

from pavedesk.forecasting.features.history import History
from pavedesk.forecasting.features.pace import Pace
from pavedesk.forecasting.features.trend import QUICK, SLOW, recent_of, yearly_steps

_REACHES = {"beside": 2, "around": 12}
_ALIKE_REACH = 8
_WHO = {"beside": "Next sections'", "around": "Surrounding sections'", "alike": "Like neighbours'"}
_WHAT = {
    "rate": "trend ({unit} a year)",
    "level": "long-run line against their last reading ({unit})",
    "step": "change at the last survey ({unit} a year)",
    "reading": "last reading against its own ({unit})",
}
CHANGES = {f"{reach}_{what}": f"{who} {label}" for reach, who in _WHO.items() for what, label in _WHAT.items()}


def neighbours_trend(history: History, z: np.ndarray, rows: np.ndarray, pace: Pace) -> dict[str, np.ndarray]:
    """Means over a run of neighbours, the section included, on the working scale. Sections lie in route order."""
    visit = history.network.groups[history.section] * 16384 + history.quarter
    peers = np.flatnonzero(np.isin(visit, visit[rows]))
    peers = peers[np.argsort(visit[peers], kind="stable")]
    place = np.empty(len(history), dtype=int)
    place[peers] = np.arange(len(peers))
    place = place[rows]
    first, end = (np.searchsorted(visit[peers], visit[rows], side=side) for side in ("left", "right"))

    recent = recent_of(history, z, peers)
    repeated = np.where(np.isnan(recent.z[1]), np.nan, 1)
    values = {
        "rate": repeated * recent.filtered(QUICK, pace)[1],
        "level": repeated * recent.filtered(SLOW, pace)[0],
        "step": yearly_steps(history, z, peers, pace),
        "reading": z[peers],
    }
    columns = {}
    for what, value in values.items():
        total, count = (np.concatenate([[0], np.cumsum(part)]) for part in (np.nan_to_num(value), ~np.isnan(value)))
        for name, reach in _REACHES.items():
            low, high = np.maximum(place - reach, first), np.minimum(place + reach + 1, end)
            known = count[high] - count[low]
            mean = (total[high] - total[low]) / np.where(known, known, np.nan)
            # Rounded, since a running sum's last digits depend on the sections before.
            columns[f"{name}_{what}"] = (mean - z[rows] if what == "reading" else mean).round(7)

    steps = np.arange(-_ALIKE_REACH, _ALIKE_REACH + 1)[:, None]
    other = place + steps
    counted = (first <= other) & (other < end) & (~np.isnan(repeated)).take(other, mode="clip")
    weight = counted * _likeness(history, z, peers, other, place, pace) * np.exp(-np.abs(steps) / 6)
    weight /= weight.sum(axis=0) + 0.5  # the network counts as half a section
    for what, usual in (("rate", pace.rate), ("level", 0.0)):
        beside = np.nan_to_num(values[what] - usual).take(other, mode="clip")
        columns[f"alike_{what}"] = usual + (weight * beside).sum(axis=0)
    return columns


def _likeness(
    history: History, z: np.ndarray, peers: np.ndarray, other: np.ndarray, own: np.ndarray, pace: Pace
) -> np.ndarray:
    """Neighbours in like condition, and as long since works, were probably laid under the same contract.

    `other` and `own` are places among the `peers`.
    """
    span, level = history.t[peers] - history.t[history.cycle_start[peers]], z[peers]
    apart = ((level.take(other, mode="clip") - level[own]) / (3 * pace.noise)).astype("float32")
    return np.asarray((np.abs(span.take(other, mode="clip") - span[own]) < 0.5) * np.exp(-(apart**2)))

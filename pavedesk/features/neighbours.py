"""What the sections beside one say: those of its site or route that were surveyed at the same time."""

import numpy as np

from pavedesk.features.history import History
from pavedesk.features.pace import Pace
from pavedesk.features.trend import QUICK, SLOW, recent_of

_REACHES = {"beside": (2, "Next sections'"), "around": (12, "Surrounding sections'")}
_WHAT = {
    "rate": "trend ({unit} a year)",
    "level": "long-run line against their last reading ({unit})",
    "step": "change at the last survey ({unit} a year)",
    "reading": "last reading against its own ({unit})",
}
CHANGES = {f"{reach}_{what}": f"{who} {label}" for reach, (_, who) in _REACHES.items() for what, label in _WHAT.items()}


def neighbours_trend(history: History, z: np.ndarray, rows: np.ndarray, pace: Pace) -> dict[str, np.ndarray]:
    """Means over a run of neighbours, the section included, on the working scale. Sections lie in route order."""
    # A quarter of a year is shorter than any pair of readings that a model learns from, so no answer leaks in.
    visit = history.network.groups[history.section] * 16384 + (4 * history.t).astype(int)
    peers = np.flatnonzero(np.isin(visit, visit[rows]))
    peers = peers[np.argsort(visit[peers], kind="stable")]
    place = np.empty(len(history), dtype=int)
    place[peers] = np.arange(len(peers))
    first, end = (np.searchsorted(visit[peers], visit[rows], side=side) for side in ("left", "right"))

    recent = recent_of(history, z, peers)
    repeated = np.where(np.isnan(recent.z[1]), np.nan, 1)
    values = {
        "rate": repeated * recent.filtered(QUICK, pace)[1],
        "level": repeated * recent.filtered(SLOW, pace)[0],
        "step": (recent.z[1] / np.minimum(recent.t[1], -1)).clip(-2 * pace.noise, 2 * pace.noise + pace.rate),
        "reading": z[peers],
    }
    columns = {}
    for what, value in values.items():
        total, count = (np.concatenate([[0], np.cumsum(part)]) for part in (np.nan_to_num(value), ~np.isnan(value)))
        for name, (reach, _) in _REACHES.items():
            low, high = np.maximum(place[rows] - reach, first), np.minimum(place[rows] + reach + 1, end)
            known = count[high] - count[low]
            mean = (total[high] - total[low]) / np.where(known, known, np.nan)
            # Rounded, since a running sum's last digits depend on the sections before.
            columns[f"{name}_{what}"] = (mean - z[rows] if what == "reading" else mean).round(7)
    return columns

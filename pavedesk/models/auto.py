"""The default: a blend, whose shares `forecasting` learns from the project's own backtests."""

from pavedesk.features.history import History
from pavedesk.models.protocol import Option

OPTIONS: tuple[Option, ...] = ()

# Where the history is too short for trees, and no other member has a share, the first of these that applies takes all.
_SIMPLE = dict.fromkeys(("straight-line", "steady-growth", "family-curve", "last-value"), 0.0)
_STEADY = {"quantile-boosting": 0.85, **_SIMPLE, "steady-growth": 0.04, "straight-line": 0.11}
_LEAPING = {"quantile-boosting": 0.37, "history-boosting": 0.2, "jump-boosting": 0.43, **_SIMPLE}


def members(history: History) -> dict[str, float]:
    """Each member's share until backtests say otherwise."""
    return _LEAPING if history.leaps else _STEADY

"""The default: a blend, whose shares `forecasting` learns from the project's own backtests."""

from pavedesk.models.protocol import Option

OPTIONS: tuple[Option, ...] = ()

# Each member's share until backtests say otherwise.
MEMBERS = {
    "quantile-boosting": 0.75,
    "history-boosting": 0.15,
    "steady-growth": 0.05,
    "family-curve": 0.0,
    "last-value": 0.0,
    "straight-line": 0.05,
}

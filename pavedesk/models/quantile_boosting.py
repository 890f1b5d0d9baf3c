"""Boosted trees that correct each section's own trend from all that is known of it, and learn its band."""

from pavedesk.domain.progress import Progress
from pavedesk.models.boosting import Boosted, Goal, fit_boosted
from pavedesk.models.protocol import Option, Past

OPTIONS: tuple[Option, ...] = ()

_GOALS = (
    Goal(0.5, own_trend=1.0, input_share=0.25),
    Goal(0.5, own_trend=0.0, input_share=0.25),
    Goal(0.1, own_trend=0.5, input_share=0.4),
    Goal(0.9, own_trend=0.5, input_share=0.4),
)


def fit(past: Past, progress: Progress) -> Boosted:
    return fit_boosted(past, _GOALS, surroundings=True, progress=progress)

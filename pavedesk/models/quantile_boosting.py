"""Boosted trees that correct each section's own trend from all that is known of it, and learn its band."""

from pavedesk.domain.progress import Progress
from pavedesk.models.boosting import Boosted, Design, fit_boosted
from pavedesk.models.protocol import Option, Past

OPTIONS: tuple[Option, ...] = ()


def fit(past: Past, progress: Progress) -> Boosted:
    return fit_boosted(past, Design(surroundings=True, own_trend=1.0, input_share=0.25, band=True), progress)

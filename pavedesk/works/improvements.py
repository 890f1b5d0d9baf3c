"""How much each reading improved on the one before, once spikes and a survey's common offset are set aside."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd

from pavedesk.domain.dates import calendar_years
from pavedesk.domain.indicators import ImprovementThreshold, Indicator
from pavedesk.domain.network import Network
from pavedesk.domain.schema import (
    BOOLEAN,
    INTEGER,
    NUMBER,
    YEAR,
    Schema,
)

_NOISES = 3.5  # a fall that shows works is also this many deviations of the change between surveys
_ENOUGH = 8  # sections, to say anything of a whole survey
_ENOUGH_WITH_CAUSE = 3  # where the vehicle is known to have changed
_SAMPLE = 20_000
# Nobody resurfaces most of so large a network in one year.
_WIDE_KM, _WIDE_ROUTES = 300, 30

_FIGURES = dict.fromkeys(("years", "change", "noise", "unchanged"), NUMBER)
SURVEY_CHANGES = Schema(year=YEAR, other_vehicle=BOOLEAN, sections=INTEGER, **_FIGURES, is_offset=BOOLEAN)


@dataclass(frozen=True, eq=False)
class ReadingChanges:
    """One indicator's readings in order. Arrays are by reading, and describe the step to it from the one before."""

    indicator: Indicator
    threshold: ImprovementThreshold
    section: np.ndarray
    date: np.ndarray
    level: np.ndarray  # log distress
    follows: np.ndarray  # there is a step: the reading before is of the same section
    survey: np.ndarray  # a number shared by the steps to one year from one vehicle to another, or to the same
    other_vehicle: np.ndarray
    years: np.ndarray  # that the step took
    year: np.ndarray


def reading_changes(network: Network, indicator: Indicator) -> ReadingChanges:
    readings = network.readings
    own = (readings["indicator"] == indicator.name).to_numpy()
    at = slice(first := int(own.argmax()), first + np.count_nonzero(own))  # they stand together, and need no copy
    section, date, value = (readings[name].to_numpy()[at] for name in ("section", "date", "value"))
    level, threshold = _levels(indicator, value)
    year, vehicle = calendar_years(date).astype("int16"), readings["vehicle"].cat.codes.to_numpy()[at]
    other_vehicle, survey = vehicle != np.roll(vehicle, 1), year - year.min()
    if other_vehicle.any():
        vehicle = vehicle.astype("int64")
        pair = np.where(other_vehicle, vehicle + (vehicle.max() + 1) * np.roll(vehicle, 1), 0)
        survey = pd.factorize(survey + (int(survey.max()) + 1) * pair, sort=True)[0]
    return ReadingChanges(
        indicator,
        threshold,
        section,
        date,
        level,
        np.r_[False, section[1:] == section[:-1]],
        survey,
        other_vehicle,
        _years_between(date),
        year,
    )


def _levels(indicator: Indicator, values: np.ndarray) -> tuple[np.ndarray, ImprovementThreshold]:
    """Log distress, and the threshold by which it is judged."""
    distress, threshold = indicator.distress(values), indicator.facts.improvement
    if threshold is None:
        # An index that starts far below its maximum would hide every improvement, so count from the best readings.
        distress = np.maximum(distress - (0 if indicator.higher_is_worse else np.quantile(distress, 0.02)), 0)
        spread = float(np.quantile(distress, 0.9) - np.quantile(distress, 0.1)) or 1.0
        threshold = ImprovementThreshold(floor=0.25 * spread, share=0.45, amount=0.4 * spread, growth=0.4)
    distress += threshold.floor
    return np.log(np.maximum(distress, 1e-6, out=distress), dtype="float32"), threshold


def _years_between(dates: np.ndarray) -> np.ndarray:
    days = dates.astype("datetime64[D]").view("int64").astype("int32")
    return np.asarray((np.diff(days, prepend=days.min()) / 365.25).astype("float32"))


def survey_changes(network: Network, steps: ReadingChanges) -> Annotated[pd.DataFrame, SURVEY_CHANGES]:
    """By survey (`year`, and any change of vehicle): the median `change` in log distress, the `noise` about it,
    and whether that change `is_offset`: the instrument's doing rather than the road's.

    Resurfacing wipes out the pattern of good and bad sections, where an offset moves them all and keeps it.
    """
    at = np.flatnonzero(steps.follows)
    surveys, lengths = [], network.sections["length_m"].to_numpy()
    for key, members in pd.Series(at).groupby(steps.survey[at]).indices.items():
        stride = -(-len(members) // _SAMPLE)
        sample = at[members[::stride]]
        year, other_vehicle = int(steps.year[sample[0]]), bool(steps.other_vehicle[sample[0]])
        if len(sample) < (_ENOUGH_WITH_CAUSE if other_vehicle else _ENOUGH):
            continue
        before, after = steps.level[sample - 1].astype(float), steps.level[sample].astype(float)
        change = float(np.median(after - before))
        # From the upper half alone, which works do not reach.
        noise = float(np.quantile(after - before, 0.75) - change) / 0.6745
        sections = pd.unique(steps.section[sample])
        wide = stride * np.nansum(lengths[sections]) > 1000 * _WIDE_KM
        wide = wide or len(pd.unique(network.groups[sections])) >= _WIDE_ROUTES
        is_offset = bool(wide or _looks_offset(steps, before, after, other_vehicle=other_vehicle))
        # A road without cracks stays so, which is no sign of copying.
        unchanged = np.mean((after == before) & (before > before.min())) / max(np.mean(before > before.min()), 0.2)
        years = float(np.median(steps.years[sample]))
        surveys.append((key, year, other_vehicle, len(members), years, change, noise, unchanged, is_offset))
    return pd.DataFrame(surveys, columns=["key", *SURVEY_CHANGES]).set_index("key")


def _looks_offset(steps: ReadingChanges, before: np.ndarray, after: np.ndarray, *, other_vehicle: bool) -> bool:
    def spread(levels: np.ndarray) -> float:
        return float(np.median(np.abs(levels - np.median(levels))))

    falls = (after - before) / np.log1p(-steps.threshold.share)  # 1 shows works
    size, pattern_kept = np.median(falls), spread(after - before) < 0.55 * spread(before)
    if other_vehicle:
        return pattern_kept or bool(size < 2.5)
    # An even road has no pattern to go by, but works would have left it nearly new.
    new = steps.indicator.when_new if steps.indicator.higher_is_worse else None
    far_from_new = new is not None and np.median(after) > np.log(1.35 * (new + steps.threshold.floor))
    slight = far_from_new and size < 1.8 and np.mean(falls > size / 3) >= 0.9
    return bool((pattern_kept and size < 2.75) or slight)


def strengths(network: Network, steps: ReadingChanges) -> np.ndarray:
    """Each step's lasting improvement, where 1 is enough to show works by itself. A worsening is below 0."""
    threshold, keys = steps.threshold, steps.survey
    needed_fall = -np.log1p(-threshold.share)
    offsets = np.zeros(int(keys.max()) + 1, dtype="float32")
    # With too few sections to measure a new vehicle's offset, a fall must be twice as large.
    needed = np.full(len(offsets), needed_fall, dtype="float32")
    needed[keys[steps.other_vehicle]] = 2 * needed_fall
    surveys = survey_changes(network, steps)
    if len(surveys):
        change, is_offset = surveys["change"].to_numpy(), surveys["is_offset"].to_numpy()
        offsets[surveys.index] = np.where(is_offset, np.minimum(change, 0), 0)
        # Where most of a survey was resurfaced, its spread is that of the works, so only the others tell the noise.
        quiet = surveys.loc[(is_offset | (change > -needed_fall / 2)) & (surveys["sections"] >= _ENOUGH), "noise"]
        needed[surveys.index] = needed_fall
        needed = np.maximum(needed, np.float32(min(_NOISES * quiet.median(), 2 * needed_fall) if len(quiet) else 0))

    rise = np.diff(steps.level, prepend=steps.level[:1]) - offsets[keys]
    rise[~steps.follows] = 0
    # A rise faster than wear just before a fall was a spike, and one just after it shows that the fall was a dip.
    sudden = np.maximum(rise - threshold.growth * np.maximum(steps.years, 0.5), 0)
    fall = -rise
    at = np.flatnonzero(fall > 0)
    around = np.maximum(sudden[at - 1], np.r_[sudden, 0][at + 1])
    fall[at] = np.where(around > fall[at] / 3, np.maximum(fall[at] - 1.5 * around, 0), fall[at])
    strength = fall / needed[keys]
    amount = np.exp(steps.level[at - 1]) * -np.expm1(-fall[at])
    strength[at] = np.minimum(strength[at], amount / threshold.amount)
    return np.asarray(strength)

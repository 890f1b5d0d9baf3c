"""A profile's samples to a delivery of IRI, once their units are known."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from pavedesk.importing.delivery import Delivery
from pavedesk.importing.parsing.headers import meaning, side_of
from pavedesk.importing.raw.sheet import Measured, RawSheet, chosen_for, column_use, road_of
from pavedesk.importing.recognition.columns import ColumnUse
from pavedesk.importing.recognition.questions import Question, RoleQuestion, SettingQuestion, UnitQuestion, as_answers
from pavedesk.importing.recognition.table import labelled
from pavedesk.importing.records.measures import Context
from pavedesk.importing.records.timing import NO_DATE, date_in_names, in_the_future, stated_date
from pavedesk.importing.roles import ELEVATION, IGNORE
from pavedesk.measurements.profiles.quarter_car import LEAD_IN_M
from pavedesk.measurements.profiles.trace import GAP_M, Trace
from pavedesk.referencing import axis

LONGEST_STEP_M = 0.61  # 2 ft. Samples farther apart miss the wavelengths that IRI feels
_SHORTEST_STEP_M = 0.0005
_ROW_M = 20.0  # of a delivery's rows. Sections take their IRI from the trace, wherever they end
_CLIFF_MM, _STEEPEST_MM_PER_M = 150, 400
_USUAL_IRI = 0.3, 12
_TRIED_SAMPLES = 20_000
_FOOT_STEPS = (1 / 12, 1 / 6, 1.0)


class Channel(NamedTuple):
    role: str  # "chainage", ELEVATION, IGNORE, or empty where its name does not tell
    unit: str = ""  # as the file states it
    side: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class ProfileSheet(RawSheet):
    channels: tuple[Channel, ...]  # one for each header. One of them is the chainage
    samples: tuple[np.ndarray, ...]  # as written, for each header

    settings = ("date", "route", "direction", "lane", "similar_names", "unmatched")

    def roles_for(self, use: ColumnUse) -> tuple[str, ...]:
        return (use.role,) if use.role == "chainage" else (ELEVATION, IGNORE)

    def measure(self, context: Context) -> Measured:
        uses = [_use(context, *each) for each in zip(self.headers, self.channels, strict=True)]
        road = road_of(context, _stated_road(context))
        date = _date(context)
        if not (read := _in_stored_units(context, self, uses)):
            return Measured(uses)
        paths, chainage, elevations, lines = read
        trace = Trace.of(tuple(paths), chainage, elevations)
        if not trace.runs:
            context.findings.ask(Question(f"It has no {LEAD_IN_M:.0f} m without a gap, which is too short for IRI."))
            return Measured(uses)
        along = chainage if trace.sign > 0 else -chainage
        rows = _rows(trace, along, lines)
        low, high = context.roles["iri"].valid
        if not low <= (usual := rows["iri"].median()) <= high:
            _doubt_unit(context, list(paths.values()), f"an IRI of {usual:.3g} m/km, which no road has")
            return Measured(uses)
        impossible = ~rows["iri"].between(low, high)
        rejected = rows.loc[impossible, ["row"]].assign(
            text=rows.loc[impossible, "iri"].map("{:.2f} m/km".format), reason="the stretch has an impossible IRI"
        )
        _note_method(context, trace)
        unit = next(use.unit for use in uses if use.role == "chainage")
        rows = rows[~impossible].reset_index(drop=True).assign(**road, date=date)
        delivery = Delivery(self.file, "", "surveys", rows, ("iri",), unit, rejected, profile=trace.packed())
        start, end = np.sort(trace.sign * trace.extents, axis=1).T
        return Measured(uses, delivery, int(np.sum(along.searchsorted(end + 1e-4) - along.searchsorted(start - 1e-4))))


def wheel_path_in(name: str) -> str:
    """The side that a channel's name gives, as "LElev." and "Right (mm)" do, if any."""
    return side_of(re.sub(r"(?i)^([lr])(?=elev)", r"\1 ", name))


def _use(context: Context, header: str, channel: Channel) -> ColumnUse:
    role = channel.role or IGNORE
    if (chosen := chosen_for(header, context.choices.columns)) and chosen != role:
        if role == "chainage" or chosen not in (ELEVATION, IGNORE, "attribute"):
            text = f"'{header}' cannot have that role: a profile has its one distance, and elevations."
            context.findings.ask(Question(text, header))
        else:
            role = ELEVATION if chosen == ELEVATION else IGNORE
    return column_use(context, header, role, channel.unit * (role != IGNORE), channel.side)


def _date(context: Context) -> np.ndarray:
    if (date := stated_date(context)) is None:
        text = "It does not say when it was surveyed."
        context.findings.ask(SettingQuestion(text, "date", proposal=date_in_names(context)))
        return NO_DATE
    if date < np.datetime64("1950") or in_the_future(context, [], np.array([date]))[0]:
        context.findings.ask(SettingQuestion(f"It cannot have been surveyed on {str(date)[:10]}.", "date"))
    return date


def _stated_road(context: Context) -> dict[str, str]:
    return {meaning(label, context.roles).role: text for label, text in labelled(context.table.titles).items()}


def _wheel_paths(context: Context, sheet: ProfileSheet, uses: list[ColumnUse]) -> dict[str, ColumnUse]:
    """Of two that name no side, the first is the left. Empty, and asked about, where there are none or too many."""
    pairs = zip(uses, sheet.samples, strict=True)
    paths = [use for use, samples in pairs if use.role == ELEVATION and not np.isnan(samples).all()]
    unknown = [use.header for use, channel in zip(uses, sheet.channels, strict=True) if not channel.role]
    for header in unknown if len(paths) < 2 else ():
        if not chosen_for(header, context.choices.columns):
            answers = {role: context.roles[role].label for role in (ELEVATION, IGNORE)}
            text, samples = f"Is '{header}' a second wheel path?", context.table.columns[header].samples
            context.findings.ask(RoleQuestion(text, header, answers=answers, samples=samples, headers=(header,)))
    if len(paths) == 1:
        return {paths[0].side or "single": paths[0]}
    if len(paths) == 2:
        swapped = paths[0].side == "right" or paths[1].side == "left"
        return dict(zip(("left", "right"), paths[:: -1 if swapped else 1], strict=True))
    text = f"It has {len(paths)} columns of elevations, and IRI takes one or two wheel paths. Leave out any others."
    context.findings.ask(Question(text, or_roles=(IGNORE if paths else ELEVATION,)))
    return {}


def _in_stored_units(
    context: Context, sheet: ProfileSheet, uses: list[ColumnUse]
) -> tuple[dict[str, ColumnUse], np.ndarray, np.ndarray, np.ndarray] | None:
    """The wheel paths, and of the samples that have them all: chainage, elevations and line. None after a question."""
    if not (paths := _wheel_paths(context, sheet, uses)):
        return None
    by_header, distance = (
        dict(zip(sheet.headers, sheet.samples, strict=True)),
        next(use for use in uses if use.role == "chainage"),
    )
    written, heights = by_header[distance.header], [by_header[use.header] for use in paths.values()]
    lines = sheet.lines
    if not (whole := ~(np.isnan(written) | np.isnan(heights[0]) | np.isnan(heights[-1]))).all():
        context.findings.note(f"Samples that lack a value, and are left out: {np.sum(~whole):,}.")
        written, heights, lines = written[whole], [each[whole] for each in heights], lines[whole]
    if len(lines) < 2:
        context.findings.ask(Question("It has too few samples for IRI."))
        return None
    steps = np.diff(written)
    step = float(np.median(steps[:_TRIED_SAMPLES]))
    if (astray := steps <= 0 if step > 0 else steps >= 0).any():
        text = f"At line {lines[astray.argmax() + 1]:,} its distance stands still or turns back. A file holds one run."
        context.findings.ask(Question(text))
        return None
    if not distance.unit or not all(use.unit for use in paths.values()):
        _ask_for_units(context, distance, list(paths.values()), written, heights, abs(step))
        return None
    metres = context.roles["chainage"].units[distance.unit]
    steps *= np.sign(step) * metres
    chainage, step = written if metres == 1 else written * metres, abs(step) * metres
    if not _SHORTEST_STEP_M <= round(step, 6) <= LONGEST_STEP_M:
        _doubt_unit(context, [distance], f"samples {step:.3g} m apart, and IRI needs them within {LONGEST_STEP_M} m")
        return None
    if min(chainage[[0, -1]]) < -axis.MAX_CHAINAGE_M or max(chainage[[0, -1]]) > axis.MAX_CHAINAGE_M:
        context.findings.ask(Question("Its distance is past the limit of chainage."))
        return None
    elevations = np.empty((len(paths), len(lines)))
    # A damaged number may be of any size. One that overflows is infinite, and so a cliff.
    with np.errstate(over="ignore", invalid="ignore"):
        for use, given, converted in zip(paths.values(), heights, elevations, strict=True):
            np.multiply(given, context.roles[ELEVATION].units[use.unit], out=converted)
        if _has_cliff(context, list(paths.values()), steps, elevations, lines):
            return None
    if gaps := np.count_nonzero(steps > GAP_M):
        context.findings.note(f"Gaps of over {GAP_M:g} m in the profile, after which the car starts afresh: {gaps:,}.")
    return paths, chainage, elevations, lines


def _has_cliff(
    context: Context, paths: list[ColumnUse], steps_m: np.ndarray, elevations: np.ndarray, lines: np.ndarray
) -> bool:
    """A code for no value, a lost digit or a wrong unit gives a step that no vehicle could have driven over."""
    changes = np.empty(len(steps_m), "float32")
    for use, path in zip(paths, elevations, strict=True):
        rises = np.abs(np.subtract(path[1:], path[:-1], out=changes), out=changes)
        high = np.flatnonzero(rises > _CLIFF_MM)
        cliffs = high[(rises[high] > _CLIFF_MM + _STEEPEST_MM_PER_M * steps_m[high]) & (steps_m[high] <= GAP_M)]
        if len(cliffs) > 0.05 * len(rises):
            _doubt_unit(context, paths, f"steps of {np.median(rises[cliffs]):,.0f} mm from one sample to the next")
        elif len(cliffs):
            at = cliffs[0] + 1
            text = f"At line {lines[at]:,}, '{use.header}' jumps by {abs(path[at] - path[at - 1]):,.6g} mm"
            context.findings.ask(Question(f"{text}, which no road does. Mend or delete the lines that are wrong."))
        if len(cliffs):
            return True
    return False


def _ask_for_units(
    context: Context,
    distance: ColumnUse,
    paths: list[ColumnUse],
    written: np.ndarray,
    heights: list[np.ndarray],
    step: float,
) -> None:
    """The proposals are the units in which the spacing and the roughness are usual."""
    in_feet = np.isclose(step, _FOOT_STEPS, rtol=0.005).any()
    unit = distance.unit or ("ft" if in_feet else "km" if step < _SHORTEST_STEP_M * 2 else "m")
    if not distance.unit:
        _ask_unit(context, [distance], f"The unit of '{distance.header}' is not given.", unit)
    if lacking := [use for use in paths if not use.unit]:
        chainage = written[:_TRIED_SAMPLES] * context.roles["chainage"].units[unit]
        trace = Trace.of(("single",), chainage, 1000 * heights[paths.index(lacking[0])][None, :_TRIED_SAMPLES])
        in_mm = sum(run.travel_mm[0, -1] for run in trace.runs) / max(np.diff(trace.extents).sum(), 1) / 1000
        factors = context.roles[ELEVATION].units
        usual = ("in", "ft") if unit in ("ft", "mi", "yd") else ("mm", "m")
        fitting = [each for each in usual if _USUAL_IRI[0] <= in_mm * factors[each] <= _USUAL_IRI[1]]
        _ask_unit(context, lacking, "The unit of its elevations is not given.", "".join(fitting * (len(fitting) == 1)))


def _doubt_unit(context: Context, uses: list[ColumnUse], gives: str) -> None:
    names = " and ".join(f"'{use.header}'" for use in uses)
    _ask_unit(context, uses, f"{names} in {uses[0].unit} would give {gives}. Check the unit.")


def _ask_unit(context: Context, uses: list[ColumnUse], text: str, proposal: str = "") -> None:
    role, own = (
        uses[0].role,
        any(use.stated_unit or chosen_for(use.header, context.choices.column_units) for use in uses),
    )
    question = UnitQuestion(
        text,
        role,
        answers=as_answers(unit for unit in context.roles[role].units if unit != "100 ft"),
        proposal=proposal,
        samples=context.table.columns[uses[0].header].samples,
        headers=tuple(use.header for use in uses) if own else (),
    )
    context.findings.ask(question)


def _rows(trace: Trace, along: np.ndarray, lines: np.ndarray) -> pd.DataFrame:
    """Each run in equal intervals, the last of which takes up the remainder, with the mean IRI of the wheel paths.

    What lies before chainage 0 is only the car's run-up.
    """
    low, high = trace.extents.clip(0).T
    counts = np.where(high > low, np.maximum(np.rint((high - low) / _ROW_M), 1), 0).astype(int)
    run, number = axis.runs(np.zeros(len(low), dtype=int), counts)
    start = (low[run] + number * _ROW_M).round(4)
    end = np.where(number + 1 == counts[run], high[run], start + _ROW_M).round(4)
    first = np.searchsorted(along, np.minimum(trace.sign * start, trace.sign * end) - 1e-4)
    iri = trace.iri(start, end, start).mean(axis=0).round(5)
    return pd.DataFrame({"row": lines[first], "from_m": start, "to_m": end, "iri": iri})


def _note_method(context: Context, trace: Trace) -> None:
    paths = "the mean of two wheel paths" if trace.paths[1:] else "of one wheel path"
    context.findings.note(f"IRI is by the quarter-car at 80 km/h, and is {paths}.")
    if trace.extents.min() < 0:
        context.findings.note("The profile before chainage 0 is taken as a run-up, and gives no reading.")
    if trace.sign < 0:
        context.findings.note("The profile was driven against the chainage.")

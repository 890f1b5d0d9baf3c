"""A column of measured values in its stored unit. A unit is never guessed, and never believed against the values."""

import re
from collections.abc import Mapping
from dataclasses import astuple, dataclass

import numpy as np
import pandas as pd

from pavedesk.domain.indicators import BUILT_IN
from pavedesk.importing.parsing.cells import CellColumn
from pavedesk.importing.parsing.headers import key, scale_of, unit_named
from pavedesk.importing.parsing.numbers import Numbers, evident_mark, numbers_of
from pavedesk.importing.parsing.value_summary import ValueSummary, summary_of
from pavedesk.importing.recognition.choices import Choices
from pavedesk.importing.recognition.columns import CHOSEN, ColumnUse
from pavedesk.importing.recognition.findings import Findings
from pavedesk.importing.recognition.questions import (
    RoleQuestion,
    SettingQuestion,
    UnitQuestion,
    as_answers,
)
from pavedesk.importing.recognition.table import SourceTable
from pavedesk.importing.roles import Role, spoken

_USUAL = {name: astuple(each.facts.usual) for name, each in BUILT_IN.items() if each.facts.usual}
_CODES = [99, 99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 99999, 999999]
_COUNTS = ("aadt", "trucks_per_day", "esal")
_SEVERAL = 4
MANY = 20  # values: enough to judge a column by


@dataclass(frozen=True)
class Context:
    """One table, with all that is known about it."""

    table: SourceTable
    choices: Choices
    roles: Mapping[str, Role]
    findings: Findings
    siblings: int  # how many sheets of its workbook have these headers, itself among them

    def readings(self) -> list[str]:
        """The roles that are indicators."""
        return [name for name, role in self.roles.items() if role.form == "reading"]

    def reading_uses(self, uses: list[ColumnUse]) -> list[ColumnUse]:
        """Those of the columns that hold an indicator."""
        return [use for use in uses if self.roles[use.role].form == "reading"]

    def summary(self, use: ColumnUse) -> ValueSummary:
        return summary_of(self.table.columns[use.header])

    def repeats(self, uses: list[ColumnUse]) -> float:
        """The share of rows that say in these columns what an earlier row says."""
        codes = pd.DataFrame({use.header: self.table.columns[use.header].codes for use in uses})
        return float(codes.duplicated().mean()) if uses else 1.0

    def unit_confirmed(self, use: ColumnUse) -> bool:
        """Whether the engineer gave this very column its unit, which then holds unless it is impossible."""
        return any(key(header) == key(use.header) for header in self.choices.column_units)


def plain_values(context: Context, use: ColumnUse, possible: tuple[float, float], whole: bool = False) -> np.ndarray:
    """For each distinct text, the number as written. `possible` and `whole` help to tell 1.234 from 1,234."""
    column, separator = context.table.columns[use.header], context.table.sheet.separator
    numbers = numbers_of(column)
    doubt = numbers.ambiguous
    if not doubt.any():
        return numbers.under(".")
    written = "," if column.matches(",")[doubt].any() else "."
    within = [
        mark
        for mark in ".,"
        if np.mean((numbers.under(mark)[doubt] >= possible[0]) & (numbers.under(mark)[doubt] <= possible[1])) > 0.5
    ]
    # Nobody separates decimals by the mark that separates cells, and semicolons come with decimal commas.
    customary = written if (written == ",") == (separator == ";") else ""
    if whole and separator + written != ",.":
        customary = "." if written == "," else ","
    evidence = (evident_mark(numbers), context.choices.decimal, context.table.decimal)
    mark = next(filter(None, (*evidence, within[0] if len(within) == 1 else customary)), "")
    if not mark:
        first = column.texts[doubt].iloc[0]
        row = context.table.rows[doubt[column.codes].argmax()]
        text = (
            f"'{first}' in row {row} of '{use.header}' is ambiguous: its '{written}' may be a decimal mark or "
            "a thousands separator."
        )
        context.findings.ask(SettingQuestion(text, "decimal", samples=column.samples))
    return numbers.under(mark)


def unit_factors(numbers: Numbers, use: ColumnUse, role: Role) -> np.ndarray:
    """For each distinct text, stored units per unit: its own ("6 mm") or else its column's. NaN if there is none."""
    factors = np.full(len(numbers.bare), role.units.get(use.unit, np.nan) if role.units else 1.0)
    for written in numbers.unit_texts.filter(~numbers.bare).unique()[:200].to_pylist():
        factors[(numbers.units == written).to_numpy()] = (
            role.units.get(unit_named(written, role.units), np.nan) if role.units or written != "%" else 1.0
        )
    return factors


def lacks_unit(column: CellColumn, use: ColumnUse, role: Role) -> bool:
    """Whether it needs a unit, and neither its header nor most of its cells give one."""
    numbers = numbers_of(column)
    return bool(role.units) and not use.unit and column.share(numbers.readable & numbers.bare) > 0.3


def measure(context: Context, use: ColumnUse, wanted: np.ndarray | None = None) -> np.ndarray:
    """Each row's value in the stored unit, or NaN. Cells that cannot be used are rejected, in the `wanted` rows."""
    column, role = context.table.columns[use.header], context.roles[use.role]
    factor = role.units.get(use.unit, 1.0)
    scale = scale_of(use.header) if use.role in _COUNTS else 1
    possible = role.valid[0] / factor / scale, role.valid[1] / factor / scale
    # Nobody gives an area or a cost to three decimals behind a comma that also separates the cells.
    large = role.form == "number" and use.role in ("area", "cost") and context.table.sheet.separator == ","
    written = plain_values(context, use, possible, whole=large or (use.role in _COUNTS and scale == 1))
    factors = unit_factors(numbers_of(column), use, role) * scale
    values = (written - 32 * (factors == role.units.get("°F"))) * factors
    usual_top = _USUAL[use.role][1] if use.role in _USUAL else role.valid[1]
    code = np.isin(written, _CODES) & ~(values <= usual_top)
    if use.role in (*_COUNTS, "iri", "rut", "cracking", "deflection", "faulting"):
        code |= _heap_of_nines(column, np.where(code, np.nan, written))
    if role.form == "reading" and not _check_unit(
        context, use, np.where(code & ~np.isnan(values), np.nan, written), values
    ):
        return np.full(len(column.codes), np.nan)
    if use.role == "truck_share":
        _check_share(context, use, values)
    # A tiny amount outside is rounding in the conversion.
    outside = (values < role.valid[0] - 1e-9) | (values > role.valid[1] + 1e-9)
    span = f"{role.valid[0] / factor:,.4g} to {role.valid[1] / factor:,.0f} {use.unit}".rstrip()
    for bad, reason in (
        (column.has_value & np.isnan(written), "not a number"),
        (code, "a code for a missing value"),
        (np.isnan(values) & ~np.isnan(written), "in no known unit"),
        (outside & (written == 0), "zero, which here means not measured"),
        (outside, f"impossible: outside {span}" if np.isfinite(role.valid[1]) else "impossible: negative"),
    ):
        if bad.any():
            context.findings.reject(use.header, bad[column.codes] & (True if wanted is None else wanted), reason)
    return np.asarray(np.where(outside | code, np.nan, values.clip(*role.valid))[column.codes])


def _heap_of_nines(column: CellColumn, written: np.ndarray) -> np.ndarray:
    """A possible value such as 9.99 or 99 is a code too where it recurs, and no other comes near it."""
    top = np.nanmax(written, initial=0)
    heap, rest = written == top, (written < top) & (written > 0)
    nines = re.fullmatch(r"9{2,}", f"{top:.10g}".replace(".", ""))
    apart = nines and column.counts[heap].sum() > 2 and column.counts[rest].sum() >= MANY
    return np.asarray(heap & bool(apart and 1.5 * written[rest].max() < top))


def quantile(values: np.ndarray, counts: np.ndarray, share: float) -> float:
    """Over the rows whose value is above zero; NaN if there are none."""
    order = np.flatnonzero(values > 0)[np.argsort(values[values > 0])]
    reached = np.cumsum(counts[order])
    return float(values[order[np.searchsorted(reached, share * reached[-1])]]) if len(order) else np.nan


def propose_unit(name: str, role: Role, middle: float) -> str:
    """The commonest unit in which this median is a usual reading, if there is one."""
    low, high, units = _USUAL.get(name, (*role.valid, tuple(role.units)))
    return next((unit for unit in units if low <= middle * role.units[unit] <= high), "")


def ask_unit(context: Context, use: ColumnUse, text: str, proposal: str = "", *, contradicted: bool = False) -> None:
    """Ask for the unit of a column that has none, or whose values contradict the one that it has."""
    headers, samples = (use.header,) if contradicted else (), context.table.columns[use.header].samples
    answers = as_answers(context.roles[use.role].units)
    context.findings.ask(UnitQuestion(text, use.role, headers, answers=answers, proposal=proposal, samples=samples))


def _check_unit(context: Context, use: ColumnUse, written: np.ndarray, values: np.ndarray) -> bool:
    column, role = context.table.columns[use.header], context.roles[use.role]
    middle = quantile(written, column.counts, 0.5)
    proposal = propose_unit(use.role, role, middle) if middle > 0 else next(iter(role.units), "")

    if lacks_unit(column, use, role):
        if use.role == "cracking" and summary_of(column).scale == 5 and summary_of(column).whole == 1:
            proposal = ""  # it may well be a score of 0 to 5
        ask_unit(context, use, f"The unit of {spoken(use.role)} is not given in its header, '{use.header}'.", proposal)
        return False
    values = np.where(np.isnan(written), np.nan, values)
    stored, top = (quantile(values, column.counts, share) for share in (0.5, 0.95))
    count = column.counts[values > 0].sum()
    many = count >= MANY
    # One odd value is more likely wrong than in a rare unit.
    common = proposal in _USUAL.get(use.role, (0, 0, (proposal,)))[2][:2] or count > 1
    explained = many or (common and proposal not in ("", use.unit))
    impossible = stored < role.valid[0] or stored > role.valid[1]
    low, high, _ = _USUAL.get(use.role, (*role.valid, ()))
    scaled_up = role.units.get(use.unit, 1) > 1
    unusual = (stored > high and (many or scaled_up)) or (top < low * 0.7 and (count >= _SEVERAL or use.role != "rut"))
    hidden_percent = context.table.sheet.hides_percent and use.unit == "%" and column.typed.any() and top <= 1
    if use.role == "pci" and top <= (10 if many else 1) and use.rank != CHOSEN:
        text = f"'{use.header}' stays below 10, and PCI runs to 100. If it is on another scale, define an indicator."
        context.findings.ask(RoleQuestion(text, use.header, (use.header,), answers={"pci": "It really is PCI"}))
    if (impossible and explained) or (((unusual and explained) or hidden_percent) and not context.unit_confirmed(use)):
        doubt = "may be shown as percentages, which this format hides" if hidden_percent else "contradict that unit"
        text = f"'{use.header}' is said to be in {use.unit or 'points'}, but its values (typically {middle:g}) {doubt}."
        ask_unit(context, use, text, proposal, contradicted=True)
        return False
    return True


def _check_share(context: Context, use: ColumnUse, values: np.ndarray) -> None:
    """Cells that were shown as 12% come as 0.12 from formats that hide this, and from many databases."""
    column = context.table.columns[use.header]
    bare = np.where(numbers_of(column).bare, values, np.nan)
    if use.unit == "%" and quantile(bare, column.counts, 1) <= 1 and not context.unit_confirmed(use):
        text = f"'{use.header}' is said to be in %, but no value is above 1. They may be fractions."
        ask_unit(context, use, text, "fraction", contradicted=True)


def reading(context: Context, uses: list[ColumnUse]) -> np.ndarray:
    """The mean of the wheel paths. A vendor's own mean beside them fills in only where neither has a reading."""
    table, role = context.table, context.roles[uses[0].role]
    paths, others = [use for use in uses if use.side], [use for use in uses if not use.side]
    tiers = [paths, others] if len({use.side for use in paths}) > 1 else [others, paths]
    usable = [tier for tier in tiers if tier and not any(lacks_unit(table.columns[u.header], u, role) for u in tier)]
    result = np.full(len(table.rows), np.nan)
    wanted = ~_withheld(context, paths, others)
    for tier in usable or tiers:
        if not tier or not wanted.any():
            continue
        np.copyto(result, _mean([measure(context, use, wanted) for use in tier]), where=wanted)
        # A mean that was taken over a code for "no reading" is no reading either.
        for use in tier:
            wanted &= ~(numbers_of(table.columns[use.header]).readable[table.columns[use.header].codes])
    return result


def _mean(columns: list[np.ndarray]) -> np.ndarray:
    """For each row, of the columns that have a value in it."""
    if len(columns) == 1:
        return np.asarray(columns[0] + 0.0)  # which makes a plain zero of -0.0, as a sum does
    with np.errstate(invalid="ignore"):
        return np.asarray(np.nansum(columns, axis=0) / (~np.isnan(columns)).sum(axis=0))


def _withheld(context: Context, paths: list[ColumnUse], means: list[ColumnUse]) -> np.ndarray:
    """Vendors strike out a bad run, such as one at a crawl, by leaving their mean empty beside both wheel paths."""
    columns = context.table.columns
    if len(paths) < 2 or not means:
        return np.zeros(len(context.table.rows), dtype=bool)
    given = {use: columns[use.header].rows_with_value for use in (*paths, *means)}
    both = np.all([given[use] for use in paths], axis=0)
    withheld = both & ~np.any([given[use] for use in means], axis=0)
    withheld &= withheld.sum() * 10 < both.sum()  # a mean that is often empty says nothing by it
    context.findings.reject(paths[0].header, withheld, f"the vendor withheld '{means[0].header}' for these wheel paths")
    return np.asarray(withheld)

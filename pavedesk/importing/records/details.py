"""What a row says besides its place, date and readings: works, flags, traffic, structure and attributes."""

import re
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pandas as pd

from pavedesk.domain.network import DRIVERS, LAYERS, READINGS, SECTIONS, WORKS, YEARLY
from pavedesk.domain.treatments import TREATMENT_CLASSES
from pavedesk.importing.delivery import PLACING
from pavedesk.importing.parsing.cells import CellColumn
from pavedesk.importing.parsing.headers import is_word, key, names_a_role, words
from pavedesk.importing.parsing.numbers import evident_mark, numbers_of
from pavedesk.importing.parsing.value_summary import NO, YES
from pavedesk.importing.recognition.columns import CHOSEN, ColumnUse
from pavedesk.importing.records.costs import costs
from pavedesk.importing.records.measures import Context, ask_unit, lacks_unit, measure
from pavedesk.importing.records.places import classes, names
from pavedesk.importing.records.surface_codes import pavement_types
from pavedesk.importing.records.timing import NO_DATE, column_dates
from pavedesk.importing.roles import ATTRIBUTE, CHAINAGE, IGNORE, OFFSETS, STORED_AS

Values: TypeAlias = np.ndarray | pd.Series

_RESERVED = {
    "row",
    "flag",
    "thickness_mm",
    *STORED_AS.values(),
    *PLACING,
    *SECTIONS,
    *READINGS,
    *WORKS,
    *YEARLY,
    *DRIVERS,
    *LAYERS,
}
_ELSEWHERE = (*CHAINAGE, *OFFSETS, "post", "date", "year", "month", "day", "flag", IGNORE)
_NOT_RAISED = rf"{NO}|(?i)^(ok|good|valid|pass|normal|a|accepted|road(way)?|pavement)$|^(no|not|non|off)[ -]"
_RAISED = rf"{YES}|^-?[\d.,]+$"
_FLAG_NAMES = {"br": "bridge", "const": "construction", "work": "works zone", "rr|rail|level": "rail crossing"}
# The whole of a remark that flags its row.
FLAG_TEXT = (
    r"(?i)^(on |in |under |m[ai][jn]or )?(bridge|overpass|viaduct|road ?works?|construction|(works?|construction) ?zone"
    r"|(rr|rail(way|road)?|level) ?(crossing|xing)|lane deviation)( (deck|joint|approach|start|begin|end))?\.?$"
)


def details(context: Context, uses: list[ColumnUse]) -> dict[str, Values]:
    """By the name that each column has in a delivery."""
    found: dict[str, Values] = {}
    for use in uses:
        column, role = context.table.columns[use.header], context.roles[use.role]
        if use.role in _ELSEWHERE or role.form == "reading":
            continue
        name = STORED_AS.get(use.role, use.role)
        if use.role == ATTRIBUTE:
            name = f"{use.stem} (file)" if use.stem in _RESERVED or use.stem in context.roles else use.stem
            found[use.header if name in found else name] = _attribute(context, use)
        elif use.role == "cost":
            found[name] = costs(context, use)
        elif role.form == "number":
            found[name] = measure(context, use)
        elif role.form == "date":
            found[name] = _early_dates(context, use)
        elif use.role == "treatment_class":
            known = column.texts.str.lower().isin(TREATMENT_CLASSES)
            found[name] = column.spread(column.texts.str.lower().where(known, ""))
            if not any(other.role == "treatment" for other in uses):
                found["treatment"] = names(column)
        elif use.role == "pavement_type":
            found[name] = pavement_types(context, use)
        else:
            found[name] = classes(column) if use.role in ("road_class", "vehicle") else names(column)
    if flags := [use for use in uses if use.role == "flag"]:
        found["flag"] = _flags(context, flags)
    for end in ("", "end_"):
        if f"{end}latitude" in found and f"{end}longitude" in found:
            no_fix = (found[f"{end}latitude"] == 0) & (found[f"{end}longitude"] == 0)
            found |= {end + name: np.where(no_fix, np.nan, found[end + name]) for name in ("latitude", "longitude")}
    if "truck_share" in found:
        found["Trucks (%)"] = found.pop("truck_share")
        if "aadt" in found and "trucks_per_day" not in found:
            found["trucks_per_day"] = found["aadt"] * found["Trucks (%)"] / 100
    return found


def without_unit_as_attribute(context: Context, use: ColumnUse, uses: list[ColumnUse]) -> ColumnUse:
    """Only readings and chainage must have a unit. Another quantity that lacks one stays as the file has it."""
    role = context.roles[use.role]
    if role.form != "number" or not lacks_unit(context.table.columns[use.header], use, role):
        return use
    present = {other.role for other in uses}
    if use.role == "length" and "from" in present and "to" not in present:
        text = f"The unit of '{use.header}', which says where each interval ends, is not given."
        ask_unit(context, use, text)
    label = role.label.lower()
    if not any(question.subject == use.role for question in context.findings.questions):
        context.findings.note(f"'{use.header}' has no unit, so it is kept as an attribute and not as {label}.")
    return replace(use, role=ATTRIBUTE)


def _attribute(context: Context, use: ColumnUse) -> Values:
    column = context.table.columns[use.header]
    numbers = numbers_of(column)
    counted = numbers.readable & numbers.bare & ~column.matches(r"^0\d|^\d{16}")
    if column.share(counted) < 1:
        return column.spread(column.texts.where(column.has_value, ""))
    customary = "," if context.table.sheet.separator == ";" else "."
    mark = evident_mark(numbers) or context.choices.decimal or context.table.decimal or customary
    return np.asarray(numbers.under(mark)[column.codes])


def _early_dates(context: Context, use: ColumnUse) -> np.ndarray:
    column = context.table.columns[use.header]
    dates = column_dates(context, use)
    dates = np.where(dates > np.datetime64("1900-12-31"), dates, NO_DATE)  # earlier ones are a spreadsheet's zero
    context.findings.reject(
        use.header, np.isnat(dates) & (column.has_value & ~column.matches("^0$"))[column.codes], "not a date"
    )
    return dates


def raised(column: CellColumn, use: ColumnUse) -> np.ndarray:
    """For each distinct text of a flag's column, whether it marks its rows. Of remarks, only some do."""
    if use.rank != CHOSEN and not names_a_role(use.stem) and not is_word("flag_name", key(use.stem)):
        return column.matches(FLAG_TEXT)
    return np.asarray(column.has_value & ~column.matches(_NOT_RAISED))


def _flags(context: Context, uses: list[ColumnUse]) -> pd.Series:
    """A column of yes and no gives its own name as the reason; any other gives its text."""
    flags = pd.Series("", index=range(len(context.table.rows)), dtype="str")
    for use in reversed(uses):
        column = context.table.columns[use.header]
        reason = re.sub(r"^(is|on|in|under) | ?(flags?|flg|ind|yn)$", "", " ".join(words(use.stem))) or "flagged"
        reason = next((full for short, full in _FLAG_NAMES.items() if re.match(short, reason)), reason)
        texts = column.texts.where(~column.matches(_RAISED), reason).where(raised(column, use), "")
        flags = flags.where((own := column.spread(texts)) == "", own)
    return flags

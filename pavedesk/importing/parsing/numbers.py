"""Numbers as people write them: with either decimal mark, thousands separators, and perhaps a unit."""

from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pavedesk.importing.parsing.cells import CellColumn
from pavedesk.runtime.caching import cached_property

_EMPTY = pa.scalar("")
_EXPONENT = r"([eE][-+]?\d{1,3})?"
_PLAIN = r"^(-?\d{1,15}(\.\d+)?)?$"  # most columns hold nothing else, and are read the quick way
_WITH_UNIT = r"^(?P<number>[-+]?[\d.,' ]*\d\.?(?:[eE][-+]?\d+)?) ?(?P<unit>[A-Za-zµμ%°\"][A-Za-z/.· ]*)?$"
# Groups of two are the Indian lakh and crore.
_WRITTEN = {
    ".": rf"^[-+]?((\d+|[1-9]\d{{0,2}}((,\d\d)*([, ']\d{{3}})+))(\.\d*)?|\.\d+){_EXPONENT}$",
    ",": rf"^[-+]?((\d+|[1-9]\d{{0,2}}([. ']\d{{3}})+)(,\d*)?|,\d+){_EXPONENT}$",
}


@dataclass(frozen=True, eq=False)
class Numbers:
    """For each distinct text of a column, its value under each decimal mark, or NaN, and the unit after it."""

    point: np.ndarray
    comma: np.ndarray
    unit_texts: pa.Array

    @cached_property
    def units(self) -> pd.Series:
        return pd.Series(self.unit_texts, dtype="str")

    @cached_property
    def bare(self) -> np.ndarray:
        """Whether no unit follows it."""
        return np.asarray(pc.equal(self.unit_texts, _EMPTY))

    @property
    def readable(self) -> np.ndarray:
        return np.asarray(~np.isnan(self.point) | ~np.isnan(self.comma))

    @property
    def ambiguous(self) -> np.ndarray:
        """Such as 1.234, which is a thousand times more under the other mark."""
        return np.asarray(np.abs(self.point - self.comma) > 0)

    def under(self, mark: str) -> np.ndarray:
        """A text that only the other mark explains is read with that one."""
        first, second = (self.comma, self.point) if mark == "," else (self.point, self.comma)
        return np.where(np.isnan(first), second, first)


def _parse(array: pa.Array, typed: np.ndarray) -> Numbers:
    units = pa.repeat(_EMPTY, len(array))
    if pc.all(pc.match_substring_regex(array, _PLAIN)).as_py():
        length, dot = np.asarray(pc.binary_length(array)), np.asarray(pc.find_substring(array, "."))
        point = np.full(len(array), np.nan)
        point[length > 0] = array.filter(length > 0).cast(pa.float64())
        comma = np.where(typed | (dot < 0), point, np.nan)
        if (grouped := ~typed & (dot >= 0) & (length - dot == 4)).any():
            grouped &= np.asarray(pc.match_substring_regex(array, r"^-?[1-9]\d{0,2}\."))
            comma[grouped] = (point[grouped] * 1000).round()
        return Numbers(point, comma, units)
    if not pc.any(pc.match_substring_regex(array, r"\d")).as_py():
        return Numbers(np.full(len(array), np.nan), np.full(len(array), np.nan), units)
    array = pc.replace_substring(pc.replace_substring(array, "−", "-"), "’", "'")
    array = pc.replace_substring_regex(array, r"(?i)^(km|mp)\.? ?([\d.,]+)$", r"\2 \1")
    parts = pc.extract_regex(array, _WITH_UNIT)
    array = pc.struct_field(parts, "number").fill_null("")
    units = pc.struct_field(parts, "unit").fill_null("")
    point, comma = _values(array, "."), _values(array, ",")
    return Numbers(point, np.where(typed, point, comma), units)


def _values(array: pa.Array, mark: str) -> np.ndarray:
    digits = pc.if_else(pc.match_substring_regex(array, _WRITTEN[mark]), array, None)
    for separator in (" ", "'", "," if mark == "." else "."):
        digits = pc.replace_substring(digits, separator, "")
    values = np.asarray(pc.cast(pc.utf8_ltrim(pc.replace_substring(digits, ",", "."), "+"), pa.float64()))
    return np.where(np.isfinite(values), values, np.nan)


def numbers_of(column: CellColumn) -> Numbers:
    if "numbers" not in column.parsed:
        column.parsed["numbers"] = _parse(column.array, column.typed)
    return cast(Numbers, column.parsed["numbers"])


def evident_mark(numbers: Numbers) -> str:
    """The decimal mark, where some texts can be read with only one, and none with only the other."""
    by_point = (~np.isnan(numbers.point) & np.isnan(numbers.comma)).any()
    by_comma = (np.isnan(numbers.point) & ~np.isnan(numbers.comma)).any()
    return "" if by_point == by_comma else "." if by_point else ","


def decimal_mark(column: CellColumn) -> str:
    """What a column of numbers shows of its file's decimal mark."""
    numbers = numbers_of(column)
    return evident_mark(numbers) if column.share(numbers.readable) > 0.5 else ""

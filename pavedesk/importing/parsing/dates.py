"""Dates as people write them. The order of day and month is settled for a whole column."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import cast

import numpy as np
import pandas as pd

from pavedesk.domain.dates import DATE
from pavedesk.importing.parsing.cells import CellColumn
from pavedesk.importing.parsing.headers import words

ORDERS = {"dmy": "day, month, year", "mdy": "month, day, year", "ymd": "year, month, day"}

# The starts of their names in English, French, German, Spanish, Portuguese, Italian and Dutch.
_MONTHS = (
    "jan|ene|gen",
    "feb|fev",
    "mar|mrz|maa|mrt|maer",
    "apr|avr|abr",
    "may|mai|mag|mei",
    "jun|juin|giu",
    "jul|juil|lug",
    "aug|aou|ago",
    "sep|set",
    "oct|okt|out|ott",
    "nov",
    "dec|dez|dic",
)
_FILLER = r"st|nd|rd|th|er|of|de|del|fy|年|月|日|(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?"
_ZONE = r"(?:[A-Z]{1,4})? ?(?:[-+]\d\d?:?(?:\d\d)?)?"
_TIME = rf"(?i)(?:T|,? +|_)\d\d?[:h]\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]\.?m\.?)? ?{_ZONE}$"
_EXCEL_EPOCH = date(1899, 12, 30)
_DAY_MS = 86_400_000
_SLIPS = 0.05  # of the distinct texts
_MOST_DISTINCT = 80_000  # more than there are days


@dataclass(frozen=True, eq=False)
class Dates:
    """For each distinct text of a column, its date under each of ORDERS, or NaT."""

    by_order: dict[str, np.ndarray]
    orders: tuple[str, ...]  # those in which such dates are written
    dotted: bool  # 03.04.2021, which is written day first wherever it is written
    short_months: bool  # 3/19, a month and its year

    @property
    def readable(self) -> np.ndarray:
        return np.asarray(np.any([~np.isnat(dates) for dates in self.by_order.values()], axis=0))

    def evident_order(self) -> str:
        """The one order that reads every date, or any of several that agree."""
        readable = np.any([~np.isnat(self.by_order[order]) for order in self.orders], axis=0)
        fitting = [order for order in self.orders if not np.isnat(self.by_order[order][readable]).any()]
        if self.dotted and "dmy" in fitting:
            return "dmy"
        same = (np.array_equal(self.by_order[fitting[0]], self.by_order[order], equal_nan=True) for order in fitting)
        return fitting[0] if fitting and all(same) else ""

    def witness(self) -> int:
        """A text that the orders read differently."""
        days = np.array([self.by_order[order].astype("int64") for order in self.orders])
        return int((days != days[0]).any(axis=0).argmax())


def dates_of(column: CellColumn) -> Dates:
    """Parsed once for each column."""
    if "dates" not in column.parsed:
        # A time of day is dropped, not converted: the survey's day is the one on the vehicle's clock.
        days = column.texts
        if column.matches(r"\d[:hH]\d|^\d{5}[.,]").any():
            days = days.str.replace(_TIME, "", regex=True).str.replace(r"^(\d{5})[.,]\d+$", r"\1", regex=True)
        codes, distinct = pd.factorize(_with_timestamps_as_days(days))
        texts = distinct.tolist() if len(distinct) <= _MOST_DISTINCT else [""] * len(distinct)
        # 2011-12 is a financial year only among others.
        halves = [match for text in texts if (match := re.fullmatch(r"\d\d(\d\d)[-/](\d\d)", text))]
        spans = all(int(match[1]) + 1 == int(match[2]) for match in halves)
        written_out, short_months = _with_short_years_in_full(texts)
        read = [_read(text, spans) for text in written_out]
        if short_months:  # the odd day among months is not worth a question
            read = [
                (found.pop() if len(found := set(each[:2]) - {None}) == 1 else None,) * len(ORDERS) for each in read
            ]
        by_order = {
            order: np.array([each[index] for each in read], dtype="datetime64[D]").astype(DATE)[codes]
            for index, order in enumerate(ORDERS)
        }
        # Only dashes are written with a short year first; without that, 03/04/21 would always be in doubt.
        orders = tuple(ORDERS)[: 3 if any(re.fullmatch(r"\d\d-\d\d-\d\d", text) for text in texts) else 2]
        dotted = any(re.match(r"\d\d?\. ?\d\d?\.", text) for text in texts)
        column.parsed["dates"] = Dates(by_order, orders, dotted, short_months)
    return cast(Dates, column.parsed["dates"])


def _with_timestamps_as_days(texts: pd.Series) -> pd.Series:
    """Milliseconds since 1970, as ArcGIS writes dates. A whole half hour is midnight in the agency's time zone."""
    if not (texts.str.len() > 10).any():
        return texts
    stamped = texts.str.fullmatch(r"-?\d{11,13}(\.0)?") & ~texts.str.fullmatch(r"(19|20)\d\d[01]\d[0-3]\d{5}")
    if not stamped.any():
        return texts
    stamps = texts[stamped].astype(float).astype("int64")
    stamps += np.where(stamps % (_DAY_MS // 48) == 0, _DAY_MS // 2 - 1, 0)
    days = (stamps // _DAY_MS).to_numpy().astype("datetime64[D]").astype(str)
    return texts.mask(stamped, pd.Series(days, index=stamps.index, dtype="str"))


def _with_short_years_in_full(texts: list[str]) -> tuple[list[str], bool]:
    """12/98 as 12/1998 and 19/20 as 2019/20, where most are so. Also whether they are months.

    They could be days without a year, which one between this year's number and 31 gives away.
    """
    pairs = {text: match for text in texts if (match := re.fullmatch(r"'?(\d\d?) ?[-/] ?'?(\d\d)", text))}
    if 2 * len(pairs) < sum(bool(re.search(r"\d", text)) for text in texts) or not pairs:
        return texts, False
    numbers = np.array([match.groups() for match in pairs.values()], dtype=int)
    first, second = numbers.T
    if ((first + 1) % 100 == second).all() and (first > 12).any():
        return [f"{full_year(pairs[text][1])}/{pairs[text][2]}" if text in pairs else text for text in texts], False
    days = np.mean((second > date.today().year % 100) & (second <= 31)) > _SLIPS and not (second > 31).any()
    if days or np.mean(first > 12) > _SLIPS:
        return texts, False
    return [f"{pairs[text][1]}/{full_year(pairs[text][2])}" if text in pairs else text for text in texts], True


def full_year(digits: str) -> int:
    """The year that two digits stand for: one up to ten years ahead, or else one in the past."""
    return int(digits) + (2000 if int(digits) <= date.today().year % 100 + 10 else 1900)


def month_number(text: str) -> int:
    """1 to 12, or 0."""
    word = next(iter(words(text)), "")
    if word.isdecimal():
        return int(word) if len(word) < 3 and int(word) <= 12 else 0
    return next((number for number, starts in enumerate(_MONTHS, 1) if len(word) < 11 and re.match(starts, word)), 0)


def _day(year: str | int, month: str | int = 7, day: str | int = 1) -> date | None:
    number = full_year(str(year)) if len(str(year)) == 2 else int(year)
    try:
        return date(number, int(month), int(day)) if 1800 <= number <= 2200 else None
    except (ValueError, OverflowError):
        return None


def _read(text: str, spans: bool) -> tuple[date | None, ...]:
    if match := re.fullmatch(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d\d|\d{4})\.?", text):
        first, second, third = match.groups()
        year_first = _day(first, second, third) if len(first) == len(third) == 2 else None
        return _day(third, second, first), _day(third, first, second), year_first
    if (match := re.fullmatch(r"([0-3]?\d)([0-3]\d)((?:19|20)\d\d)", text)) and not _plain(text, spans):
        return _day(match[3], match[2], match[1]), _day(match[3], match[1], match[2]), None
    return (_plain(text, spans) if len(text) < 50 else None,) * len(ORDERS)


def _plain(text: str, spans: bool) -> date | None:
    """A date whose spelling leaves no doubt. A month stands for its middle, and so does a year or a span of two."""
    if match := re.fullmatch(r"([12])[,. ']?(\d{3})(?:[.,]0+)?", text):
        return _day(match[1] + match[2])
    if match := re.fullmatch(r"(\d\d),?(\d{3})", text):
        serial = int(match[1] + match[2])
        return _EXCEL_EPOCH + timedelta(serial) if 10_000 <= serial < 73_000 else None
    if match := re.fullmatch(r"((?:19|20)\d\d)(\d\d)(\d\d)?(?:T?\d{4}(?:\d\d)?Z?|\.0)?", text):
        return _day(match[1], match[2], match[3] or 15)
    if match := re.fullmatch(r"(?i)(?:FY ?)?(\d{4}) ?[-/–] ?(\d\d|\d{4})", text):
        following = str(int(match[1]) + 1)
        if following.endswith(match[2]) and (spans or not 0 < int(match[2]) <= 12):
            return _day(following, 1, 1)
    if match := re.fullmatch(r"(?i)FY ?(\d\d)", text):
        return _day(match[1])
    spelled = [word for word in words(re.sub(r"\d\d?:\d\d(:\d\d)?", "", text)) if not re.fullmatch(_FILLER, word)]
    numbers = [word for word in spelled if word.isdecimal()]
    names = [word for word in spelled if not word.isdecimal()]
    if not numbers or len(names) > 1:
        return None
    if len(numbers[0]) == 4:
        year, *rest = numbers
    else:
        *rest, year = numbers
    if names == ["q"] and len(rest) == 1:
        return _day(year, 3 * int(rest[0]) - 1, 15)
    if names:
        # A spreadsheet shows a day of any year as 15-Apr, and a month as Apr-15.
        if not rest and len(year) == 2 and int(year) <= 31 and not re.search(r"[^\W\d]\.?([-/]| ?['’])\d\d$", text):
            return None
        return _day(year, month_number(names[0]), rest[0] if rest else 15) if len(rest) < 2 else None
    if len(year) != 4 or len(rest) > 2 or text.startswith("-"):
        return None
    return _day(year, *rest, *([15] if len(rest) == 1 else []))

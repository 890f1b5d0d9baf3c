"""When and roughly where a delivery's rows lie, so that of many files only those that may meet are compared."""

from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from pavedesk.importing.delivery import Delivery
from pavedesk.referencing.locator import RANGE, SECTION
from pavedesk.referencing.roads import keys
from pavedesk.referencing.rows import text_of
from pavedesk.runtime.caching import cached_property

_MARGIN_M = 1.0  # more than any rounding of chainage


class _Footprint:
    def __init__(self, delivery: Delivery) -> None:
        self._rows, self._kind = delivery.rows, delivery.kind

    @cached_property
    def days(self) -> frozenset[int]:
        dates = self._rows["date"].unique() if "date" in self._rows else ["NaT"]
        return frozenset(np.asarray(dates, dtype="datetime64[us]").view("int64").tolist())

    @cached_property
    def places(self) -> tuple[set[int], set[str], dict[str, tuple[float, float]]]:
        """Which of SECTION and RANGE place rows, their ids, and on each route the span of those without an id."""
        rows, nowhere = self._rows, np.full(len(self._rows), np.nan)
        ids = rows["section_id"].to_numpy(na_value="") if "section_id" in rows else np.full(len(rows), "")
        ends = [np.asarray(rows.get(name, nowhere)) for name in ("from_m", "to_m")]
        start, end, named = np.fmin(*ends), np.fmax(*ends), ids != ""
        ways = {way for way, placed in ((SECTION, named), (RANGE, ~named & ~np.isnan(start))) if placed.any()}
        # Longer rows that only touch share nothing, as where a road goes on in the next file.
        margin = np.where(end - start > _MARGIN_M, 0, _MARGIN_M)
        codes, routes = pd.factorize(keys(text_of(rows, "route"))[~named])
        low, high = np.full(len(routes), np.inf), np.full(len(routes), -np.inf)
        np.minimum.at(low, codes, np.fmax(start - margin, -np.inf)[~named])
        np.maximum.at(high, codes, np.fmin(end + margin, np.inf)[~named])
        spans = dict(zip(routes.tolist(), zip(low.tolist(), high.tolist(), strict=True), strict=True))
        return ways, set(ids[named]), spans

    def at_once(self, other: "_Footprint") -> bool:
        return self._kind == other._kind and (self._kind == "treatments" or not self.days.isdisjoint(other.days))

    def may_meet(self, other: "_Footprint") -> bool:
        (ways, ids, spans), (other_ways, other_ids, other_spans) = self.places, other.places
        if len(ways | other_ways) > 1 or not ids.isdisjoint(other_ids):
            return True
        if spans.keys().isdisjoint(other_spans):
            return False
        pairs = ((spans[route], other_spans[route]) for route in spans.keys() & other_spans.keys())
        return any(ours[0] < theirs[1] and theirs[0] < ours[1] for ours, theirs in pairs)


_found: WeakKeyDictionary[Delivery, _Footprint] = WeakKeyDictionary()


def _footprint(delivery: Delivery) -> _Footprint:
    return _found.get(delivery) or _found.setdefault(delivery, _Footprint(delivery))


def at_once(one: Delivery, other: Delivery) -> bool:
    """Whether they are of one kind, and share a day. Rows with no date count as of one day, and so do all works."""
    return _footprint(one).at_once(_footprint(other))


def any_at_once(new: Sequence[Delivery], held: Sequence[Delivery]) -> bool:
    """Whether a new delivery is of the kind and time of any other."""
    footprints = [_footprint(each) for each in (*held, *new)]
    return any(any(map(footprints[at].at_once, footprints[:at])) for at in range(len(held), len(footprints)))


def earlier_neighbours(deliveries: Sequence[Delivery]) -> Iterator[list[int]]:
    """For each delivery, the positions of those before it that are of its kind and time, and may share a place."""
    footprints = [_footprint(each) for each in deliveries]
    for at, ours in enumerate(footprints):
        yield [other for other, each in enumerate(footprints[:at]) if ours.at_once(each) and ours.may_meet(each)]


def may_share_a_place(one: Delivery, other: Delivery) -> bool:
    """False only where it is sure. An id may lie at any chainage."""
    return _footprint(one).may_meet(_footprint(other))

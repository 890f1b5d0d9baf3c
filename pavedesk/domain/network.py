"""A road network's aligned history: what models, alerts and charts read.

Tables refer to a section by `section`, its row position in `Network.sections`. Positions hold for one network
only, so whatever outlives an import refers to `section_id`, or on a route to chainage. Missing text is "".
"""

from dataclasses import dataclass, field, replace
from typing import Annotated

import numpy as np
import pandas as pd

from pavedesk.domain.indicators import BUILT_IN, Indicator
from pavedesk.domain.schema import CATEGORY, DATE, INTEGER, NUMBER, TEXT, YEAR, ColumnType, Schema, conform
from pavedesk.domain.treatments import MOST_OF_A_SECTION, Restores
from pavedesk.runtime.caching import cached_property
from pavedesk.runtime.errors import Refusal

# Further columns are attributes, under the names that their files gave them.
SECTIONS = Schema(
    section_id=TEXT,
    route=TEXT,
    direction=TEXT,
    lane=TEXT,
    from_m=NUMBER,
    to_m=NUMBER,
    length_m=NUMBER,
    site=TEXT,  # sections that lie side by side
    district=TEXT,
    road_class=TEXT,
    pavement_type=TEXT,
    construction_date=DATE,
    lanes=NUMBER,
    width_m=NUMBER,
    latitude=NUMBER,
    longitude=NUMBER,
    part=TEXT,  # the county, state or road part within which ids or chainage start again
    street=TEXT,
    from_street=TEXT,
    to_street=TEXT,
    area_m2=NUMBER,  # as stated
    divided=TEXT,  # "yes" where each direction has a carriageway of its own, "no", or empty where no file says
    retired_on=DATE,  # from when other sections took its place, or it ceased to be a road of the agency's
)
# One row per indicator, section and date, sorted in that order, in stored units.
READINGS = Schema(
    section=INTEGER,
    date=DATE,
    indicator=CATEGORY,
    value=NUMBER,
    coverage=ColumnType("float32", 1.0),  # the share of the section's length that was measured
    vehicle=CATEGORY,
)
# Sorted by section and date.
WORKS = Schema(
    section=INTEGER,
    date=DATE,
    treatment=TEXT,
    treatment_class=ColumnType("str", "unknown"),
    source=ColumnType("str", "recorded"),  # or "inferred"
    coverage=ColumnType("float32", 1.0),
    status=TEXT,  # of inferred works: "proposed", "confirmed" or "dismissed"
    seen=DATE,  # of inferred works: the date of the survey that showed them
    counts_from=DATE,  # where readings show that works of a vague date lay on the other side of a survey
)
# One row per section and year, sorted so. Further columns hold all else that came with a date, such as DRIVERS.
YEARLY = Schema(section=INTEGER, year=YEAR)
# Centre lines in WGS 84, vertex by vertex. A change of `part` lifts the pen.
LINES = Schema(section=INTEGER, part=INTEGER, longitude=NUMBER, latitude=NUMBER)

Sections = Annotated[pd.DataFrame, SECTIONS]
Readings = Annotated[pd.DataFrame, READINGS]
Works = Annotated[pd.DataFrame, WORKS]
Yearly = Annotated[pd.DataFrame, YEARLY]
Lines = Annotated[pd.DataFrame, LINES]

# Traffic and climate in `yearly`, and layers in `sections`, where a project has them: column -> label.
DRIVERS = {
    "aadt": "Traffic (vehicles a day)",
    "trucks_per_day": "Heavy traffic (trucks a day)",
    "esal": "Axle loads (ESAL a year)",
    "temperature_c": "Mean temperature (°C)",
    "max_temperature_c": "Mean daily highest temperature (°C)",
    "min_temperature_c": "Mean daily lowest temperature (°C)",
    "freeze_index": "Freeze index (°C·days)",
    "freeze_thaw_days": "Freeze-thaw days",
    "precipitation_mm": "Precipitation (mm a year)",
    "humidity_pct": "Humidity (%)",
    "deicing_t_km": "De-icing agent (t/km a year)",
}
TEMPERATURES = ("temperature_c", "max_temperature_c", "min_temperature_c")
LAYERS = {
    "asphalt_mm": "Asphalt thickness (mm)",
    "bound_base_mm": "Bound base thickness (mm)",
    "granular_base_mm": "Granular base thickness (mm)",
}

PLACE = ["section_id", "route", "direction", "lane", "from_m", "to_m"]


def latest_by_section(yearly: Annotated[pd.DataFrame, Schema(section=INTEGER)], column: str, count: int) -> pd.Series:
    """Each of `count` sections' latest known value of a yearly column."""
    values = yearly[column].array
    known = ~np.asarray(values.isna())
    rows = np.flatnonzero(known if values.dtype.kind == "f" else known & np.asarray(values != ""))
    latest = np.full(count, -1)
    np.maximum.at(latest, yearly["section"].to_numpy()[rows], rows)
    return pd.Series(values.take(latest, allow_fill=True), name=column)


@dataclass(frozen=True, eq=False)
class Network:
    """A column that is in both `sections` and `yearly` came with dates; `sections` shows its latest value."""

    sections: Sections = field(default_factory=pd.DataFrame)
    readings: Readings = field(default_factory=pd.DataFrame)
    works: Works = field(default_factory=pd.DataFrame)
    yearly: Yearly = field(default_factory=pd.DataFrame)
    lines: Lines = field(default_factory=pd.DataFrame)
    indicators: dict[str, Indicator] = field(default_factory=BUILT_IN.copy)
    restores: Restores = field(default_factory=Restores)

    def __post_init__(self) -> None:
        schemas = {"sections": SECTIONS, "readings": READINGS, "works": WORKS, "yearly": YEARLY, "lines": LINES}
        for name, schema in schemas.items():
            object.__setattr__(self, name, conform(getattr(self, name), schema))

    @cached_property
    def measured(self) -> dict[str, Indicator]:
        """The indicators that have readings."""
        present = set(self.readings["indicator"].unique())
        return {name: indicator for name, indicator in self.indicators.items() if name in present}

    def require_readings(self) -> None:
        if self.readings.empty:
            raise Refusal("The project has no readings yet.", "Import a survey file first.")

    @cached_property
    def latest_year(self) -> int:
        """The year of the latest survey."""
        self.require_readings()
        return int(self.readings["date"].max().year)

    @cached_property
    def groups(self) -> np.ndarray:
        """A code per section, shared by near copies: its site, else its route, else itself. Hold out whole groups."""
        site, route, own = self.sections["site"], self.sections["route"], self.sections["section_id"]
        names = ("s" + site).where(site != "", ("r" + route).where(route != "", "i" + own))
        return np.asarray(pd.factorize(names, sort=True)[0])

    @cached_property
    def effective_works(self) -> Works:
        """The works that count, dated from when they do: not dismissed, and covering most of their section."""
        works = self.works[(self.works["status"] != "dismissed") & (self.works["coverage"] > MOST_OF_A_SECTION)]
        return works.assign(date=works["counts_from"].fillna(works["date"])).sort_values(["section", "date"])

    @cached_property
    def latest_works(self) -> np.ndarray:
        """The date of each section's latest pavement works, of whatever class and extent."""
        works = self.works[(self.works["status"] != "dismissed") & (self.works["treatment_class"] != "other")]
        return np.asarray(works.groupby("section")["date"].max().reindex(range(len(self.sections))))

    @cached_property
    def _ids(self) -> pd.Index:
        return pd.Index(self.sections["section_id"])

    def positions(self, section_ids: pd.Series | list[str]) -> np.ndarray:
        """The position of each id, or -1 where the network has no such section."""
        return np.asarray(self._ids.get_indexer(section_ids))

    def indicator(self, name: str) -> Indicator:
        """A measured indicator, by the name that a user typed."""
        for known, indicator in self.measured.items():
            if known.casefold() == name.strip().casefold():
                return indicator
        raise Refusal(f"The project has no readings of '{name}'.", f"It has: {', '.join(self.measured) or 'none'}.")

    def readings_of(self, indicator: str) -> Readings:
        return self.readings[self.readings["indicator"] == indicator].reset_index(drop=True)

    def until(self, year: int) -> "Network":
        """What was known at the end of `year`, with sections in the same positions.

        Proposed works are left out, because later surveys helped to infer them: infer them again from the result.
        """
        end = pd.Timestamp(year=year + 1, month=1, day=1)
        yearly = self.yearly[self.yearly["year"] <= year]
        dated = [name for name in yearly if name in self.sections and name not in YEARLY]
        sections = self.sections.copy(deep=False)
        for name in dated:
            sections[name] = latest_by_section(yearly, name, len(sections))
        sections["construction_date"] = sections["construction_date"].where(sections["construction_date"] < end)
        known = (self.works["date"] < end) & ~(self.works["seen"] >= end) & (self.works["status"] != "proposed")
        readings, works = self.readings[self.readings["date"] < end], self.works[known].drop(columns="counts_from")
        return replace(self, sections=sections, readings=readings, works=works, yearly=yearly)

    def subset(self, positions: np.ndarray) -> "Network":
        """Only the sections at these positions, in their present order, numbered afresh."""
        kept = np.zeros(len(self.sections), dtype=bool)
        kept[positions] = True
        renumbered = (np.cumsum(kept) - 1).astype("int32")

        def cut(table: pd.DataFrame) -> pd.DataFrame:
            rows = table if (staying := kept[table["section"].to_numpy()]).all() else table[staying]
            return rows.assign(section=renumbered[rows["section"].to_numpy()])

        return replace(
            self,
            sections=self.sections[kept],
            readings=cut(self.readings),
            works=cut(self.works),
            yearly=cut(self.yearly),
            lines=cut(self.lines),
        )

"""What a column can be. Every indicator of the project is a role too, under its name."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from math import inf
from typing import Literal

from pavedesk.domain.indicators import Indicator
from pavedesk.domain.network import DRIVERS, LAYERS, TEMPERATURES
from pavedesk.domain.units import CONVERSIONS, SQUARE_METRES

ATTRIBUTE, IGNORE = "attribute", "ignore"
ELEVATION = "profile_elevation"
CHAINAGE = ("from", "to", "chainage")
OFFSETS = ("from_offset", "to_offset")
CROSS_STREETS = ("from_street", "to_street")
SECTION_OR_CHAINAGE = {"section", *CHAINAGE}
LINEAR_PLACE = {"route", "direction", "lane", "part", "to_part", "street", *SECTION_OR_CHAINAGE}
LINEAR_PLACE |= {*CROSS_STREETS, *OFFSETS}
DATES = {"date", "year", "month", "day"}
WORKS = {"treatment", "treatment_class"}
TRAFFIC_AND_CLIMATE = {*DRIVERS, "truck_share"}
STRUCTURE = {"length", "road_class", "pavement_type", "construction_date", "lanes", "width_m", "site", *LAYERS}
STRUCTURE |= {"area", "divided", "subgrade"}

Form = Literal["text", "date", "chainage", "number", "reading"]


@dataclass(frozen=True, eq=False)
class Role:
    label: str
    form: Form = "text"
    units: Mapping[str, float] = field(default_factory=dict)  # each unit that it may come in, as so many stored ones
    valid: tuple[float, float] = (0, inf)


_DISTANCE = CONVERSIONS["m"] | {"100 ft": 100 * CONVERSIONS["m"]["ft"]}
_DEPTH = CONVERSIONS["mm"]

ROLES = {
    "section": Role("Section id"),
    "route": Role("Route"),
    "direction": Role("Direction"),
    "lane": Role("Lane"),
    "from": Role("From chainage", "chainage", _DISTANCE),
    "to": Role("To chainage", "chainage", _DISTANCE),
    "chainage": Role("Chainage of a point", "chainage", _DISTANCE),
    "from_offset": Role("Offset from the first post", "chainage", CONVERSIONS["m"]),
    "to_offset": Role("Offset from the last post", "chainage", CONVERSIONS["m"]),
    "part": Role("County, state or road part"),
    "to_part": Role("County, state or road part at the end"),
    "post": Role("Reference post, in a table of posts"),
    "former_id": Role("Former section id"),
    "retired_on": Role("Date retired", "date"),
    "street": Role("Street"),
    "from_street": Role("From street"),
    "to_street": Role("To street"),
    "area": Role("Area", "number", SQUARE_METRES, (0.001, 1e8)),
    "length": Role("Length", "number", CONVERSIONS["m"], (0.001, 5e6)),
    "date": Role("Date", "date"),
    "year": Role("Year", "date"),
    "month": Role("Month"),
    "day": Role("Day of the month"),
    "treatment": Role("Works"),
    "treatment_class": Role("Class of works"),
    "thickness_mm": Role("Thickness of works", "number", _DEPTH, (0, 3000)),
    "status": Role("Status of works"),
    "cost": Role("Cost of works", "number"),
    "last_treatment": Role("Last works"),
    "last_treatment_date": Role("Date of last works", "date"),
    "vehicle": Role("Survey vehicle"),
    "flag": Role("Flag, such as a bridge"),
    "site": Role("Site"),
    "district": Role("District"),
    "station": Role("Weather station"),
    "road_class": Role("Road class"),
    "pavement_type": Role("Pavement type"),
    "construction_date": Role("Construction date", "date"),
    "lanes": Role("Number of lanes", "number", valid=(0.5, 30)),
    "subgrade": Role("Subgrade soil"),
    "divided": Role("Divided road"),
    "width_m": Role("Width", "number", {unit: CONVERSIONS["m"][unit] for unit in ("m", "ft", "yd")}, (0.5, 200)),
    "latitude": Role("Latitude", "number", valid=(-90, 90)),
    "longitude": Role("Longitude", "number", valid=(-180, 180)),
    "end_latitude": Role("Latitude of the end", "number", valid=(-90, 90)),
    "end_longitude": Role("Longitude of the end", "number", valid=(-180, 180)),
    "aadt": Role(DRIVERS["aadt"], "number", valid=(0, 900_000)),
    "trucks_per_day": Role(DRIVERS["trucks_per_day"], "number", valid=(0, 300_000)),
    "truck_share": Role("Share of trucks", "number", CONVERSIONS["%"], (0, 100)),
    "esal": Role(DRIVERS["esal"], "number"),
    **{
        name: Role(DRIVERS[name].removesuffix(" (°C)"), "number", {"°C": 1, "°F": 5 / 9}, (-60, 60))
        for name in TEMPERATURES
    },
    "deicing_t_km": Role("De-icing agent a year", "number", {"t/km": 1, "kg/km": 1e-3, "lb/mi": 2.8185e-4}, (0, 1000)),
    "freeze_index": Role("Freeze index", "number", {"°C·days": 1, "°F·days": 5 / 9}),
    "freeze_thaw_days": Role(DRIVERS["freeze_thaw_days"], "number", valid=(0, 366)),
    "precipitation_mm": Role("Precipitation a year", "number", _DEPTH, (0, 30_000)),
    "humidity_pct": Role(DRIVERS["humidity_pct"], "number", valid=(0, 100)),
    **{name: Role(label.removesuffix(" (mm)"), "number", _DEPTH, (0, 3000)) for name, label in LAYERS.items()},
    ELEVATION: Role("Elevation of a wheel path", "number", _DEPTH | {"ft": 304.8, "mils": 0.0254}, (-inf, inf)),
    "sample_unit": Role("Sample unit"),
    "sample_type": Role("Random or additional sample unit"),
    "sample_area": Role("Area of the sample unit", units=SQUARE_METRES),
    "slabs": Role("Slabs in the sample unit"),
    "size_unit": Role("Unit of the sample unit's size"),
    "distress": Role("Distress"),
    "severity": Role("Severity of the distress"),
    "distress_quantity": Role("Quantity of the distress"),
    "quantity_unit": Role("Unit of the distress's quantity"),
    ATTRIBUTE: Role("Keep as an attribute"),
    IGNORE: Role("Leave out"),
}

# The roles whose column in a delivery has another name.
STORED_AS = {"section": "section_id", "from": "from_m", "to": "to_m", "length": "length_m"}
STORED_AS |= {"area": "area_m2", "status": "works_status"}


def roles_with(indicators: Mapping[str, Indicator]) -> dict[str, Role]:
    """Every role by name, the indicators first. A project's own indicator keeps a name that a later role has too."""
    readings = {
        name: _reading(each.label, each.unit, (each.minimum, each.maximum)) for name, each in indicators.items()
    }
    return readings | ROLES | readings


@cache
def _reading(label: str, unit: str, valid: tuple[float, float]) -> Role:
    """Made once, since roles are compared by identity."""
    return Role(label, "reading", CONVERSIONS.get(unit, {unit: 1.0} if unit else {}), valid)


def unit_key(role: str) -> str:
    """The name under which a role's unit is given: both ends of an interval share one, as temperatures do."""
    if role in TEMPERATURES:
        return TEMPERATURES[0]
    return "chainage" if role in CHAINAGE else OFFSETS[0] if role in OFFSETS else role


def spoken(role: str) -> str:
    """An indicator's name as it stands in a sentence."""
    return role.upper() if role in ("iri", "pci", "paser", "psr") else role

"""Units of measure. Values are stored in one unit per quantity and converted only at the edges."""

from typing import Literal

UnitSystem = Literal["metric", "us"]

METRES_PER_MILE = 1609.344

# Stored unit -> the units that convert to it -> how many stored units one of them is.
CONVERSIONS: dict[str, dict[str, float]] = {
    "m/km": {"m/km": 1.0, "mm/m": 1.0, "in/mi": 1 / 63.36, "cm/km": 0.01, "mm/km": 0.001},
    "mm": {"mm": 1.0, "cm": 10.0, "in": 25.4, "0.1 mm": 0.1, "m": 1000.0},
    "%": {"%": 1.0, "fraction": 100.0},
    "µm": {"µm": 1.0, "mm": 1000.0, "0.01 mm": 10.0, "mils": 25.4, "in": 25400.0},
    "m": {"m": 1.0, "km": 1000.0, "mi": METRES_PER_MILE, "ft": 0.3048, "yd": 0.9144},
}

SQUARE_METRES = {"m²": 1.0, "ft²": 0.3048**2, "yd²": 0.9144**2}

_US = {"m/km": "in/mi", "mm": "in", "µm": "mils", "m": "ft"}
_SPELLED_OUT = {"in": "inches"}


def shown_unit(stored: str, system: UnitSystem) -> tuple[str, float]:
    """The unit in which to show a stored one, and the factor that takes stored values to it."""
    if system == "metric" or stored not in _US:
        return stored, 1.0
    return _US[stored], 1 / CONVERSIONS[stored][_US[stored]]


def unit_in_prose(unit: str) -> str:
    """As a sentence has it. A symbol that is also a word is spelled out, or it would read "0.44 in in 2026"."""
    return _SPELLED_OUT.get(unit, unit)


def distance_unit(system: UnitSystem) -> tuple[str, float]:
    """The unit for chainage and road length, and the factor that takes metres to it."""
    return ("km", 0.001) if system == "metric" else ("mi", 1 / METRES_PER_MILE)

"""What a survey measures. An indicator is data, so a project can define its own."""

from dataclasses import dataclass
from typing import Literal

from pavedesk.domain.units import UnitSystem, shown_unit

_DECIMALS = {"in/mi": 0, "µm": 0, "mm": 1, "mils": 1, "%": 1, "": 1}


@dataclass(frozen=True)
class Indicator:
    name: str  # the role name on the command line
    label: str
    unit: str  # stored; empty for an index
    minimum: float  # a reading outside minimum..maximum is impossible
    maximum: float
    higher_is_worse: bool = True
    scale: Literal["linear", "sqrt", "log"] = "linear"  # on which survey noise is about even
    when_new: float | None = None  # typical just after major works, for projects whose own surveys cannot tell

    @property
    def sign(self) -> int:
        """Multiplying by this makes higher worse."""
        return 1 if self.higher_is_worse else -1

    def shown(self, system: UnitSystem) -> tuple[str, float, int]:
        """The unit to show, the factor from stored values to it, and the decimals that mean something."""
        unit, factor = shown_unit(self.unit, system)
        return unit, factor, _DECIMALS.get(unit, 2)

    def heading(self, system: UnitSystem = "metric") -> str:
        unit = self.shown(system)[0]
        return f"{self.label} ({unit})" if unit else self.label

    def text(self, value: float, system: UnitSystem = "metric", more_decimals: int = 0) -> str:
        unit, factor, decimals = self.shown(system)
        return f"{value * factor:.{decimals + more_decimals}f} {unit}".rstrip()


IRI = Indicator("iri", "Roughness", "m/km", 0.1, 30.0, scale="log", when_new=0.95)
RUT = Indicator("rut", "Rut depth", "mm", 0.0, 150.0, scale="sqrt", when_new=2.5)
CRACKING = Indicator("cracking", "Cracking", "%", 0.0, 100.0, scale="sqrt", when_new=0.0)
DEFLECTION = Indicator("deflection", "Deflection", "µm", 5.0, 5000.0, scale="log")
PCI = Indicator("pci", "PCI", "", 0.0, 100.0, higher_is_worse=False, when_new=97.0)

BUILT_IN = {indicator.name: indicator for indicator in (IRI, RUT, CRACKING, DEFLECTION, PCI)}

"""The places in a project that several use cases share. A slot with one user is declared beside it."""

from dataclasses import dataclass

from pavedesk.domain.indicators import BUILT_IN, Indicator
from pavedesk.domain.limits import Limits, default_limits
from pavedesk.domain.network import Network
from pavedesk.domain.treatments import Restores
from pavedesk.domain.units import UnitSystem
from pavedesk.workspace.snapshot import Slot


@dataclass(frozen=True)
class Preferences:
    units: UnitSystem = "metric"
    synthetic: bool = False  # the data is made up, and every screen and report says so


NETWORK = Slot("network", Network, Network)
INDICATORS = Slot("indicators", dict[str, Indicator], BUILT_IN.copy)
RESTORES = Slot("restores", Restores, Restores)
LIMITS = Slot("limits", Limits, default_limits)
PREFERENCES = Slot("preferences", Preferences, Preferences)

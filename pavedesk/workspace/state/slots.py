"""The places in a project that several use cases share. A slot with one user is declared beside it."""

from dataclasses import dataclass, field
from typing import Annotated

from pavedesk.domain.indicators import BUILT_IN, Indicator
from pavedesk.domain.limits import Limits, default_limits
from pavedesk.domain.locale import Locale
from pavedesk.domain.network import Network
from pavedesk.domain.settings import Setting
from pavedesk.domain.treatments import Restores
from pavedesk.domain.units import UnitSystem
from pavedesk.forecasting.results import Trained
from pavedesk.forecasting.treated.effects import Specification
from pavedesk.importing.delivery import Delivery, Kind
from pavedesk.programme.inputs.catalogue import Catalogue, default_catalogue
from pavedesk.programme.inputs.settings import ProgrammeSettings
from pavedesk.runtime.errors import Refusal
from pavedesk.workspace.state.snapshot import Slot, Snapshot


@dataclass(frozen=True)
class Agency:
    name: Annotated[str, Setting("Agency", help="its name, which heads reports", flag="--agency")] = ""
    logo: bytes = b""  # PNG or JPEG


@dataclass(frozen=True)
class Preferences:
    units: Annotated[UnitSystem, Setting("Units", choices={"metric": "Metric", "us": "US customary"})] = "metric"
    synthetic: bool = False  # the data is made up, and every screen and report says so
    locale: Locale = field(default_factory=Locale)
    agency: Agency = field(default_factory=Agency)


@dataclass(frozen=True)
class Imported:
    """A kept delivery, as far as a list of files needs to know it."""

    fingerprint: str
    name: str
    kind: Kind
    rows: int
    rejected: int
    years: tuple[int, ...]  # the first and the last, where it has dates
    indicators: tuple[str, ...]
    chainage_unit: str = ""
    snap: bool = False
    replaces: bool = False
    batch: int = 0  # shared by files that were imported together

    @property
    def slot(self) -> Slot[Delivery]:
        return Slot(f"delivery/{self.fingerprint}", Delivery)


IMPORTS: Slot[tuple[Imported, ...]] = Slot("imports", tuple[Imported, ...], tuple)
NETWORK = Slot("network", Network, Network)
INDICATORS = Slot("indicators", dict[str, Indicator], BUILT_IN.copy)
RESTORES = Slot("restores", Restores, Restores)
LIMITS = Slot("limits", Limits, default_limits)
PREFERENCES = Slot("preferences", Preferences, Preferences)
SETTINGS = Slot("programme/settings", ProgrammeSettings, ProgrammeSettings)
CATALOGUE = Slot("programme/catalogue", Catalogue, default_catalogue)
# Of the catalogue, and written when they change, so that a new price puts no forecast out of date.
SPECIFICATIONS: Slot[tuple[Specification, ...]] = Slot("programme/specifications", tuple[Specification, ...])


def model_slot(indicator: str) -> Slot[Trained]:
    return Slot(f"model/{indicator}", Trained, undoable=False)


def trained_indicators(snapshot: Snapshot) -> list[str]:
    """The names of the indicators that have readings and a model."""
    return [name for name in snapshot.get(NETWORK).measured if snapshot.version(model_slot(name))]


def models_in_use(snapshot: Snapshot) -> dict[str, Trained]:
    names = trained_indicators(snapshot)
    return dict(zip(names, snapshot.get_all([model_slot(name) for name in names]), strict=True))


def indicators_of(snapshot: Snapshot) -> dict[str, Indicator]:
    """The built-in indicators, also those newer than the project, and its own, which win where a name is shared."""
    return BUILT_IN | snapshot.get(INDICATORS)


def indicator_named(name: str, snapshot: Snapshot) -> Indicator:
    """One of `indicators_of`, by the name that a user typed."""
    known = indicators_of(snapshot)
    for indicator in known.values():
        if indicator.name.casefold() == name.casefold():
            return indicator
    raise Refusal(f"'{name}' is no indicator of this project.", f"It knows: {', '.join(known)}.")

"""What the programme must know of each section besides its condition, with every gap filled by a stated assumption."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pavedesk.domain.network import Network, Works
from pavedesk.measurements.pci.method import LOAD_SHARE
from pavedesk.programme.inputs.catalogue import NEW_SURFACE, Catalogue
from pavedesk.programme.inputs.settings import ProgrammeSettings
from pavedesk.programme.pavements.quantities import Quantities, quantities
from pavedesk.programme.pavements.road_classes import class_figures
from pavedesk.programme.pavements.road_users import latest_count
from pavedesk.runtime.caching import cached_property

NEVER = -10_000  # the year of works that a road has not had
TRAFFIC = ("aadt", "trucks_per_day", "esal")  # in order of preference
_LIGHTEST, _HEAVIEST = 1e-3, 1e3  # against the median; a count beyond these is taken for a slip


@dataclass(frozen=True, eq=False)
class PastWorks:
    paved: np.ndarray  # the year in which each section last got a new surface
    earliest: np.ndarray  # [section, treatment]: the first year that these works allow


@dataclass(frozen=True, eq=False)
class SectionFacts(Quantities):
    """Arrays with an entry for each section."""

    traffic: np.ndarray  # against the median section's
    traffic_assumed: np.ndarray
    recorded: PastWorks  # with construction, and inferred works that were confirmed
    unconfirmed: PastWorks
    suits: np.ndarray  # [section, treatment]
    load_share: np.ndarray  # of its PCI deducts; NaN where that is not known

    @cached_property
    def paved(self) -> np.ndarray:
        """The year in which it last got a new surface, on record or by inference."""
        return np.asarray(np.maximum(self.recorded.paved, self.unconfirmed.paved))


def section_facts(network: Network, catalogue: Catalogue, settings: ProgrammeSettings) -> SectionFacts:
    sections, traffic, works = network.sections, _counted_traffic(network), network.effective_works
    built = sections["construction_date"].dt.year.fillna(NEVER).to_numpy("int16")
    proposed = works["status"] == "proposed"
    return SectionFacts(
        **vars(quantities(sections, settings)),
        traffic=traffic.fillna(_usual_traffic(traffic, sections["road_class"])).clip(_LIGHTEST, _HEAVIEST).to_numpy(),
        traffic_assumed=traffic.isna().to_numpy(),
        recorded=_past_works(works[~proposed], built, catalogue),
        unconfirmed=_past_works(works[proposed], np.full_like(built, NEVER), catalogue),
        suits=catalogue.suits(sections["pavement_type"]),
        load_share=_load_share(network),
    )


def _load_share(network: Network) -> np.ndarray:
    """At the latest inspection, unless major works have replaced what it found."""
    every, yearly, works = range(len(network.sections)), network.yearly, network.effective_works
    if LOAD_SHARE not in yearly or yearly[LOAD_SHARE].dtype.kind not in "fiu":
        return np.full(len(every), np.nan)
    latest = yearly.dropna(subset=LOAD_SHARE).sort_values("year").groupby("section").last().reindex(every)
    major = works[works["treatment_class"] == "major"].groupby("section")["date"].max().reindex(every)
    return np.asarray(latest[LOAD_SHARE].mask(major.dt.year > latest["year"]) / 100, dtype="float64")


def _counted_traffic(network: Network) -> pd.Series:
    """Against the median count."""
    traffic = pd.Series(np.nan, index=range(len(network.sections)))
    for name in TRAFFIC:
        if (known := pd.Series(latest_count(network, name))).notna().any():
            traffic = traffic.fillna(known / known.median())
    return traffic


def _usual_traffic(counted: pd.Series, classes: pd.Series) -> pd.Series:
    """For a section without a count: the median of its class, or else what is usual for a class of that name."""
    usual = pd.Series(class_figures(classes)[1])
    anchors = usual / counted if (usual * counted).notna().any() else usual
    by_name = usual / anchors.median() if usual.notna().any() else usual
    return counted.groupby(classes).transform("median").fillna(by_name).fillna(1.0)


def _past_works(works: Works, built: np.ndarray, catalogue: Catalogue) -> PastWorks:
    def latest(rows: pd.Series) -> np.ndarray:
        years = np.full_like(built, NEVER)
        np.maximum.at(years, works["section"][rows].to_numpy(), works["date"][rows].dt.year.to_numpy("int16"))
        return years

    # Works of doubtful class count as paving: to wait needlessly costs less than to pave twice.
    doubtful = (works["treatment_class"] == "unknown") | (works["status"] == "proposed")
    paved = np.maximum(latest(works["treatment_class"].isin(NEW_SURFACE) | doubtful), built)
    classes = {treatment.treatment_class for treatment in catalogue.treatments}
    last = {name: latest(works["treatment_class"] == name) for name in classes}
    earliest = [np.maximum(paved, last[t.treatment_class]) + t.spacing for t in catalogue.treatments]
    return PastWorks(paved, np.stack(earliest, axis=1))

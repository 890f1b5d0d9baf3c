"""How much pavement each section stands for, with every gap filled by a stated assumption."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pavedesk.domain.network import Sections
from pavedesk.programme.inputs.settings import ProgrammeSettings
from pavedesk.programme.pavements.carriageways import Carriageways, carriageways
from pavedesk.referencing import axis
from pavedesk.referencing.own_sections import AGENCY_ID
from pavedesk.referencing.roads import ROAD, numbered
from pavedesk.referencing.rows import RANGES
from pavedesk.referencing.sectioning import is_derived
from pavedesk.runtime.caching import cached_property


@dataclass(frozen=True, eq=False)
class Quantities:
    """Arrays with an entry for each section. Length times lanes adds up to the paved area, each part counted once."""

    length_m: np.ndarray
    length_assumed: np.ndarray
    lanes: np.ndarray
    lanes_assumed: np.ndarray
    carriageways: Carriageways

    @property
    def centre_line_m(self) -> np.ndarray:
        """Lengths that count a road once where both of its directions are sections."""
        return np.asarray(self.length_m * self.carriageways.share)

    @cached_property
    def lane_km(self) -> np.ndarray:
        return np.asarray(self.length_m * self.lanes / 1000)


def quantities(sections: Sections, settings: ProgrammeSettings) -> Quantities:
    """From the stated area, else the width, else the number of lanes, else the settings."""
    area, width, counted = (positive(sections[name]) for name in ("area_m2", "width_m", "lanes"))
    whole = (width / settings.lane_width_m).fillna(counted).fillna(settings.lanes)
    length = positive(sections["length_m"]).fillna(positive((sections["to_m"] - sections["from_m"]).abs()))
    length = length.fillna(area / (whole * settings.lane_width_m))
    filled = length.fillna(length.median() if length.notna().any() else settings.section_length_m)

    ways, parallel = carriageways(sections), parallel_lanes(sections)
    lanes = whole * ways.share
    lanes = lanes.mask(width.isna(), np.fmax(lanes, np.fmin(whole, 1.0)))  # each direction has a lane at least
    # Where only one lane of a carriageway was surveyed, it stands for the whole width, which is what gets paved.
    lanes = lanes.mask(parallel > 1, np.fmax(lanes / parallel, 1.0))
    if area.notna().any():
        # An area is that of the id which it was given for, so only the directions and lanes of one id share it.
        shared = (sections.get(AGENCY_ID, sections["section_id"]) != sections["section_id"]) | is_derived(sections)
        area = area.mask(shared, area * ways.share / parallel)
        lanes = (area / filled / settings.lane_width_m).fillna(lanes)
    unstated = area.isna() & width.isna() & counted.isna()
    return Quantities(filled.to_numpy(), length.isna().to_numpy(), lanes.to_numpy(), unstated.to_numpy(), ways)


def positive(values: pd.Series) -> pd.Series:
    """With NaN for 0 and less."""
    return values.where(values > 0)


def parallel_lanes(sections: pd.DataFrame) -> pd.Series:
    """How many lanes were surveyed side by side at each section's middle, or without chainage on its carriageway."""
    named = sections.loc[sections["lane"] != "", list(RANGES)]
    parallel = named.groupby(["route", "direction"])["lane"].transform("nunique")
    placed = named[parallel > 1].dropna()

    def covering(*road: str) -> np.ndarray:
        start, end = axis.stretches(numbered(placed, road)[0], placed)
        middle = (start + end) // 2
        begun, ended = (np.searchsorted(np.sort(edge), middle, "right") for edge in (start, end))
        return np.asarray(begun - ended)

    parallel.loc[placed.index] = 1 + covering("route", "direction") - covering(*ROAD)
    return parallel.reindex(sections.index, fill_value=1)

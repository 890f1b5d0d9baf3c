"""What a road or a place is called in a list."""

from collections.abc import Sequence

import pandas as pd

from pavedesk.domain.schema import AnyTable
from pavedesk.domain.streets import Named, section_name
from pavedesk.domain.units import UnitSystem
from pavedesk.referencing.place import Place


def road_names(table: AnyTable) -> pd.Series:
    """Each row's street, or else its route if a chainage says where on it, or else its section's id."""
    route = table["route"].where(table["from_m"].notna() & (table["route"] != ""), table["section_id"])
    return table["street"].where(table["street"] != "", route)


def place_texts(places: Sequence[Place], sections: Named, units: UnitSystem) -> list[str]:
    """A place that is one section with a street goes by that name."""
    named = sections[sections["section_id"].isin([each for place in places for each in place.section_ids[:1]])]
    named = named[named["street"] != ""]
    names: dict[tuple[str, ...], str] = {
        (name,): section_name(named, at) for at, name in enumerate(named["section_id"])
    }
    return [names.get(place.section_ids) or place.text(units) for place in places]

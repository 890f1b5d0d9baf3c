"""One section under the programme: where it is heading with its works and without, and why it has them or not."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd

from pavedesk.domain.forecast import P10, P50, P90, Forecast
from pavedesk.domain.locale import rough_money
from pavedesk.domain.schema import NUMBER, TEXT, YEAR, Schema
from pavedesk.forecasting.features.scale import from_working
from pavedesk.forecasting.treated.effects import Course
from pavedesk.forecasting.treated.paths import treated
from pavedesk.programme.measures.condition import SectionWorks, timed_works
from pavedesk.programme.results import LaidWorks, Programme
from pavedesk.workspace.forecasts.models import forecasts
from pavedesk.workspace.programme.plans import PROGRAMME, planned_works, programme_is_stale, works_taken_as_done
from pavedesk.workspace.state.slots import NETWORK
from pavedesk.workspace.state.snapshot import Snapshot

_BAND = {"p10": P10, "p50": P50, "p90": P90}
OUTLOOK = Schema(
    indicator=TEXT, year=YEAR, **{f"{name}{case}": NUMBER for case in ("", "_untreated") for name in _BAND}
)
_YEARS_UNPLANNED = 10


@dataclass(frozen=True, eq=False)
class RoadPlan:
    sentence: str  # what is planned and why, or why nothing is, as one would tell a resident
    reasons: list[str]  # the engineer's, with their figures
    works: LaidWorks
    stale: bool  # whether the programme is out of date; the sentence says so too


def road_plan(snapshot: Snapshot, section: int) -> RoadPlan:
    """For the section at this position. It needs neither a programme nor a forecast, and says what is missing."""
    network, programme, works = snapshot.get(NETWORK), snapshot.find(PROGRAMME), planned_works(snapshot)
    works = works[works["section"] == section]
    if programme is None:
        return RoadPlan("There is no programme yet.", [], works, stale=False)
    left_out = programme.left_out[programme.left_out["section_id"] == network.sections["section_id"].iat[section]]
    why_not, stale = left_out["reason"].astype("str").tolist(), programme_is_stale(snapshot)
    sentence = _funded(programme, works) if len(works) else _unfunded(programme, why_not)
    sentence += " The programme is out of date, so this may change." * stale
    return RoadPlan(sentence, [*works["reason"].astype("str"), *why_not], works, stale)


def road_outlook(snapshot: Snapshot, section: int) -> Annotated[pd.DataFrame, OUTLOOK]:
    """For the section at this position, in stored units: with its works, and as `…_untreated` with none."""
    programme, done = snapshot.find(PROGRAMME), works_taken_as_done(snapshot)
    last = programme.years[-1] if programme else snapshot.get(NETWORK).latest_year + _YEARS_UNPLANNED
    tables = [pd.DataFrame(columns=list(OUTLOOK)).astype(dict.fromkeys(OUTLOOK, "float64") | {"year": "int64"})]
    for name, forecast in forecasts(snapshot).items():
        response = programme.responses.get(name) if programme else None
        if (row := forecast.row_of(section)) is not None:
            tables.append(_outlook(forecast, row, response.courses if response else [], done, last))
    return pd.concat(tables[1:] or tables, ignore_index=True).astype({"indicator": "str"})


def _outlook(forecast: Forecast, row: int, courses: list[Course], works: SectionWorks, last: int) -> pd.DataFrame:
    years, indicator = (
        range(forecast.years[0], max(min(last, forecast.years[-1]), forecast.years[0]) + 1),
        forecast.indicator,
    )
    table = pd.DataFrame({"indicator": indicator.name, "year": years})
    for case, own in {"": works if courses else works[:0], "_untreated": works[:0]}.items():
        z = treated(forecast, courses, timed_works(forecast, own), np.array([row]), years)
        values = from_working(indicator, z[:, :: indicator.sign, 0]).astype("float64")
        table[[name + case for name in _BAND]] = values[:, list(_BAND.values())]
    return table


def _funded(programme: Programme, works: LaidWorks) -> str:
    first, cost = works.iloc[0], rough_money(works["cost"].iat[0], programme.catalogue.currency)
    project = programme.projects.set_index("project_id").loc[first["project_id"]]
    why = f"It was {project['status'].lower()} by the agency" if project["status"] else _lead(project["why_this"])
    part = f", as the first of {first['phases']:.0f} phases" if first["phases"] > 1 else ""
    later = "".join(f" {row.treatment} follows in {row.year}." for row in works[1:].itertuples())
    return f"{first['treatment']} is planned for {first['year']}{part}, at about {cost}. {why}.{later}"


def _unfunded(programme: Programme, reasons: list[str]) -> str:
    if not reasons:
        return "The programme was made before this section was in the network."
    # A reason begins in plain words, and its figures come after them.
    plain = [each for each in reasons[0].rstrip(".").split(". ") if not each.startswith("Its best option, ")]
    first, last = programme.years[0], programme.years[-1]
    when = f"in {first}" if first == last else f"from {first} to {last}"
    return f"No works are planned {when}. {'. '.join(plain)}."


def _lead(text: str) -> str:
    """A reason's first sentence. After the works are named, "PCI will be poor" would read as their result."""
    lead = text.split(". ")[0].rstrip(".")
    label, will, state = lead.partition(" will be ")
    return f"Without it, {label.lower() if label[1:].islower() else label} would be {state}" if will else lead

"""The chart of the section in focus, with what the programme would make of it."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from pavedesk.charts.condition.section import draw_section
from pavedesk.charts.drawing import Colours, draw_message
from pavedesk.charts.programme import planned_stages
from pavedesk.domain.forecast import Forecast
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.chart import Chart
from pavedesk.programme.measures.condition import SectionWorks
from pavedesk.programme.results import Programme
from pavedesk.workspace.programme.plans import PROGRAMME, programme_is_stale, works_taken_as_done
from pavedesk.workspace.state.slots import LIMITS
from pavedesk.workspace.state.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Planned:
    programme: Programme
    works: SectionWorks
    is_stale: bool


def planned_in(snapshot: Snapshot) -> Planned | None:
    """For a loader: what the chart needs of the programme, if there is one."""
    programme = snapshot.find(PROGRAMME)
    return Planned(programme, works_taken_as_done(snapshot), programme_is_stale(snapshot)) if programme else None


def _draw(plot: Any, colours: Colours, *, planned: Planned | None, **road: Any) -> None:
    if planned:
        of_section = road["forecast"], road["section"], road["last_year"]
        road["planned"] = planned_stages(planned.programme, planned.works, *of_section)
        road |= {"planned_name": "With an out-of-date programme"} if planned.is_stale else {}
    draw_section(plot, colours, **road)


class SectionChart(Chart):
    def __init__(self, session: Session) -> None:
        super().__init__("Section forecast")
        self._session = session
        self._shown: dict[str, Any] = {}

    def show_section(self, section: int | None, forecast: Forecast, last_year: int, planned: Planned | None) -> None:
        if section is None:
            self._shown = {}
            self.draw(partial(draw_message, text="Choose a section to see its forecast"))
            return
        session, network = self._session, self._session.network
        limit = session.snapshot.get(LIMITS).of(forecast.indicator.name, network.sections[section : section + 1])[0][0]
        wanted: dict[str, Any] = {"network": network, "forecast": forecast, "section": section, "limit": limit}
        wanted |= {"last_year": last_year, "units": session.units, "planned": planned}
        if wanted != self._shown:
            self._shown = wanted
            self.draw(partial(_draw, **wanted))

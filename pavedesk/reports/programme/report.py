"""What every export of a programme is made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal

import numpy as np

from pavedesk.domain.indicators import Indicator
from pavedesk.domain.network import Network
from pavedesk.domain.schema import AnyTable
from pavedesk.domain.units import UnitSystem
from pavedesk.programme.comparison import ProjectChanges
from pavedesk.programme.results import BudgetStudy, LaidWorks, Programme
from pavedesk.reports.letterhead import Letterhead
from pavedesk.reports.programme.wording import Wording
from pavedesk.runtime.caching import cached_property


@dataclass(frozen=True, eq=False)
class Report:
    project: str
    status: str
    programme: Programme
    study: BudgetStudy | None
    about: dict[str, str]  # the data and models behind it
    indicators: dict[str, Indicator]
    units: UnitSystem
    letterhead: Letterhead
    done: dict[str, date]
    changes: ProjectChanges | None = None  # the projects that differ from the latest approved programme's
    filter_note: str = ""  # says which projects are listed; empty where all are
    listed_projects: frozenset[str] | None = None  # the ids of those
    listed_sections: frozenset[str] | None = None  # the ids of the sections that the filter shows

    @property
    def notes(self) -> tuple[str, ...]:
        """Cautions that hold for the whole project."""
        return self.letterhead.cautions

    @cached_property
    def listed(self) -> Programme:
        """For lists: the programme without the rows that the filter hides. Its other figures are the network's."""
        whole = self.programme
        if self.listed_projects is None:
            return whole
        projects, works = (
            each[each["project_id"].isin(self.listed_projects)] for each in (whole.projects, whole.works)
        )
        left_out = whole.left_out[whole.left_out["section_id"].isin(self.listed_sections)]
        return replace(whole, projects=projects, works=works, left_out=left_out)

    @property
    def wording(self) -> Wording:
        return Wording(self.indicators, self.units, self.programme.catalogue.currency)

    @property
    def title(self) -> str:
        years = self.programme.years
        return f"Maintenance programme {years[0]}" + f" to {years[-1]}" * (len(years) > 1)


@dataclass(frozen=True, eq=False)
class Alternative:
    """A plan to set beside the programme."""

    name: str
    budget: float  # a year, on average
    cost: float
    by_year: AnyTable  # its condition from today on, or in the last year alone
    kind: Literal["no works", "programme", "other"] = "other"


@dataclass(frozen=True, eq=False)
class Context:
    """The programme among its alternatives and on today's network, for the pack and the workbook."""

    network: Network
    works: LaidWorks  # of the listed projects
    hold: Alternative | None = None
    named: Sequence[Alternative] = ()
    remarks: Sequence[str] = ()  # on named plans that could not be made
    group: str = ""  # the column of the sections that `groups` is by
    groups: AnyTable | None = None  # `group`, `length_m` and `cost`, with the condition `…_today` and in the last year
    classes: Mapping[int, np.ndarray] = field(default_factory=dict)  # each section's likely class, by year

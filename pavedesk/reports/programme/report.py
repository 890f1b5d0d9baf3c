"""What every export of a programme is made from, and the two steps that need Qt."""

from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

import pandas as pd

from pavedesk.analysis.programme.programme import BudgetStudy, Programme
from pavedesk.domain.files import replacing
from pavedesk.domain.geometry import Plan
from pavedesk.domain.indicators import Indicator
from pavedesk.domain.progress import Progress
from pavedesk.domain.units import UnitSystem

# In pixels on a screen. A picture holds SHARPNESS times as many each way, for print.
CHART_SIZE, MAP_SIZE = (480, 300), (960, 900)
SHARPNESS = 2


@dataclass(frozen=True, eq=False)
class Report:
    project: str
    status: str
    programme: Programme
    study: BudgetStudy | None
    about: dict[str, str]  # the data and models behind it
    indicators: dict[str, Indicator]
    units: UnitSystem
    notes: tuple[str, ...]  # cautions that hold for the whole project
    done: dict[str, date]

    @property
    def title(self) -> str:
        years = self.programme.years
        return f"Maintenance programme {years[0]}" + f" to {years[-1]}" * (len(years) > 1)


@dataclass(frozen=True, eq=False)
class Sketch:
    """Where the works lie."""

    plan: Plan
    works: pd.DataFrame  # section, year, option, cost


# Charts are widgets, which only a process's main thread may make. From the window, `apart` gives them one.


def pictures(report: Report, sketch: Sketch, progress: Progress) -> dict[str, bytes]:
    progress.report(0, "Drawing the charts")
    return progress.apart(partial(_pictures, report, sketch))


def write_pdf(path: Path, report: Report, sketch: Sketch, progress: Progress) -> None:
    progress.report(0, "Writing the report")
    content = progress.apart(partial(_pdf, report, sketch))
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def _pictures(report: Report, sketch: Sketch) -> dict[str, bytes]:
    from pavedesk.reports.programme.pictures import draw_all

    return draw_all(report, sketch)


def _pdf(report: Report, sketch: Sketch) -> bytes:
    from pavedesk.reports.programme.pdf import document

    return document(report, sketch)

"""The sheet that a crew takes out: where, how much, what was noted there, and boxes for what was done."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
from msgspec import structs

from pavedesk.domain.geometry import map_geometry
from pavedesk.domain.locale import currency_sign, money
from pavedesk.domain.network import Network
from pavedesk.domain.streets import STREETS, section_name
from pavedesk.domain.units import SQUARE_METRES, shown_unit
from pavedesk.domain.wording import counted
from pavedesk.programme.inputs.catalogue import Treatment
from pavedesk.programme.inputs.prices import PRICE_UNITS, TONNES, Price
from pavedesk.programme.pavements.quantities import quantities
from pavedesk.programme.results import LaidWorks
from pavedesk.reports.columns import Column
from pavedesk.reports.document.blocks import (
    Beside,
    Block,
    Cautions,
    Document,
    File,
    Heading,
    Picture,
    Text,
    isolated,
    table_of,
)
from pavedesk.reports.document.charts import COLOURS
from pavedesk.reports.document.maps import Stroke, diagram_rows, ground_map, other_roads, route_diagram
from pavedesk.reports.programme.report import Report
from pavedesk.reports.programme.street_list import by_street, road_columns, with_ends
from pavedesk.reports.workbook import Sheet
from pavedesk.runtime.progress import Progress

_PHOTO_PIXELS, _MOST_PHOTOS = 1100, 12
_MOST_SECTIONS = 12  # of a project along a route, beyond which its one line says as much
_MOST_ROUTES = 24


@dataclass(frozen=True)
class SiteNote:
    section: int
    day: date
    inspector: str
    text: str
    photos: Sequence[bytes]


@dataclass(frozen=True, eq=False)
class Job:
    """A project or a contract: one treatment in one year."""

    id: str
    works: LaidWorks
    notes: Sequence[SiteNote]  # newest first


def crew_document(report: Report, network: Network, jobs: Sequence[Job], note: str, progress: Progress) -> Document:
    """A sheet for each job. `note` says how they were chosen, where a filter did that."""
    maker, sheets = _SheetMaker(report, network), []
    for number, job in enumerate(jobs):
        progress.report(number / len(jobs), "Making the crew sheets")
        sheets.append(maker.sheet(job))
    letterhead = replace(report.letterhead, cautions=(*report.notes, *filter(None, [note])))
    title = f"Crew sheet {jobs[0].id}" if len(jobs) == 1 else "Crew sheets"
    return Document(letterhead, title, template="crew_sheet", fields={"sheets": sheets})


class _SheetMaker:
    def __init__(self, report: Report, network: Network) -> None:
        self._report, self._sections, self._geometry = report, network.sections, map_geometry(network)
        self._sizes = quantities(network.sections, report.programme.settings)
        self._projects = with_ends(report.programme.projects, report.units).set_index("project_id", drop=False)
        self._streets = network.sections["street"].to_numpy()
        length_unit, per_metre = shown_unit("m", report.units)
        self._area_unit = "yd²" if report.units == "us" else "m²"
        self._length = Column("length_m", f"Length ({length_unit})", 0, per_metre)
        self._area = Column("area_m2", f"Area ({self._area_unit})", 0, 1 / SQUARE_METRES[self._area_unit])

    def sheet(self, job: Job) -> dict[str, Any]:
        """The fields of crew_sheet.typ."""
        report, at, first = self._report, job.works["section"].to_numpy(), job.works.iloc[0]
        catalogue, lane_width = report.programme.catalogue, report.programme.settings.lane_width_m
        share = 1 / np.fmax(job.works["phases"].to_numpy(), 1)
        area = share * self._sizes.lane_km[at] * 1000 * lane_width
        works = job.works.assign(area_m2=area, length_m=share * self._sizes.centre_line_m[at])
        projects = self._projects.loc[works["project_id"].unique()]
        is_project = job.id == first["project_id"]
        treatment = catalogue.treatments[first["option"]]
        facts = {
            "Treatment": treatment.name,
            "Year": str(first["year"]),
            self._length.heading: self._length.text(works["length_m"].sum()),
            self._area.heading: self._area.text(area.sum()),
            **self._weight(treatment, area.sum()),
            "Estimate": money(projects["cost"].sum(), catalogue.currency),
        }
        contract = f", in contract {first['contract_id']}" * bool(first["contract_id"])
        what = f"project {job.id}{contract}" if is_project else f"{counted(len(projects), 'project')}"
        blocks = [
            Cautions(list(self._cautions(job, projects))),
            *self._map(works, 185 if job.notes else 250),
            self._places(works, projects, is_project=is_project),
            *self._notes(job.notes),
        ]
        return {
            "name": isolated(projects["road"].iat[0]) if is_project else f"Contract {job.id}",
            "ends": " to ".join(map(isolated, filter(None, projects[["start", "end"]].iloc[0]))) if is_project else "",
            "subtitle": f"Crew sheet for {what}. {report.status}.",
            "facts": [{"heading": heading, "name": text} for heading, text in facts.items()],
            "blocks": blocks,
            "photos": list(self._photos(job.notes)),
            "quantity_heading": "Actual quantity, with its unit",
            "cost_heading": f"Actual cost ({currency_sign(catalogue.currency)})".removesuffix(" ()"),
        }

    def _weight(self, treatment: Treatment, area_m2: float) -> dict[str, str]:
        """For a treatment that is bought by weight."""
        if (unit := treatment.price_unit) not in TONNES:
            return {}
        weight = Price(1, unit).per_lane_km(1, treatment.thickness_mm) * area_m2 / 1000
        depth_unit, per_mm = shown_unit("mm", self._report.units)
        depth = f"{treatment.thickness_mm * per_mm:.3g} {depth_unit}"
        return {f"Mix, {depth} thick": counted(round(weight), PRICE_UNITS[unit])}

    def _cautions(self, job: Job, projects: pd.DataFrame) -> Iterator[str]:
        at = job.works["section"].to_numpy()
        for what, assumed in (("length", self._sizes.length_assumed), ("width", self._sizes.lanes_assumed)):
            if count := int(assumed[at].sum()):
                yield f"The {what} of {counted(count, 'section')} is assumed. Measure it before you order materials."
        if (job.works["phases"] > 1).any():
            yield "A section is done in phases. The quantities are this phase's, and the map shows the whole section."
        if projects["old_survey"].any():
            yield "These works rest on an old survey. Look at the road before you start."
        for project in projects.index.intersection(list(self._report.done)):
            yield f"{project} was done on {self._report.letterhead.locale.date(self._report.done[project])}."

    def _map(self, works: LaidWorks, height: float) -> Iterator[Block]:
        geometry, units, at = self._geometry, self._report.units, works["section"].to_numpy()
        category = np.zeros(len(self._sections), dtype="int64")
        category[at] = 1
        if not geometry.is_diagram and np.isin(at, geometry.section).any():
            many = works["project_id"].nunique() > 1
            strokes = [other_roads(width=0.7 if many else 1.6), Stroke("The works", COLOURS[0], 2.5 if many else 4)]
            dearest = works.sort_values("cost", ascending=False, kind="stable")
            own = list(dearest[list(STREETS)].melt()["value"].unique())
            yield ground_map(
                "",
                geometry,
                category,
                strokes,
                units,
                height=420 if many else height,
                focus=at,
                names=self._streets,
                first_named=own,
            )
        elif geometry.is_diagram and len(placed := works.dropna(subset=["from_m", "to_m"])):
            strokes, rows = [other_roads("The route", 2), Stroke("The works", COLOURS[0], 8)], diagram_rows(geometry)
            low, high = placed["from_m"].min() / 1000, placed["to_m"].max() / 1000
            around, rows = max((high - low) / 3, 0.5), np.unique(rows[placed["section"]])
            if len(rows) <= _MOST_ROUTES:
                span = max(low - around, 0), high + around
                yield route_diagram("", geometry, category, strokes, units, rows=rows, span_km=span)

    def _places(self, works: LaidWorks, projects: pd.DataFrame, *, is_project: bool) -> Block:
        """A project's sections, or a contract's projects, each with room to write."""
        if is_project and len(works) <= _MOST_SECTIONS:
            rows, name = with_ends(works, self._report.units), Column("section_id", "Section")
        else:
            sums = works.groupby("project_id")[["length_m", "area_m2"]].sum()
            rows, name = projects.assign(**sums).reset_index(drop=True), Column("project_id", "Project")
        rows = by_street(rows).assign(done="☐", laid="\u2007" * 12)
        places = road_columns(rows)
        columns = [*places, *[name] * (name.heading != places[0].heading), self._length, self._area]
        columns += [Column("laid", "Actual quantity"), Column("done", "Done")] * (len(rows) > 1)
        return structs.replace(table_of(Sheet("", rows, columns), self._report.letterhead.locale), writable=True)

    def _about(self, note: SiteNote) -> str:
        day = self._report.letterhead.locale.date(note.day)
        parts = [*section_name(self._sections, note.section).split(", "), day, note.inspector]
        return ", ".join(map(isolated, filter(None, parts)))

    def _notes(self, notes: Sequence[SiteNote]) -> Iterator[Block]:
        if rows := [(note.text, self._about(note)) for note in notes if note.text]:
            yield Heading("Notes", 2)
            table = pd.DataFrame(rows, columns=["Note", "Where, when and by whom"])
            yield table_of(Sheet("", table), self._report.letterhead.locale)

    def _photos(self, notes: Sequence[SiteNote]) -> Iterator[Block]:
        photos = [(self._about(note), photo) for note in notes for photo in note.photos]
        shown = [(name, _for_print(photo)) for name, photo in photos[:_MOST_PHOTOS]]
        if photos:
            yield Heading("Photos", 2)
            yield Beside([Picture(File(photo), name, 170) for name, photo in shown if photo])
        if damaged := sum(not photo for _, photo in shown):
            yield Text(f"{counted(damaged, 'photo')} could not be read.", small=True)
        if len(photos) > len(shown):
            yield Text(f"These are the newest {len(shown)} of {len(photos):,}.", small=True)


def _for_print(photo: bytes) -> bytes:
    """Upright, and no larger than a page needs. Empty where the file is damaged."""
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(photo), formats=("JPEG", "PNG")) as picture:
            picture.thumbnail((_PHOTO_PIXELS, _PHOTO_PIXELS))
            ImageOps.exif_transpose(picture).convert("RGB").save(content := io.BytesIO(), "JPEG", quality=85)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return b""
    return content.getvalue()

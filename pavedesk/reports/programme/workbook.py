"""The programme as a workbook: a summary for the director, and behind it every row for the engineer."""

import io
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from pavedesk.reports.document.blocks import Document
from pavedesk.reports.document.output import page_images
from pavedesk.reports.programme import overview, sheets
from pavedesk.reports.programme.assumptions import assumptions
from pavedesk.reports.programme.contracts import contract_sheet
from pavedesk.reports.programme.input_sheets import catalogue_sheet, effect_sheet, programme_choices
from pavedesk.reports.programme.maps import ProgrammeMaps
from pavedesk.reports.programme.priority_list import priority_sheet
from pavedesk.reports.programme.report import Context, Report
from pavedesk.reports.programme.summary_sheet import add_summary
from pavedesk.reports.workbook import Sheet, add_about, add_page, add_sheet, check_rows, last_row, new_workbook
from pavedesk.runtime.progress import Part, Progress, share

_MAP_PPI = 192


def write_workbook(path: Path, report: Report, context: Context, progress: Progress) -> None:
    spelled = report.letterhead.locale.spelled
    tables = {
        sheet.name: _spelled(replace(sheet, title=title, notes=[*report.notes, *sheet.notes]), spelled)
        for sheet, title in _titled_sheets(report, context)
        if len(sheet.table)
    }
    check_rows(max(len(sheet.table) for sheet in tables.values()))
    maps = ProgrammeMaps(report, context)
    drawn = [*maps.works(), *maps.condition()] if maps.can_be_drawn else []
    picture = Document(report.letterhead, report.title, drawn, template="picture")
    pngs = page_images(picture, _MAP_PPI, Part(progress, 0, 0.1)) if drawn else []
    with new_workbook(path, report.letterhead) as book:
        book.set_properties({"title": spelled(report.title), "author": report.letterhead.name})
        add_summary(book, report, tables)
        for number, sheet in enumerate(tables.values()):
            page = add_sheet(book, sheet, share(Part(progress, 0.1, 1), number, len(tables)))
            if sheet.name == "Projects":  # with its reasons, it would print too small to read
                page.print_area(0, 0, last_row(sheet), len(sheet.columns) - 2)
        for png in pngs:
            _add_map(book, png)
        about = {"Status": report.status, **assumptions(report), **report.about}
        add_about(book, {spelled(topic): spelled(text) for topic, text in about.items()}, "Assumptions")


def _spelled(sheet: Sheet, spelled: Callable[[str], str]) -> Sheet:
    prose = {
        each.key: sheet.table[each.key].map(spelled, na_action="ignore") for each in sheet.columns if each.is_prose
    }
    columns = [replace(each, heading=spelled(each.heading)) for each in sheet.columns]
    notes = list(map(spelled, sheet.notes))
    return replace(sheet, table=sheet.table.assign(**prose), columns=columns, title=spelled(sheet.title), notes=notes)


def _titled_sheets(report: Report, context: Context) -> list[tuple[Sheet, str]]:
    programme, listed, units, words = report.programme, report.listed, report.units, report.wording
    last, catalogue = programme.years[-1], programme.catalogue

    def filtered(sheet: Sheet) -> Sheet:
        return replace(sheet, notes=[*filter(None, [report.filter_note]), *sheet.notes])

    contracts = contract_sheet(programme, units)
    contracts = replace(
        contracts, table=contracts.table[contracts.table["contract_id"].isin(listed.projects["contract_id"])]
    )
    plans = replace(overview.plans_sheet(report, overview.alternatives(report, context)), notes=context.remarks)
    titled = [
        (filtered(priority_sheet(report, context)), "The priority list: projects by year and rank"),
        (filtered(contracts), "Contracts, by year"),
        (plans, "The choices side by side"),
        (sheets.year_sheet(programme, words), "Spending and condition, year by year"),
        (sheets.treatment_sheet(programme, units), "Spending by treatment"),
    ]
    if context.groups is not None:
        title = f"Results by {overview.group_heading(context).lower()}"
        titled.append((overview.group_sheet(report, context, context.groups), title))
    if report.changes is not None:
        titled.append((sheets.change_sheet(report.changes, catalogue, units), "What moved since approval, and why"))
    if report.study:
        titled.append((sheets.budget_sheet(report.study, words), f"The network in {last} under other budgets"))
        titled.append((sheets.method_sheet(report.study, words), f"The network in {last} under each method"))
    return [
        *titled,
        (filtered(sheets.section_sheet(listed, units)), "Each project's sections"),
        (filtered(sheets.left_out_sheet(listed, units)), "Sections that get no works, and why"),
        (programme_choices(programme, units), "The engineer's own decisions"),
        (catalogue_sheet(catalogue, programme.responses, report.indicators, units), "The treatments on offer"),
        (effect_sheet(programme, report.indicators), "What each treatment is taken to do"),
    ]


def _add_map(book: Any, png: bytes) -> None:
    page = add_page(book, "Map")
    page.set_portrait()
    scale = dict.fromkeys(("x_scale", "y_scale"), 0.6)
    options = {"image_data": io.BytesIO(png), "description": "Maps of the works and of the roads' condition"}
    page.insert_image(0, 0, "Map.png", options | scale)

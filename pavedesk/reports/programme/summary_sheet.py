"""The workbook's first sheet: the pack's first page, with Excel's own charts of the sheets behind it."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from pavedesk.domain.locale import money
from pavedesk.reports.document.charts import COLOURS, GREY
from pavedesk.reports.programme import overview
from pavedesk.reports.programme.report import Report
from pavedesk.reports.programme.street_list import with_ends
from pavedesk.reports.programme.summary import cautions, findings, headline
from pavedesk.reports.workbook import INK, Sheet, add_page, column_range, column_values

_COLUMNS, _COLUMN_PIXELS = 12, 80
_CHART_ROWS, _ROW_PIXELS = 15, 20
_FIRST_PROJECTS = 5
_LINE_CHARACTERS = 135  # across all columns, in type of 11 points
_MUTED, _WASH, _CAUTION = {"font_color": "#5d6670"}, {"bg_color": "#f2f5f8", "indent": 1}, {"bg_color": "#fdf3dc"}
_STRONG = {"bold": True, "font_color": INK}


def add_summary(book: Any, report: Report, sheets: Mapping[str, Sheet]) -> None:
    """`sheets` are those that will follow, by name."""
    page, programme, spelled = add_page(book, "Summary"), report.programme, report.letterhead.locale.spelled
    page.set_portrait()
    page.fit_to_pages(1, 1)
    page.set_column_pixels(0, _COLUMNS - 1, _COLUMN_PIXELS)
    row = 0

    def write(*texts: str, **style: Any) -> None:
        """A row, in equal parts."""
        nonlocal row
        size, span = style.get("font_size", 11), _COLUMNS // len(texts)
        room = _LINE_CHARACTERS * 11 / size / len(texts)
        lines = max(sum(math.ceil(len(line) / room) for line in text.splitlines()) for text in texts)
        page.set_row(row, 1.35 * size * max(lines, 1) + 5)
        look = book.add_format({"text_wrap": True, "valign": "top", **style})
        for number, text in enumerate(texts):
            page.merge_range(row, number * span, row, (number + 1) * span - 1, "", look)
            page.write_string(row, number * span, text, look)
        row += 1

    write(report.letterhead.name, font_size=13, **_STRONG)
    write(spelled(report.title), font_size=20, **_STRONG)
    write(spelled(f"{report.status}."), **_MUTED)
    for text in filter(None, (*report.notes, report.filter_note)):
        write(text, **_CAUTION)
    write(spelled(overview.verdict(report)), font_size=13, bold=True)
    figures = overview.key_figures(report)
    write(*(each.heading for each in figures), **_STRONG, **_WASH)
    write(*(each.figure for each in figures), font_size=22, **_STRONG, **_WASH)
    write(*(each.caption for each in figures), **_WASH)
    write(*(", ".join(each.share_labels) for each in figures), **_WASH)
    write(*(spelled(each.text) for each in figures), **_MUTED, **_WASH)
    for text in cautions(programme, report.units):
        write(spelled(text), **_CAUTION)
    row += 1
    write(spelled(headline(programme, report.units)), font_size=13, **_STRONG)
    for texts in _first_projects(report):
        write(*texts, bottom=1, bottom_color="#d9dde3")
    if "Projects" in sheets:
        page.write_url(row, 0, "internal:Projects!A1", string="The whole priority list")
        row += 1

    charts, width = list(_charts(book, report, sheets)), _COLUMNS * _COLUMN_PIXELS // 2
    for number, (title, chart) in enumerate(charts):
        chart.set_title({"name": title, "name_font": {"size": 11, "color": INK}})
        chart.set_size({"width": width - 4, "height": _CHART_ROWS * _ROW_PIXELS - 6})
        chart.set_chartarea({"border": {"color": "#d9dde3"}})
        page.insert_chart(
            row + 1 + number // 2 * _CHART_ROWS, number % 2 * _COLUMNS // 2, chart, {"description": title}
        )
    row += 1 + math.ceil(len(charts) / 2) * _CHART_ROWS
    for text in (*findings(report), overview.definitions(report)):
        write(spelled(text))


def _first_projects(report: Report) -> Iterator[tuple[str, str, str]]:
    """The top of the priority list: where, what and when, and for how much."""
    for _, each in with_ends(report.listed.projects.head(_FIRST_PROJECTS), report.units).iterrows():
        where = ", ".join(filter(None, [each["road"], " to ".join(filter(None, each[["start", "end"]]))]))
        cost = money(each["cost"], report.programme.catalogue.currency)
        yield f"{each['rank']}. {where}", f"{each['treatment']} in {each['year']}", cost


def _charts(book: Any, report: Report, sheets: Mapping[str, Sheet]) -> Iterator[tuple[str, Any]]:
    years, mean = sheets["By year"], overview.MainMean.of(report)
    grid = {"major_gridlines": {"visible": True, "line": {"color": "#d9dde3"}}, "line": {"none": True}}

    def series(sheet: Sheet, by: str, key: str, name: str, **look: Any) -> dict[str, Any]:
        ranges = {"categories": column_range(sheet, by), "values": column_range(sheet, key)}
        copies = {"categories_data": column_values(sheet, by), "values_data": column_values(sheet, key)}
        return {"name": name, **ranges, **copies, **look}

    for title, key in ((f"{mean.title}: {mean.which_way}", mean.column.key), ("Roads in poor condition", "poor")):
        chart = book.add_chart({"type": "line"})
        chart.add_series(series(years, "year", key, overview.THIS_PLAN, line={"color": COLOURS[0], "width": 2.5}))
        dashed = {"color": GREY, "width": 1.5, "dash_type": "dash"}
        chart.add_series(series(years, "year", f"{key}_untreated", overview.NO_WORKS, line=dashed))
        chart.set_y_axis(grid | {"num_format": "0.0%" if key == "poor" else "General"})
        chart.set_legend({"position": "bottom"})
        yield title, chart

    bars = [(sheets["Plans"], "plan", "backlog", "Backlog under each plan")]
    bars += [(sheets["By treatment"], "treatment", "cost", "Spending by treatment")] if "By treatment" in sheets else []
    for sheet, by, key, title in bars:
        chart = book.add_chart({"type": "bar"})
        look = {"fill": {"color": COLOURS[0]}, "gap": 60, "data_labels": {"value": True}}
        chart.add_series(series(sheet, by, key, title, **look))
        chart.set_y_axis({"reverse": True})
        chart.set_x_axis({"visible": False, "min": 0, "major_gridlines": {"visible": False}})
        chart.set_legend({"none": True})
        yield report.wording.money_column(key, title).heading, chart

"""The council pack: a first page that stands alone, then the choices, maps, wards and list, and an appendix."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from pavedesk.domain.schema import AnyTable
from pavedesk.domain.wording import counted
from pavedesk.reports.columns import Column
from pavedesk.reports.document import charts
from pavedesk.reports.document.blocks import (
    SHARE_COLOURS,
    Beside,
    Block,
    Cautions,
    Document,
    Heading,
    Table,
    Text,
    isolated,
    table_of,
    terms,
)
from pavedesk.reports.programme import overview, sheets
from pavedesk.reports.programme.answers import on_an_axis, shown
from pavedesk.reports.programme.assumptions import assumptions
from pavedesk.reports.programme.figures import length_text
from pavedesk.reports.programme.input_sheets import catalogue_sheet, effect_sheet, programme_choices
from pavedesk.reports.programme.maps import ProgrammeMaps, treatment_colours
from pavedesk.reports.programme.overview import MainMean
from pavedesk.reports.programme.report import Alternative, Context, Report
from pavedesk.reports.programme.street_list import road_columns, street_list, with_ends
from pavedesk.reports.programme.summary import cautions, change_counts, findings
from pavedesk.reports.programme.wording import Wording
from pavedesk.reports.workbook import Sheet

_FRONT_CAUTIONS, _FRONT_TREATMENTS = 3, 4
_MAP_NOTE = "Each road has the class of its middle forecast, while the tables' shares count its chance of every class."
_MOST_CHANGES = 60
_LEAST_SPAN = 0.15  # of today's mean: what a chart's axis covers at least


def council_pack(report: Report, context: Context) -> Document:
    plans = overview.alternatives(report, context)
    usual = [plan for plan in plans if plan.kind != "other" or plan is context.hold]
    front = {
        "text": overview.verdict(report),
        "tiles": overview.key_figures(report),
        "share_colours": SHARE_COLOURS,
        "chart": _mean_chart(report, usual, plans),
        "blocks": list(_front_text(report)),
    }
    blocks = [
        *_choices(report, context, plans),
        *_spending(report),
        *_groups(report, context),
        *_maps(report, context),
        *_works(report),
        *_appendix(report),
    ]
    return Document(report.letterhead, report.title, blocks, f"{report.status}.", template="pack", fields=front)


def _table(report: Report, sheet: Sheet) -> Table:
    return table_of(sheet, report.letterhead.locale)


def _front_text(report: Report) -> Iterator[Block]:
    programme, words = report.programme, report.wording
    projects, budget = programme.projects, programme.settings.yearly_budgets.sum()
    yield Heading("What the money buys", 2)
    if projects.empty:
        yield Text("No works: none are both worth their price and within the budget.")
    else:
        spent, length = words.money(programme.cost), length_text(projects["length_m"].sum(), report.units)
        yield Text(
            f"{counted(len(projects), 'project')} over {counted(len(programme.years), 'year')}, {length} in all, for "
            + spent
            + f" of the {words.money(budget)} budgeted" * (spent != words.money(budget))
            + "."
        )
        sheet = sheets.treatment_sheet(programme, report.units)
        if len(sheet.table) > _FRONT_TREATMENTS:
            main, rest = sheet.table[: _FRONT_TREATMENTS - 1], sheet.table[_FRONT_TREATMENTS - 1 :]
            others = rest.assign(treatment=f"{len(rest)} others").groupby("treatment", as_index=False).sum()
            sheet = replace(sheet, table=pd.concat([main, others]))
        yield _table(report, sheet)
    yield Text(overview.definitions(report), small=True)
    every = cautions(programme, report.units)
    more = [f"The appendix has {counted(len(every) - _FRONT_CAUTIONS, 'more caution')}."]
    if every:
        yield Cautions([" ".join(every[:_FRONT_CAUTIONS] + more * (len(every) > _FRONT_CAUTIONS))])


def _lines(
    plans: Sequence[Alternative], every: Sequence[Alternative], column: Column, words: Wording | None = None
) -> list[charts.Series]:
    """Of the plans that are known year by year. Each has its colour among `every` plan, and the programme its band.

    With `words`, a short name is followed by its budget.
    """
    lines, others = [], [plan for plan in every if plan.kind == "other" and len(plan.by_year) > 1]
    for plan in (plan for plan in plans if len(plan.by_year) > 1):
        table, edges = plan.by_year, [replace(column, key=f"{column.key}_{end}") for end in ("p10", "p90")]
        name = (
            f"{isolated(plan.name)}: {words.budget(plan.budget)}"
            if words and plan.budget and len(plan.name) < 13
            else plan.name
        )
        line = name, table["year"], shown(table, column)
        if plan in others:
            number = others.index(plan)
            lines.append(charts.series(*line, charts.colour(number + 1), "dotted" if number % 2 else "solid"))
        elif plan.kind == "no works":
            lines.append(charts.series(*line, charts.GREY, "dashed"))
        else:
            band = [shown(table, edge) for edge in edges if edge.key in table]
            lines.insert(0, charts.series(*line, style="bold", band=band))
    return lines


def _mean_chart(report: Report, plans: Sequence[Alternative], every: Sequence[Alternative]) -> charts.Chart:
    mean = MainMean.of(report)
    lines = _lines(plans, every, mean.column, report.wording)
    caption = mean.which_way + "; 8 in 10 outcomes of this plan should fall in the band" * bool(lines[0].low)
    return charts.line_chart(mean.title, caption, lines, span=_LEAST_SPAN * abs(lines[0].y[0]))


def _choices(report: Report, context: Context, plans: Sequence[Alternative]) -> Iterator[Block]:
    yield Heading("The choices side by side")
    own = next(number for number, plan in enumerate(plans, 1) if plan.kind == "programme")
    sheet = overview.plans_sheet(report, plans)
    yield table_of(sheet, report.letterhead.locale, shares="Good, fair, poor", strong=[own])
    yield from (Text(remark, small=True) for remark in context.remarks)
    if context.named:
        yield _mean_chart(report, plans, plans)
    poor = on_an_axis(report.wording.column("poor"), 0)
    backlog = on_an_axis(report.wording.column("backlog"), max(plan.by_year["backlog"].max() for plan in plans))
    pair = {"Roads in poor condition (%)": poor, backlog.heading: backlog}
    yield Beside(
        [charts.line_chart(t, "", _lines(plans, plans, c), from_zero=True, height=165) for t, c in pair.items()]
    )


def _spending(report: Report) -> Iterator[Block]:
    programme = report.programme
    yield Heading("This plan, year by year")
    sheet = sheets.year_sheet(programme, report.wording)
    yield _table(report, replace(sheet, columns=[each for each in sheet.columns if "_untreated" not in each.key]))
    if programme.projects.empty:
        return
    costs = programme.projects.pivot_table("cost", "year", "treatment", "sum").reindex(programme.years).fillna(0)
    axis = on_an_axis(report.wording.money_column("cost", "Spending"), 2 * costs.sum(axis=1).max())
    layers = [
        charts.series(name, programme.years, costs[name] * axis.factor, colour)
        for name, colour in treatment_colours(report).items()
    ]
    yield charts.stacked_chart(axis.heading, "stacked from the bottom in the order of the key", layers, height=165)
    if len(layers) > _FRONT_TREATMENTS:
        yield from (Heading("By treatment", 2), _table(report, sheets.treatment_sheet(programme, report.units)))


def _groups(report: Report, context: Context) -> Iterator[Block]:
    if context.groups is not None:
        yield Heading(f"Results by {overview.group_heading(context).lower()}")
        sheet = overview.group_sheet(report, context, context.groups)
        shares = f"Good, fair, poor in {report.programme.years[-1]}" * ("poor" in sheet.table)
        yield table_of(sheet, report.letterhead.locale, shares=shares)


def _maps(report: Report, context: Context) -> Iterator[Block]:
    maps = ProgrammeMaps(report, context)
    if not maps.can_be_drawn:
        return
    if condition := maps.condition():
        yield from (Heading("The condition of each road"), Text(_MAP_NOTE, small=True, introduces=True), *condition)
    if works := maps.works():
        yield from (Heading("Where the works are"), *_filter_notes(report), *works)


def _filter_notes(report: Report) -> list[Text]:
    return [Text(report.filter_note, introduces=True)] * bool(report.filter_note)


def _works(report: Report) -> Iterator[Block]:
    if len(report.listed.projects):
        yield Heading("The works, by contract")
        yield from _filter_notes(report)
        yield from street_list(report)
    if report.changes is not None:
        yield Heading("What moved since approval, and why")
        yield Text(change_counts(report.changes), introduces=True)
        yield from _changes(report, report.changes)


def _changes(report: Report, changes: AnyTable) -> Iterator[Block]:
    if len(changes) > _MOST_CHANGES:
        yield Text(
            f"These are the {_MOST_CHANGES} dearest of {len(changes):,}. The workbook lists them all.", True, True
        )
        changes = changes.nlargest(_MOST_CHANGES, "cost").sort_index()
    sheet = sheets.change_sheet(changes := with_ends(changes, report.units), report.programme.catalogue, report.units)
    kept = [each for each in sheet.columns if each.key in ("year", "treatment", "year_now", "treatment_now", "why")]
    yield _table(report, replace(sheet, columns=[sheet.columns[0], *road_columns(changes), *kept]))


def _appendix(report: Report) -> Iterator[Block]:
    programme, units = report.programme, report.units
    yield Heading("Appendix: method and limits", new_page=True)
    yield Cautions(cautions(programme, units))
    yield Heading("Findings in full", 2)
    yield from map(Text, findings(report))
    if report.study:
        yield Heading(f"The network in {programme.years[-1]} under other budgets", 2)
        yield _table(report, sheets.budget_sheet(report.study, report.wording))
        yield Heading("Under each method, with the same budget", 2)
        yield Text(sheets.METHODS_NOTE, small=True, introduces=True)
        yield _table(report, sheets.method_sheet(report.study, report.wording))
    yield from (Heading("Assumptions", 2), terms(assumptions(report)))
    tables = {
        "The engineer's own decisions": programme_choices(programme, units),
        "The treatments on offer": catalogue_sheet(programme.catalogue, programme.responses, report.indicators, units),
        "What each is taken to do": effect_sheet(programme, report.indicators),
    }
    for title, sheet in tables.items():
        if len(sheet.table):
            yield from (Heading(title, 2), _table(report, sheet))
    yield from (Heading("Data and forecasts", 2), terms(report.about))

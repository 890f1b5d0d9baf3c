"""The list of works for print, by contract and street, at a length that can be read."""

import math
from collections.abc import Sequence
from itertools import islice

import numpy as np
from msgspec import structs

from pavedesk.domain.ordering import natural_ranks
from pavedesk.domain.schema import AnyTable
from pavedesk.domain.units import UnitSystem, distance_unit
from pavedesk.domain.wording import counted
from pavedesk.reports.columns import Column, filled
from pavedesk.reports.document.blocks import Block, Heading, Row, Table, Text, table_of
from pavedesk.reports.places import road_names
from pavedesk.reports.programme import sheets
from pavedesk.reports.programme.report import Report
from pavedesk.reports.workbook import Sheet

_REST = "The workbook lists every project."
MOST_LISTED = 500  # projects: about twelve pages. A state's thousands belong in the workbook


def with_ends(table: AnyTable, units: UnitSystem) -> AnyTable:
    """With the texts `road`, `start` and `end`: streets where they are known, and otherwise route and chainage."""
    unit, factor = distance_unit(units)
    placed = table["from_m"].notna()
    road = road_names(table)
    road += (" " + table["direction"]).where(~table["direction"].isin(["", "Both"]), "")
    road += (", lane " + table["lane"]).where(table["lane"] != "", "")
    ends = {}
    for name, street, metres in (("start", "from_street", "from_m"), ("end", "to_street", "to_m")):
        post = (table[metres] * factor).map(f"{{:,.3f}} {unit}".format).astype("str").where(placed, "")
        ends[name] = table[street].where(table[street] != "", post)
    return table.assign(road=road, **ends)


def road_columns(table: AnyTable) -> list[Column]:
    """The road and its two ends, for a table `with_ends`."""
    road = "Street" if (table["street"] != "").any() else "Route" if table["from_m"].notna().any() else "Section"
    return [Column("road", road), *filled(table, [Column("start", "From"), Column("end", "To")])]


def by_street(table: AnyTable, *first: str) -> AnyTable:
    """A table `with_ends`, in the order of the `first` columns, then of roads' names, then along each road."""
    keys = [natural_ranks(table[name]) for name in (*first, "road")]
    return table.take(np.lexsort([natural_ranks(table["start"]), table["from_m"].fillna(0), *keys[::-1]]))


def street_list(report: Report) -> list[Block]:
    """Whole years while there is room, and then each year's totals by treatment.

    Of a first year that is too long by itself, the dearest contracts are listed.
    """
    projects = with_ends(sheets.project_sheet(report.listed, report.units, report.done).table, report.units)
    # A programme of format 1 has no contracts.
    projects["lot"] = (projects["contract_id"] + ": ").where(projects["contract_id"] != "", "") + projects["treatment"]
    years = projects["year"].value_counts().sort_index()
    in_full = years.index[: max(int((years.cumsum() <= MOST_LISTED).sum()), 1)]
    blocks: list[Block] = []
    for year in in_full:
        listed = own = projects[projects["year"] == year]
        cost = report.wording.money(own["cost"].sum())
        blocks.append(Heading(f"{year}: {counted(len(own), 'project')} for {cost}", 2))
        if len(own) > MOST_LISTED:
            lots = own.groupby("lot")["cost"].transform("sum")
            listed = own.take(np.lexsort([-own["cost"], natural_ranks(own["lot"]), -lots]))[
                : math.ceil(MOST_LISTED / 5)
            ]
            share = f"{listed['cost'].sum() / own['cost'].sum():.0%} of its cost"
            blocks.append(Text(f"These {len(listed)} form its largest contracts, and {share}. {_REST}", True, True))
        blocks.append(_by_contract(report, listed, own))
    if len(rest := projects[~projects["year"].isin(in_full) | (years.iat[0] > MOST_LISTED)]):
        title = "Every year" if years.iat[0] > MOST_LISTED else "Later years"
        blocks += [Heading(f"{title}, by treatment", 2), Text(_REST, True, True), _by_treatment(report, rest)]
    return blocks


def _by_treatment(report: Report, projects: AnyTable) -> Table:
    totals = projects.groupby(["year", "treatment"], as_index=False).agg(
        projects=("cost", "size"), length_m=("length_m", "sum"), cost=("cost", "sum")
    )
    sums = [Column("projects", "Projects", 0), *_sums(report)]
    table = table_of(Sheet("", totals, [Column("treatment", "Treatment"), *sums]), report.letterhead.locale)
    return _grouped(table, [(str(year), own) for year, own in totals.groupby("year")], sums)


def _sums(report: Report) -> list[Column]:
    return [sheets.length_column(report.units), report.wording.money_column("cost", "Cost")]


def _grouped(table: Table, groups: Sequence[tuple[str, AnyTable]], sums: Sequence[Column]) -> Table:
    """With a row of its name and sums above each group. `sums` are the table's last columns."""
    rows, lines = [], iter(table.rows)
    for name, own in groups:
        rows += [Row([name, *(each.text(own[each.key].sum()) for each in sums)], "group"), *islice(lines, len(own))]
    return structs.replace(table, rows=rows)


def _by_contract(report: Report, listed: AnyTable, of_year: AnyTable) -> Table:
    listed, whole = by_street(listed, "lot"), report.programme.projects["contract_id"].value_counts()
    columns = [*road_columns(listed), Column("project_id", "Project"), *filled(listed, [Column("flags", "Flags")])]
    table = table_of(Sheet("", listed, [*columns, *_sums(report)]), report.letterhead.locale)
    groups, counts = [], of_year["lot"].value_counts()
    for lot, own in listed.groupby("lot", sort=False):
        size = whole[contract] if (contract := own["contract_id"].iat[0]) else counts[lot]
        groups.append((lot + f" ({len(own):,} of its {size:,} projects)" * int(len(own) < size), own))
    return _grouped(table, groups, _sums(report))

"""Putting a table's columns together into a delivery, and rejecting the rows that cannot be placed or dated."""

from dataclasses import astuple, replace

import numpy as np
import pandas as pd

from pavedesk.domain.network import DRIVERS
from pavedesk.importing.delivery import END_IN_PART, Delivery
from pavedesk.importing.parsing.file_names import place_in_name
from pavedesk.importing.parsing.headers import Facet, meaning
from pavedesk.importing.part_columns import names_a_part
from pavedesk.importing.recognition.columns import ColumnUse
from pavedesk.importing.recognition.questions import Question
from pavedesk.importing.recognition.table import labelled
from pavedesk.importing.records.collapses import check_collapses
from pavedesk.importing.records.details import Values, details
from pavedesk.importing.records.lines import with_lines, with_whole_lengths
from pavedesk.importing.records.measures import Context, reading
from pavedesk.importing.records.missing_ends import ask_for_missing_ends
from pavedesk.importing.records.places import chainage, names, section_ids
from pavedesk.importing.records.posts import post_table
from pavedesk.importing.records.row_filter import RowFilter
from pavedesk.importing.records.slips import slipped
from pavedesk.importing.records.streets import street_columns
from pavedesk.importing.records.table_kind import FALLING, TableKind
from pavedesk.importing.records.timing import given_date, row_dates, table_date
from pavedesk.importing.roles import ATTRIBUTE, CHAINAGE, CROSS_STREETS, STORED_AS
from pavedesk.referencing.axis import MAX_CHAINAGE_M
from pavedesk.referencing.posts import POSTED
from pavedesk.referencing.roads import ROAD, joined
from pavedesk.referencing.rows import text_of

_IDS = ("section", "route", "station", "district")
_JUST_BEFORE_M = 0.001


def assemble(context: Context, kind: TableKind, uses: list[ColumnUse]) -> Delivery:
    """The delivery that these columns make. What is doubtful goes to the context's findings."""
    table = context.table
    uses = uses + _parts_left_behind(context, uses)
    facets = list(dict.fromkeys(use.facet for use in uses if kind.is_content(context, use))) or [Facet()]
    parts, rejections, unit = [], [], ""
    for facet in facets:
        own = _for_facet(uses, facet, facets)
        columns, unit = _columns(context, kind, own, facet, facets)
        content = [table.columns[use.header].rows_with_value for use in own if kind.is_content(context, use)]
        has_content = np.asarray(np.any(content, axis=0)) if content else np.ones(len(table.rows), dtype=bool)
        cells = context.findings.take_rejections()
        kept = _keep(context, kind, columns, own, has_content)
        rejections += context.findings.take_rejections()
        rejections += [each[~each["row"].isin(table.rows[~kept])] for each in cells]
        part = pd.DataFrame({"row": table.rows, **columns}, copy=False)
        kept &= has_content | (len(facets) == 1)
        parts.append(part if kept.all() else part[kept])
    rows = pd.concat(parts, ignore_index=True)
    for name in rows.select_dtypes("str") if len(parts) > 1 else ():
        rows[name] = rows[name].fillna("")
    rows = _without_slips(context, kind, uses, rows)
    rejections += context.findings.take_rejections()
    rejected = pd.DataFrame()
    if rejections:
        rejected = pd.concat(rejections, ignore_index=True).drop_duplicates().sort_values("row", kind="stable")
    if rows.empty and not context.findings.questions:
        why = " Row {0.row}, '{0.text}': {0.reason}.".format(rejected.iloc[0]) if len(rejected) else ""
        context.findings.ask(Question(f"None of its rows can be used.{why} Check the roles of its columns."))
    if "section_id" in rows and "route" in rows:
        rows["section_id"] = section_ids(context, rows)
    rows, distresses = kind.gather(context, rows)
    rows = kind.finish(context, uses, rows)
    indicators = tuple(name for name in context.readings() if name in rows)
    measured = indicators or tuple(name for name in DRIVERS if name in rows)
    check_collapses(context, kind.stored_as, uses, rows, measured)
    rows, vertices = with_lines(context, rows, rows.get(FALLING))
    rows = with_whole_lengths(context, rows.drop(columns=FALLING, errors="ignore"), indicators)
    rows = rows.copy()  # into few blocks, or pandas would warn at each column that is added to a wide table
    delivery = Delivery(
        table.sheet.file, table.name, kind.stored_as, rows, indicators, unit, rejected, vertices, distresses=distresses
    )
    if delivery.has_long_intervals:
        context.findings.note("Most of its intervals are over 1 km long, so they may be your own sections.")
    return delivery


def _parts_left_behind(context: Context, uses: list[ColumnUse]) -> list[ColumnUse]:
    """A county places an inventory's last works too, though it is only an attribute."""
    known = {use.header for use in uses}
    others = [header for header in context.table.columns if header not in known and names_a_part(header)]
    return [ColumnUse(header, header, Facet(), ATTRIBUTE) for header in others if header not in context.choices.columns]


def _without_slips(context: Context, kind: TableKind, uses: list[ColumnUse], rows: pd.DataFrame) -> pd.DataFrame:
    """A row with an id only loses its chainage, unless it is of works, which would then cover the whole section."""
    works = kind.stored_as == "treatments"
    if "from_m" not in rows or kind.whole_routes or not (found := slipped(rows, may_overlap=works)).any():
        return rows
    headers = [use.header for use in uses if use.role in CHAINAGE]
    falling = rows[FALLING].to_numpy()
    for header, own in ((headers[0], found & falling), (headers[-1], found & ~falling)):
        reason = "far longer than the other rows, so its chainage has probably been mistyped"
        context.findings.reject(header, np.isin(context.table.rows, rows["row"][own]), reason)
    rows = rows.assign(**{name: rows[name].mask(found) for name in ("from_m", "to_m", *POSTED) if name in rows})
    return rows[~found | (text_of(rows, "section_id") != "") & (not works)].reset_index(drop=True)


def _for_facet(uses: list[ColumnUse], facet: Facet, facets: list[Facet]) -> list[ColumnUse]:
    def belongs(use: ColumnUse, to: Facet) -> bool:
        return all(mine in ("", its) for mine, its in zip(astuple(use.facet), astuple(to), strict=True))

    own = []
    for use in uses:
        if use.facet in facets and use.facet != Facet():
            own += [use] if use.facet == facet else []
        elif any(belongs(use, other) for other in facets):
            own += [use] if belongs(use, facet) else []
        elif use.role == ATTRIBUTE or sum(other.role == use.role for other in uses) > 1:
            own.append(replace(use, role=ATTRIBUTE, stem=use.header))
        else:
            own.append(use)
    # A column for this very facet comes last, and so takes the place of a general one.
    return sorted(own, key=lambda use: use.facet != Facet())


def _columns(
    context: Context, kind: TableKind, uses: list[ColumnUse], facet: Facet, facets: list[Facet]
) -> tuple[dict[str, Values], str]:
    by_role = {use.role: use for use in uses}
    columns: dict[str, Values] = {}
    for name in context.readings():
        if measured := [use for use in uses if use.role == name and use.facet == facet]:
            columns[name] = reading(context, measured)
    columns = details(context, uses) | columns
    columns |= street_columns(context, uses, works=kind.stored_as == "treatments")
    if len(parts := [names(context.table.columns[use.header]) for use in uses if use.role == "part"]) > 1:
        columns["part"] = joined(*parts, by=" ")
    unit = ""
    if ends := [by_role[role] for role in CHAINAGE if role in by_role]:
        ask_for_missing_ends(context, ends, uses)
        along, unit = _along_the_road(context, ends[:2], uses, columns)
        columns |= along
    count = len(context.table.rows)
    constants = {name: text for name, text in _constants(context, kind, columns).items() if name not in columns}
    for name, text in (constants | {"direction": facet.direction or None, "lane": facet.lane or None}).items():
        if text := text or constants.get(name):
            columns[name] = pd.Series([text], dtype="str").repeat(count).reset_index(drop=True)

    dated = [by_role[role] for role in ("date", "year") if role in by_role]
    own_dates = any(use.facet.when for use in dated) or len({other.when for other in facets}) == 1
    if dated and (own_dates or not facet.when):
        columns["date"] = row_dates(context, by_role)
    elif kind.dates != "none":
        by_header = facet.when and not (own_dates and context.choices.date.startswith(facet.when))
        day = given_date(facet.when) if by_header else table_date(context, required=kind.dates == "required")
        if day is not None:
            columns["date"] = np.full(count, day)
    return columns, unit


def _along_the_road(
    context: Context, ends: list[ColumnUse], uses: list[ColumnUse], columns: dict[str, Values]
) -> tuple[dict[str, Values], str]:
    """The columns of chainage, and the file's unit for it."""
    known = {name: columns[name] for name in ("section_id", *ROAD, "length_m") if name in columns}
    places, unit, found = chainage(context, ends, uses, pd.DataFrame(known, index=range(len(context.table.rows))))
    given = places[0]
    if len(ends) == 1 and ends[0].role == "to":
        # An end is of the road before it, which on the edge of a section is not where a point would fall.
        start = np.maximum(given - columns.get("length_m", _JUST_BEFORE_M), 0).round(4)
        places = [start, given] if "length_m" in columns else [start]
    elif len(ends) == 1 and "length_m" in columns:
        places.append(given + columns["length_m"])
    if len(ends) == 1 and "from_post" in found:
        offset = found["from_offset_m"] - given
        found |= {"from_offset_m": offset + places[0], "to_offset_m": offset + places[-1]}
    found |= {"from_m": np.minimum(places[0], places[-1]), "to_m": np.maximum(places[0], places[-1])}
    found[FALLING] = places[0] > places[-1]
    if "part" in columns and "to_part" in columns:
        crossing = np.asarray((columns["part"] != columns["to_part"]) & (columns["to_part"] != ""))
        found |= {END_IN_PART: np.where(crossing, places[-1], np.nan), FALLING: found[FALLING] & ~crossing}
    if post := next((use for use in uses if use.role == "post" and use.role not in context.readings()), None):
        found |= post_table(context, post, given, unit)
    return found, unit


def _constants(context: Context, kind: TableKind, columns: dict[str, Values]) -> dict[str, str]:
    """The route, direction and lane that the engineer, the titles, the sheet's name or the file's give to every row."""
    found = kind.constants(context, columns)
    for label, text in labelled(context.table.titles).items():
        role = meaning(label, context.roles).role
        if role in ("route", "direction", "lane") and "from_m" in columns:
            found[role] = text
    if kind.stored_as == "surveys" and (gives := context.choices.file_names):
        named = place_in_name(context.table.sheet.file)
        sides = {"direction": named.direction, "lane": named.lane}
        if gives == "route" and "from_m" in columns and "route" not in columns:
            found |= {name: text for name, text in (sides | {"route": named.road}).items() if not found.get(name)}
        elif gives in ("part", *sides):
            found[gives] = sides.get(gives) or named.road
    if context.choices.route and ("from_m" in columns or "section_id" in columns):
        found["route"] = context.choices.route
    if "from_m" in columns or "section_id" in columns:
        found |= {name: text for name, text in context.choices.given().items() if name in ("direction", "lane")}
    return {name: text for name, text in found.items() if text}


def _keep(
    context: Context, kind: TableKind, columns: dict[str, Values], uses: list[ColumnUse], has_content: np.ndarray
) -> np.ndarray:
    """Which rows have a place and a date, and can be of this kind. The others are rejected."""
    rows = RowFilter(context, uses, has_content)
    drop, filled = rows.drop, rows.filled
    drop("", context.table.overlong, "the row has more cells than the header; a value may hold the separator")
    ids = {role: np.asarray(columns[STORED_AS.get(role, role)] != "") for role in _IDS if role in rows.headers}
    by_id = ids.get("section", np.zeros(len(has_content), dtype=bool))
    if "from_m" in columns:
        ends = [role for role in CHAINAGE if role in rows.headers]
        blank = ~np.any([filled(role) for role in ends], axis=0)
        unread = np.isnan(columns["from_m"]) & ~(blank & kind.whole_routes)
        if "route" in ids:
            drop("route", ~by_id & ~ids["route"], "no route")
        for role in ends:
            drop(role, ~by_id & unread & ~filled(role), "no chainage")
        drop(ends[0], ~by_id & unread, "the chainage cannot be read, or is negative")
        drop(ends[-1], np.asarray(columns["to_m"] > MAX_CHAINAGE_M), "the chainage is past the limit")
    elif "section" in ids and not kind.whole_routes:
        drop("section", ~by_id & filled("section"), "a spreadsheet has rounded the section id")
        drop("section", ~by_id, "no section id")
    elif ids:
        # A row that has lost its id must not come to hold for its whole route or district.
        role = next(iter(ids))
        drop(role, ~ids[role], f"no {role}")
    if kind.stored_as == "treatments" and "from_m" not in columns and "section" not in ids and "section_id" in columns:
        ends = [role for role in CROSS_STREETS if role in rows.headers]
        if len(ends) == 2:
            drop(ends[0], filled(ends[0]) != filled(ends[1]), "only one of its two cross streets is given")
    if "date" in columns:
        dates, role = np.asarray(columns["date"]), rows.date_role
        if role in rows.headers:
            drop(role, np.isnat(dates) & ~filled(role), "no date")
        drop(role, np.isnat(dates), "not a date, or one whose day and month a spreadsheet has swapped")
        drop(role, dates < np.datetime64(kind.earliest), "the date is impossibly early")
    kind.reject_rows(context, uses, columns, rows)
    return rows.kept

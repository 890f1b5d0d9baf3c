"""One name and one chainage for each place, in all of a project's files."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from pavedesk.domain.streets import STREETS
from pavedesk.domain.units import CONVERSIONS
from pavedesk.importing.aligning.parts import with_parts_told_apart
from pavedesk.importing.delivery import POST_TABLE, REFERENCING, Delivery
from pavedesk.referencing.parts import without_part
from pavedesk.referencing.posts import POSTED, chainages, road_numbers
from pavedesk.referencing.roads import numbered
from pavedesk.referencing.rows import among, is_text, source_rows, stacked
from pavedesk.referencing.streets import block_keys, block_names, street_keys


def on_common_references(deliveries: Sequence[Delivery]) -> list[Delivery]:
    """The deliveries as they were read, with one id for each block, their parts told apart, and their posts placed."""
    placed = _with_posts_placed(with_parts_told_apart(_with_one_id_for_each_block(_with_routes_in_ids(deliveries))))
    for at, each in enumerate(placed):
        if used := [name for name in REFERENCING if name in each.rows]:
            placed[at] = replace(each, rows=each.rows.drop(columns=used))
    return placed


def reference_notes(deliveries: Sequence[Delivery]) -> list[str]:
    """For an import's account: what `on_common_references` has done to these, its result."""
    notes = []
    for column, what in (("section_id", "Section ids start"), ("route", "Chainage starts")):
        surveys = [each.rows[column] for each in deliveries if each.kind == "surveys" and column in each.rows]
        if not any("part" in each.rows for each in deliveries) or not surveys:
            continue
        names = pd.concat([each.drop_duplicates() for each in surveys]).drop_duplicates()
        told = names[names.str.endswith("]")]
        if len(told):
            notes.append(f"{what} again in each county, state or road part, so names hold the part: '{told.min()}'.")
        if len(unsaid := names[among(names, without_part(told)) & (names != "")]):
            notes.append(f"Some surveys of '{unsaid.min()}' do not say in which part they lie, and stand apart.")
    return notes


def _with_routes_in_ids(deliveries: Sequence[Delivery]) -> list[Delivery]:
    """Section 01 of Elm is "Elm 01" where another file has it so. A file of one route cannot show that itself."""
    named, names = list(deliveries), ["route", "section_id"]
    tables = {at: each.rows[names] for at, each in enumerate(named) if set(names) <= set(each.rows)}
    if len(tables) < 2:
        return named
    pairs = {at: table.drop_duplicates() for at, table in tables.items()}
    known = pd.MultiIndex.from_frame(pd.concat(pairs.values()))
    for at, own in pairs.items():
        own = own.assign(full=own["route"] + " " + own["section_id"])
        own = own[pd.MultiIndex.from_frame(own[["route", "full"]]).isin(known)]
        if len(own):
            full = tables[at].merge(own, how="left")["full"].set_axis(tables[at].index)
            named[at] = replace(named[at], rows=named[at].rows.assign(section_id=full.fillna(tables[at]["section_id"])))
    return named


def _with_one_id_for_each_block(deliveries: Sequence[Delivery]) -> list[Delivery]:
    """A block that is named by its streets takes the agency's id for it, or else one spelling and one way round."""
    tables = {
        at: each.rows[["section_id", *STREETS]].assign(source=at, shows=each.kind in ("surveys", "sections"))
        for at, each in enumerate(deliveries)
        if all(name in each.rows and is_text(each.rows[name]) for name in ("section_id", *STREETS))
    }
    if not tables:
        return list(deliveries)
    rows = stacked(list(tables.values()))
    rows = rows.assign(key=block_keys(rows), by_name=rows["section_id"] == block_names(rows))
    shown = rows[rows["shows"] & (rows["key"] != "")].drop_duplicates().sort_values(["by_name", "source", *STREETS])
    usual = shown.drop_duplicates("key").set_index("key")
    several = shown[~shown["by_name"]].groupby("key")["section_id"].nunique() > 1
    usual = usual.assign(section_id=usual["section_id"].mask(several.reindex(usual.index, fill_value=False)))
    found = usual[["section_id", *STREETS]].reindex(rows["key"]).set_axis(rows.index)
    found["section_id"] = found["section_id"].where(rows["by_name"])
    found = found.fillna(rows[list(found)])
    spelled = shown["street"].groupby(street_keys(shown["street"])).first()
    found["street"] = street_keys(found["street"]).map(spelled).fillna(found["street"]).astype("str")
    named, start = list(deliveries), 0
    for at, table in tables.items():
        own, rows = found.iloc[start : start + len(table)].set_axis(table.index), named[at].rows
        if "route" in rows:
            own = own.assign(route=rows["route"].mask(rows["route"] == rows["street"], own["street"]))
        named[at], start = replace(named[at], rows=rows.assign(**own)), start + len(table)
    return named


def _with_posts_placed(deliveries: list[Delivery]) -> list[Delivery]:
    posted = {at: each for at, each in enumerate(deliveries) if "from_post" in each.rows}
    if not posted:
        return deliveries
    tables = [each.rows[each.rows[POST_TABLE[0]].notna()] for each in deliveries if set(POST_TABLE) <= set(each.rows)]
    rows = source_rows(
        [
            each.rows.assign(
                source=at,
                alone=each.kind not in ("surveys", "sections"),
                unit_m=CONVERSIONS["m"].get(each.chainage_unit, np.nan),
            )
            for at, each in posted.items()
        ]
        + [table.assign(source=-1) for table in tables]
    )
    rows = rows.assign(road=road_numbers(rows), year=rows["date"].dt.year)
    rows["run"] = numbered(rows, ["source", "direction", "lane", "year"])[0].astype("int32")
    listed = rows["source"] < 0
    table = rows.loc[listed, ["road", *POST_TABLE]].set_axis(["road", "post", "at_m"], axis=1) if tables else None
    rows = rows[~listed].reindex(columns=[*POSTED, "source", "road", "run", "alone", "unit_m", "length_m"])
    start, end = chainages(rows.astype({"alone": bool}), table)
    placed = list(deliveries)
    for at, each in posted.items():
        own = (rows["source"] == at).to_numpy()
        ends = {"from_m": np.minimum(start, end)[own], "to_m": np.maximum(start, end)[own]}
        ends = {name: np.where(np.isnan(metres), each.rows[name], metres) for name, metres in ends.items()}
        placed[at] = replace(each, rows=each.rows.assign(**ends))
    return placed

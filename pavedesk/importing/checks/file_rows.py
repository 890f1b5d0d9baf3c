"""Checks of the files' rows themselves: rejected, flagged, repeated, overlapping, missing or on no section."""

import numpy as np
import pandas as pd

from pavedesk.domain.network import PLACE
from pavedesk.importing.aligning.attributes import with_station_places
from pavedesk.importing.checks.findings import CheckedData, Found, found, grouped, rows_text
from pavedesk.referencing import axis
from pavedesk.referencing.locator import STATION, Locator, placing
from pavedesk.referencing.own_sections import AGENCY_ID
from pavedesk.referencing.roads import ROAD, numbered
from pavedesk.referencing.rows import among, source_rows, stacked, text_of
from pavedesk.works.classification import classes_of

_ROUNDING = 2 * axis.TICKS_PER_M  # chainage in thousandths of a mile is this coarse


def rejected(subject: CheckedData) -> Found:
    deliveries = [source.delivery for source in subject.alignment.sources]
    rows = stacked([each.rejected.assign(source=position) for position, each in enumerate(deliveries)])

    def text(finding: pd.Series) -> str:
        file = deliveries[finding["source"]].file
        where = f" in the column {finding['column']}" if finding["column"] else ""
        return f"{rows_text(finding['size'])} of {file} rejected{where}: {finding['reason']}"

    return grouped(rows, ["source", "column", "reason"], text)


def flagged(subject: CheckedData) -> Found:
    surveys = subject.alignment.rows["surveys"]
    rows = surveys.assign(flag=text_of(surveys, "flag"), year=surveys["date"].dt.year)

    def text(finding: pd.Series) -> str:
        fate = "left out" if finding["flag"] in subject.alignment.flagged_out else "counted like any other"
        return f"{rows_text(finding['size'], 'is|are')} flagged '{finding['flag']}', and {fate}."

    rows = rows[(rows["flag"] != "") & rows[subject.alignment.indicators].notna().any(axis=1)]
    return grouped(rows, ["source", "flag", "year"], text)


def duplicates(subject: CheckedData) -> Found:
    surveys, place = subject.surveys, ["section", "road", "from_m", "to_m", "date"]
    surveys = surveys.dropna(subset=subject.alignment.indicators, how="all")
    rows = surveys[surveys.duplicated(place, keep=False)]
    values = rows[subject.alignment.indicators].groupby(numbered(rows, place)[0])
    # Rows that each bring another indicator are one survey, not two.
    rows = rows.assign(differ=(values.transform("nunique") > 1).any(axis=1))[
        (values.transform("count") > 1).any(axis=1)
    ]

    def text(finding: pd.Series) -> str:
        fate = "but other values. They are averaged" if finding["differ"] else "and values. Each counts once"
        return f"{rows_text(finding['size'], 'has|have')} the same place and date {fate}."

    return grouped(rows, ["section_id", *ROAD, "year", "differ"], text)


def overlaps(subject: CheckedData) -> Found:
    rows = subject.along_roads
    rows = rows[~rows.duplicated(["start", "end", "date"])]
    start, end = axis.stretches(numbered(rows, ["survey", "date"])[0], rows)
    order = np.argsort(start, kind="stable")
    start, end, rows = start[order], end[order], rows.iloc[order]
    shared = np.r_[0, np.minimum(np.maximum.accumulate(end)[:-1], end[1:]) - start[1:]][: len(rows)]
    over = shared > _ROUNDING
    involved = np.unique(
        axis.overlaps(axis.Intervals(start, end), axis.Intervals(start[over], (start + shared)[over]))[0]
    )
    return grouped(
        rows.iloc[involved],
        [*ROAD, "year"],
        lambda finding: f"{rows_text(finding['size'])} overlap one another. They are averaged where they do.",
    )


def gaps(subject: CheckedData) -> Found:
    rows = subject.along_roads
    reached = rows["end"].cummax().shift(fill_value=0)
    before = pd.Series(np.where(rows["end"] == rows["end"].cummax(), rows.index, 0)).cummax().shift(fill_value=0)
    after = (rows["survey"].diff() == 0) & (rows["start"] - reached > _ROUNDING)
    holes = rows.loc[after, [*ROAD, "year"]].assign(
        from_m=axis.chainage(reached[after].to_numpy()), to_m=rows.loc[after, "from_m"], before=before[after]
    )

    # Where chainage jumps, every year has the same gap.
    number, distinct = numbered(holes, [*ROAD, "from_m", "to_m"])
    years = holes["year"].groupby(number).agg(["min", "max", "size"])
    distinct = distinct.assign(first=years["min"], year=years["max"], surveys=years["size"])

    def text(hole: pd.Series) -> str:
        if hole["surveys"] == 1:
            return f"The survey of {hole['year']} skips {subject.length(hole['size'])}."
        return (
            f"{hole['surveys']} surveys, from {hole['first']} to {hole['year']}, skip {subject.length(hole['size'])}."
        )

    def evidence(listed: pd.DataFrame) -> pd.DataFrame:
        finding = listed["finding"].reindex(number).to_numpy()
        beside = rows.loc[[*holes["before"], *holes.index], ["source", "row"]]
        return beside.assign(finding=np.tile(finding, 2)).dropna(subset="finding")

    return found(distinct.assign(size=distinct["to_m"] - distinct["from_m"]), text, evidence)


def unsurveyed(subject: CheckedData) -> Found:
    inventory, network = subject.alignment.rows["sections"], subject.network
    position = network.positions(inventory["section_id"])
    rows = inventory[
        (position >= 0) & ~np.isin(position, network.readings["section"].unique()) & bool(network.measured)
    ]
    return grouped(rows, PLACE[:4], lambda _: "This section has no reading, so it gets no forecast and no alert.")


def unlisted_ids(subject: CheckedData) -> Found:
    inventory, sources = subject.alignment.rows["sections"], subject.alignment.sources
    filed = inventory["source"].isin([at for at, each in enumerate(sources) if not each.delivery.typed])
    listed = inventory["section_id"] if (inventory["section_id"][filed] != "").any() else inventory["section_id"][:0]
    surveys, listed = subject.alignment.rows["surveys"], listed[listed != ""].drop_duplicates()
    rows = surveys[(surveys["section_id"] != "") & ~among(surveys["section_id"], listed) & (len(listed) > 0)]
    rows = rows[~among(rows["section_id"], subject.alignment.former_sections[AGENCY_ID])]
    alike = dict(zip(_loose(listed).tolist(), listed.tolist(), strict=True)) if len(rows) else {}

    def text(finding: pd.Series) -> str:
        meant = alike.get(_loose(pd.Series([finding["section_id"]])).iat[0])
        hint = f" Is it '{meant}'?" if meant else ""
        return f"No sections file has this id, so its {rows_text(finding['size'])} made a section of their own.{hint}"

    return grouped(rows, ["section_id"], text)


def unplaced(subject: CheckedData) -> Found:
    """Rows that reach no section. They are kept, and count as soon as their section arrives."""
    alignment, locator = subject.alignment, Locator(subject.network.sections)
    surveys = subject.surveys[~np.isin(np.arange(len(subject.surveys)), subject.pieces["at"])]
    # Rows that were set aside, or that re-alignment moved off the end of their road, are told of as such.
    moved = alignment.drifts.loc[alignment.drifts["applied"], ["road", "year", "from_m", "to_m"]]
    ends = surveys[["road", "year"]].merge(moved.drop_duplicates(["road", "year"]), how="left").set_axis(surveys.index)
    beyond = (surveys["from_m"] < ends["from_m"]) | (surveys["to_m"] > ends["to_m"])
    lost = [surveys[surveys[alignment.indicators].notna().any(axis=1) & ~beyond]]
    works = alignment.rows["treatments"]
    lost.append(works[placing(works) == STATION])
    for rows in (works, source_rows([alignment.rows["sections"], alignment.rows["drivers"]])):
        if rows.empty:
            continue
        rows = alignment.placeable(with_station_places(rows))
        reached = np.isin(np.arange(len(rows)), locator.pieces(rows)["at"])
        # A station that is nobody's nearest is no fault, so long as some station is.
        by_station = placing(rows) == STATION
        lost.append(rows[~reached & ~(by_station & reached[by_station].any())])
    rows = source_rows([each[["source", "row", *PLACE]] for each in lost])
    rows = rows[~among(rows["section_id"], alignment.former_sections[AGENCY_ID])]

    def text(finding: pd.Series) -> str:
        what = {"surveys": "readings", "treatments": "works"}.get(alignment.standing[finding["source"]].kind, "values")
        why = ", or on less than half of one" if what == "readings" else ""
        return f"{rows_text(finding['size'], 'lies|lie')} on no section{why}, so the {what} there count for nothing."

    return grouped(rows, ["source", *PLACE[:4]], text)


def unclassed(subject: CheckedData) -> Found:
    works = subject.alignment.rows["treatments"]
    rows = works.assign(treatment=text_of(works, "treatment"))
    rows = rows[classes_of(works, subject.alignment.edits.classes) == "unknown"]
    return grouped(
        rows,
        ["treatment"],
        lambda finding: f"'{finding['treatment']}' has no class of works yet, so it restores nothing. Give it one.",
    )


def _loose(ids: pd.Series) -> pd.Series:
    return ids.str.casefold().str.replace(r"\.0$|^0+|[\s_-]", "", regex=True)

"""What rows say of where they lie on the ground, and of sections that come in several parts."""

import numpy as np
import pandas as pd

from pavedesk.importing.part_columns import part_columns
from pavedesk.importing.records.measures import Context
from pavedesk.referencing.roads import ROAD

_SAME_LENGTH = 0.9  # two runs over one section differ a little


def with_lines(context: Context, rows: pd.DataFrame, falling: pd.Series | None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows, and a map layer's centre lines, or straight ones where rows give the coordinates of both ends."""
    sheet = context.table.sheet
    ends = ["longitude", "latitude", "end_longitude", "end_latitude"]
    vertices = pd.DataFrame()
    if sheet.vertices is not None:
        vertices = sheet.vertices[sheet.vertices["row"].isin(rows["row"])]
        if len(vertices) and (undrawn := (~rows["row"].isin(vertices["row"])).sum()):
            context.findings.note(f"Rows without a line on the map: {undrawn:,}.")
        if len(vertices) and "latitude" not in rows and "longitude" not in rows:
            rows = rows.join(vertices.groupby("row")[["latitude", "longitude"]].mean(), on="row")
        vertices = vertices[vertices["row"].duplicated(keep=False)]  # a point is no line
    elif set(ends) <= set(rows):
        known = rows[["row", *ends]].dropna().drop_duplicates("row")
        vertices = pd.DataFrame(known[ends].to_numpy().reshape(-1, 2), columns=ends[:2])
        vertices["row"] = known["row"].to_numpy().repeat(2)
    if len(vertices) and falling is not None:
        order = np.arange(len(vertices)) * np.where(vertices["row"].isin(rows["row"][falling]), -1, 1)
        vertices = vertices.iloc[np.lexsort((order, vertices["row"]))]
    return rows.drop(columns=used) if (used := [name for name in ends[2:] if name in rows]) else rows, vertices


def with_whole_lengths(context: Context, rows: pd.DataFrame, indicators: tuple[str, ...]) -> pd.DataFrame:
    """Rows of one id and date are its parts where each has its own line or length, and no chainage says so.

    Each part then carries the whole section's length, and its readings weighted by length.
    """
    if "section_id" not in rows or "from_m" in rows:
        return rows
    drawn = context.table.sheet.lengths_m
    if from_lines := "length_m" not in rows:
        if drawn is None or not (drawn > 0).any():
            return rows
        rows = rows.assign(length_m=drawn[rows["row"] - 1])
    section = [name for name in ("section_id", *ROAD, *part_columns(rows).values(), "date") if name in rows]
    if not rows.duplicated(section).any():
        return rows
    number = rows.groupby(section, dropna=False).ngroup()
    length = rows["length_m"].mask(rows.drop(columns="row").duplicated())
    lengths = length.groupby(number)
    in_parts = lengths.transform("min") < (1 if from_lines else _SAME_LENGTH) * lengths.transform("max")
    if not in_parts.any():
        return rows
    context.findings.note("Rows of one section with lengths of their own are its parts, and are weighted by length.")
    wholes = {"length_m": lengths.transform("sum")}
    measured = {name: length.where(rows[name].notna()).groupby(number).transform("sum") for name in indicators}
    if len(indicators) > 1 and rows[list(indicators)].count(axis=1).max() == 1:  # a part has a row for each
        wholes["length_m"] = pd.DataFrame(measured).max(axis=1)
    if "area_m2" in rows:
        sums = pd.DataFrame({"area": rows["area_m2"], "length": length}).dropna().groupby(number).sum()
        wholes["area_m2"] = wholes["length_m"] * number.map(sums["area"] / sums["length"])
    for name, total in measured.items():
        mean = (length * rows[name]).groupby(number).transform("sum") / total
        wholes[name] = mean.where(total >= wholes["length_m"] / 2)
    return rows.assign(**{name: rows[name].mask(in_parts, whole) for name, whole in wholes.items()})

"""Readings that the engineer typed in, laid over those of the files. A correction replaces, and is never averaged."""

from dataclasses import replace
from typing import Annotated

import numpy as np
import pandas as pd

from pavedesk.domain.network import READINGS, Network, Readings
from pavedesk.domain.schema import DATE, INTEGER, NUMBER, TEXT, AnyTable, Schema, conform
from pavedesk.importing.aligning.readings import HALF, VISIT
from pavedesk.referencing import axis
from pavedesk.referencing.layout import Layout
from pavedesk.referencing.locator import Locator
from pavedesk.referencing.rows import Places

# A row for each typed reading and each section on which it counts. `entry` is its position in `Edits.readings`, and
# `original` the files' reading that it replaced.
APPLIED = Schema(entry=INTEGER, section_id=TEXT, date=DATE, indicator=TEXT, original=NUMBER)
Applied = Annotated[pd.DataFrame, APPLIED]

_KEY = ["indicator", "section", "date"]
_WHOLE = 0.999


def with_typed_readings(network: Network, typed: Places, layout: Layout | None) -> tuple[Network, Applied]:
    """The network with these rows of `Edits.readings`, each numbered by `entry`, and where each of them counts.

    `layout` has the survey rows, for a correction that covers only a part of a section since routes were cut again.
    """
    locator = Locator(network.sections)
    pieces = locator.pieces(typed).join(
        typed[["entry", "date", "indicator", "value", "corrects"]].reset_index(drop=True), on="at"
    )
    if pieces.empty:
        return network, conform(pd.DataFrame(), APPLIED)
    held = network.readings[network.readings["section"].isin(pieces["section"])]
    held = held.astype({"indicator": "str", "vehicle": "str"}).rename(columns={"value": "original"})
    pieces = _latest(_on_survey_days(pieces, held).sort_values("entry", kind="stable", ignore_index=True))
    pieces["share"] = (pieces["end"] - pieces["start"]) / locator.lengths[pieces["section"]]
    partial = pieces.groupby(_KEY)["share"].transform("sum") < _WHOLE
    under = _surveyed_under(pieces[partial], network, layout).reindex(pieces.index)
    sums = pieces[[*_KEY, "share"]].assign(
        typed=pieces["share"] * pieces["value"], gone=pieces["share"] * under, shared=pieces["share"] * under.notna()
    )
    found = sums.groupby(_KEY, as_index=False).sum().merge(held.reset_index(names="replaces"), how="left")
    # What is left of the files' reading, where the typed one covers only a part of its section.
    left = (found["coverage"] - found["shared"]).clip(0, (1 - found["share"]).clip(0)).fillna(0)
    rest = (found["original"] * found["coverage"] - found["gone"]) / (found["coverage"] - found["shared"])
    left = left.where(left > 1 - _WHOLE, 0)
    value = (found["typed"] + (rest * left).where(left > 0, 0)) / (found["share"] + left)
    found = found.assign(value=value.round(6), coverage=(found["share"] + left).clip(upper=1))
    found = found[found["coverage"] >= HALF]
    applied = pieces[["entry", *_KEY]].drop_duplicates().merge(found[[*_KEY, "original"]])
    applied["section_id"] = network.sections["section_id"].array.take(applied["section"])
    replaced = found["replaces"].dropna().to_numpy(int)
    readings = _merged(network.readings, found.fillna({"vehicle": ""})[list(READINGS)], replaced)
    return replace(network, readings=readings), conform(applied, APPLIED)[list(APPLIED)]


def _on_survey_days(pieces: AnyTable, held: AnyTable) -> AnyTable:
    """A correction takes the date of its survey's reading, which moves where a longer section took two days."""
    pairs = pieces[pieces["corrects"]].reset_index(names="piece").merge(held[_KEY], on=_KEY[:2], suffixes=("", "_held"))
    pairs["gap"] = (pairs["date"] - pairs["date_held"]).abs()
    pairs = pairs[(pairs["gap"] <= VISIT) & (pairs["date"].dt.year == pairs["date_held"].dt.year)]
    nearest = pairs.sort_values("gap", kind="stable").drop_duplicates("piece").set_index("piece")["date_held"]
    return pieces.assign(date=nearest.reindex(pieces.index).fillna(pieces["date"]))


def _latest(pieces: AnyTable) -> AnyTable:
    """Where several were typed for one stretch, day and indicator, the last of them."""
    origin = pieces.groupby(_KEY).ngroup().to_numpy() * axis.ROAD_SPAN
    start, end = (origin + pieces[name].to_numpy() for name in ("start", "end"))
    edges = np.unique(np.r_[start, end])
    first = np.searchsorted(edges, start)
    piece, cell = axis.runs(first, np.searchsorted(edges, end) - first)
    cut = pieces.iloc[piece].assign(start=edges[cell] - origin[piece], end=edges[cell + 1] - origin[piece])
    return cut[~pd.Index(cell).duplicated(keep="last")].reset_index(drop=True)


def _surveyed_under(pieces: AnyTable, network: Network, layout: Layout | None) -> pd.Series:
    """By piece: the mean of the survey rows that it lies over."""
    if layout is None or pieces.empty:
        return pd.Series(dtype=float)
    surveys = layout.surveys[layout.surveys["date"].dt.year.isin(pieces["date"].dt.year)]
    at, section, parts = layout.pieces(surveys)
    section = network.positions(layout.sections["section_id"])[section]
    rows = pd.DataFrame({"row": at, "section": section, "low": parts.start, "high": parts.end})
    pairs = pieces.reset_index(names="piece").merge(rows[np.isin(section, pieces["section"])])
    names = pd.Index(pieces["indicator"].unique())
    values = surveys.reindex(columns=names).to_numpy(float)[pairs["row"], names.get_indexer(pairs["indicator"])]
    weight = (np.minimum(pairs["end"], pairs["high"]) - np.maximum(pairs["start"], pairs["low"])).clip(0)
    before = pairs["date"] - surveys["date"].to_numpy()[pairs["row"]]
    weight = weight.where(before.between(pd.Timedelta(0), pd.Timedelta(VISIT)) & ~np.isnan(values), 0)
    return (weight * values).groupby(pairs["piece"]).sum() / weight.groupby(pairs["piece"]).sum()


def _merged(readings: Readings, more: AnyTable, replaced: np.ndarray) -> Readings:
    """Both in the order of READINGS, without the readings at the positions `replaced`."""
    kinds = {
        name: pd.CategoricalDtype(pd.Index(sorted({*readings[name].cat.categories, *more[name]}), dtype="str"))
        for name in ("indicator", "vehicle")
    }
    both = pd.concat([readings.astype(kinds), conform(more, READINGS).astype(kinds)], ignore_index=True)
    series = both["indicator"].cat.codes.to_numpy("int64") << 24 | both["section"].to_numpy("int64")
    days = both["date"].to_numpy().astype("datetime64[D]").view("int64")
    order = np.argsort((series << 24) + days, kind="stable")
    return both.take(order[~np.isin(order, replaced)]).reset_index(drop=True)

"""The planned and awarded works in the project's files, offered to the programme as commitments."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pavedesk.domain.network import Network
from pavedesk.domain.treatments import MOST_OF_A_SECTION
from pavedesk.domain.wording import counted
from pavedesk.importing.aligning.works import STAGE
from pavedesk.programme.inputs.catalogue import Catalogue
from pavedesk.programme.inputs.choices import Choice, place_of_works
from pavedesk.programme.inputs.settings import ProgrammeSettings
from pavedesk.referencing.locator import Locator
from pavedesk.referencing.place import Place
from pavedesk.referencing.rows import PLACES, text_of
from pavedesk.reports.columns import Column, filled
from pavedesk.reports.places import place_texts
from pavedesk.reports.programme.sheets import money_column
from pavedesk.reports.workbook import Sheet
from pavedesk.runtime.errors import Refusal
from pavedesk.works.classification import classes_of, wording
from pavedesk.works.status import AWARDED, PLANNED
from pavedesk.workspace.data.network import EDITS, alignment
from pavedesk.workspace.programme.inputs import CHOICES, add_choices
from pavedesk.workspace.state.slots import CATALOGUE, IMPORTS, NETWORK, PREFERENCES, SETTINGS
from pavedesk.workspace.state.snapshot import Snapshot

_OVERDUE_YEARS = 2  # before the programme's first; an older plan has lapsed


@dataclass(frozen=True)
class Offer:
    choice: Choice  # without a treatment where the catalogue has none like it
    work_type: str
    stage: str
    obstacle: str  # why it cannot be committed as it stands


def offers(snapshot: Snapshot) -> list[Offer]:
    """By year. Without those that are committed, or that a later file or works on record have overtaken."""
    network, catalogue, imports = snapshot.get(NETWORK), snapshot.get(CATALOGUE), snapshot.get(IMPORTS)
    if network.readings.empty or not any(
        e.kind == "treatments" and STAGE in snapshot.get(e.slot).rows for e in imports
    ):
        return []
    first = snapshot.get(SETTINGS).as_of(network.latest_year).span_for(network)[0]
    aligned, locator = alignment(snapshot), Locator(network.sections)
    rows = aligned.rows["treatments"]
    rows = rows.assign(treatment=text_of(rows, "treatment"), kind=classes_of(rows, snapshot.get(EDITS).classes))
    rows = rows[rows["date"].dt.year >= first - _OVERDUE_YEARS]
    latest = rows.groupby([*PLACES, "treatment"], dropna=False)["source"].transform("max")
    rows = aligned.placeable(
        rows[(rows["source"] == latest) & rows[STAGE].isin([AWARDED, PLANNED]) & (rows["kind"] != "other")]
    )
    rows = rows.sort_values(["date", "source", "row"], ignore_index=True)
    pieces = locator.pieces(rows)
    covered = (
        (pieces["end"] - pieces["start"]).groupby([pieces["at"], pieces["section"]]).sum().reset_index(name="ticks")
    )
    covered = covered[covered["ticks"] > MOST_OF_A_SECTION * locator.lengths[covered["section"]]]
    # A contract that crosses into another county or road part has a row for each, and they share its sum.
    length = covered.groupby("at")["ticks"].sum().reindex(rows.index, fill_value=1)
    share = length / length.groupby([rows["source"], rows["row"], rows["date"]]).transform("sum")
    rows["cost"] = (pd.to_numeric(rows.get("cost", np.nan), errors="coerce") * share).round(2)
    sections_of = covered.groupby("at")["section"].unique()
    found = []
    for row in rows.itertuples():
        sections = sections_of.get(row.Index, np.empty(0, int))
        if not _done_since(network, sections, row):
            found.append(_offer(row, locator, sections, catalogue, first))
    committed = {(choice.place, choice.note) for choice in snapshot.get(CHOICES) if choice.kind == "commit"}
    return [offer for offer in _one_a_year(found) if (offer.choice.place, offer.choice.note) not in committed]


def _done_since(network: Network, sections: np.ndarray, row: Any) -> bool:
    works = network.effective_works
    works = works[works["section"].isin(sections) & (works["status"] != "proposed")]
    like = works[(works["treatment_class"] == row.kind) & (works["date"].dt.year >= row.date.year - 1)]
    return bool(like["section"].nunique() > len(sections) / 2)


def _offer(row: Any, locator: Locator, sections: np.ndarray, catalogue: Catalogue, first_year: int) -> Offer:
    """Works that are overdue come in the programme's first year."""
    stage, lying = getattr(row, STAGE), locator.sections.take(sections)
    if not len(sections):
        start, end = (None if np.isnan(each) else each for each in (row.from_m, row.to_m))
        place = Place((row.section_id,)) if row.section_id else Place((), row.route, None, None, start, end)
        treatment, obstacle = "", "It covers most of no section."
    else:
        place = Place(tuple(lying["section_id"])) if row.section_id else place_of_works(locator, lying)
        treatment = treatment_like(row.treatment, row.kind, lying["pavement_type"].mode().iat[0], catalogue)
        obstacle = "" if treatment else "The catalogue has no treatment of its name or class."
    cost = row.cost if row.cost > 0 else None
    note = f"{row.treatment or row.kind}, {stage} for {row.date.year}"
    return Offer(
        Choice("commit", place, max(row.date.year, first_year), treatment, cost, note), row.treatment, stage, obstacle
    )


def treatment_like(work_type: str, treatment_class: str, pavement_type: str, catalogue: Catalogue) -> str:
    """The one whose name the work type holds, or else the typical one of its class that suits the pavement."""
    said = wording(work_type).split()

    def is_named(name: str) -> bool:
        # "Reconstruct" names "Reconstruction", and "Mill & overlay" names "Mill and overlay".
        return all(any(w[:8] == word[:8] for w in said) for word in wording(name).split() if word != "and")

    by_price = sorted(catalogue.treatments, key=lambda each: each.per_lane_km(ProgrammeSettings.lane_width_m))
    if named := [each.name for each in by_price if is_named(each.name)]:
        return named[-1]
    suits = zip(catalogue.treatments, catalogue.suits([pavement_type])[0], strict=True)
    alike = [each for each, suited in suits if suited and each.treatment_class == treatment_class]
    return min(alike, key=lambda each: (not each.typical, by_price.index(each))).name if alike else ""


def _one_a_year(found: list[Offer]) -> list[Offer]:
    """A place has one commitment a year, so the items of a contract become one: the dearest, with their whole sum."""
    groups: dict[tuple[Place, int | None], list[Offer]] = {}
    for offer in found:
        groups.setdefault((offer.choice.place, offer.choice.year), []).append(offer)
    merged = []
    for items in groups.values():
        main = max(items, key=lambda offer: (not offer.obstacle, offer.choice.cost or 0))
        cost = sum(offer.choice.cost or 0 for offer in items) if main.choice.cost else None
        merged.append(replace(main, choice=replace(main.choice, cost=cost)))
    return merged


def commit_offers(draft: Snapshot, numbers: Collection[int] = (), treatment: str = "") -> Snapshot:
    """Commit those with these numbers in `offer_sheet`, or all that can be; as `treatment`, if one is named."""
    found = offers(draft)
    if any(number not in range(1, len(found) + 1) for number in numbers):
        raise Refusal(f"There are no such works: {len(found)} are offered.", "Look at their list for the number.")
    chosen = [found[number - 1] for number in sorted(set(numbers))] or [each for each in found if not each.obstacle]
    if stuck := [each for each in chosen if each.obstacle and not treatment]:
        raise Refusal(f"'{stuck[0].work_type}' cannot be committed. {stuck[0].obstacle}", "Name a treatment for it.")
    if not chosen:
        raise Refusal("The project's files have no planned or awarded works left that can be committed.")
    return add_choices(draft, [replace(each.choice, treatment=treatment or each.choice.treatment) for each in chosen])


def offer_sheet(snapshot: Snapshot) -> Sheet:
    found, units = offers(snapshot), snapshot.get(PREFERENCES).units
    where = place_texts([each.choice.place for each in found], snapshot.get(NETWORK).sections, units)
    columns = [
        *(Column("number", "No."), Column("where", "Where"), Column("year", "Year"), Column("work_type", "Work type")),
        *(Column("stage", "Status"), Column("treatment", "Committed as")),
        *(money_column("cost", "Cost", snapshot.get(CATALOGUE)), Column("obstacle", "Note")),
    ]
    rows = [
        (n + 1, where[n], o.choice.year, o.work_type, o.stage, o.choice.treatment, o.choice.cost, o.obstacle)
        for n, o in enumerate(found)
    ]
    table = pd.DataFrame(rows, columns=[column.key for column in columns]).astype({"cost": "float64"})
    return Sheet("Planned works", table, filled(table, columns) or columns)


def uncommitted(count: int) -> list[str]:
    """The caution for a programme that leaves out so many offers."""
    text = f"Not committed, so neither paid for nor counted on: {counted(count, 'planned or awarded project')}"
    return [f"{text} in your files."] if count else []

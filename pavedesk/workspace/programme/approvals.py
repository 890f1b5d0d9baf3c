"""Programmes that were frozen as approved, and following them up."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np
import pandas as pd

from pavedesk.analysis.programme.choices import Gazetteer
from pavedesk.analysis.programme.comparison import changes, laid_on
from pavedesk.analysis.programme.programme import BudgetStudy, Programme
from pavedesk.domain.dates import DATE, midyear
from pavedesk.domain.errors import Refusal
from pavedesk.domain.progress import SILENT, Progress
from pavedesk.importing.delivery import Delivery
from pavedesk.workspace.data import add_deliveries
from pavedesk.workspace.programme.inputs import CHOICES, remove_choices
from pavedesk.workspace.programme.plans import STUDY, current_programme, project_works, study
from pavedesk.workspace.provenance import about
from pavedesk.workspace.slots import LIMITS, NETWORK
from pavedesk.workspace.snapshot import Slot, Snapshot


@dataclass(frozen=True, eq=False)
class Approved:
    """Nothing that changes later reaches it, but for the projects that are marked as done."""

    name: str
    on: date
    programme: Programme
    study: BudgetStudy
    about: dict[str, str]  # the data and models that made it
    done: dict[str, date] = field(default_factory=dict)  # by project id


APPROVED: Slot[tuple[Approved, ...]] = Slot("programme/approved", tuple[Approved, ...], tuple)


def approve(draft: Snapshot, name: str, progress: Progress = SILENT) -> Snapshot:
    name, programme, earlier = name.strip(), current_programme(draft), draft.get(APPROVED)
    if not name or any(each.name.casefold() == name.casefold() for each in earlier):
        raise Refusal("An approved programme needs a name of its own, such as 'Board, March'. Choose another.")
    draft = study(draft, progress)
    frozen = Approved(name, date.today(), programme, draft.get(STUDY), about(draft, draft.get(LIMITS)))
    return draft.put(APPROVED, (*earlier, frozen))


def approved(snapshot: Snapshot, name: str = "") -> Approved:
    """The one of that name, or the latest."""
    every = snapshot.get(APPROVED)
    if not every:
        raise Refusal("No programme has been approved. Press 'Approve', or run `pavedesk programme approve`.")
    for each in reversed(every):
        if name.strip().casefold() in ("", each.name.casefold()):
            return each
    raise Refusal(f"No approved programme is called '{name}'. There are: {'; '.join(each.name for each in every)}.")


def withdraw(draft: Snapshot, name: str) -> Snapshot:
    """Works that were marked as done stay on record."""
    gone = approved(draft, name)
    return draft.put(APPROVED, tuple(each for each in draft.get(APPROVED) if each is not gone))


def compare(snapshot: Snapshot, frozen: Approved, later: Programme) -> pd.DataFrame:
    return changes(snapshot.get(NETWORK), frozen.programme, later, set(frozen.done))


def mark_done(
    draft: Snapshot, name: str, project_ids: Sequence[str], on: date | None = None, progress: Progress = SILENT
) -> Snapshot:
    """Put approved projects on record as works, so that forecasts and later programmes count from them.

    Without a date, each is taken as done in the middle of its planned year, or today if that is still to come.
    """
    frozen = approved(draft, name)
    works = pd.concat([project_works(frozen.programme, each) for each in project_ids]).drop_duplicates("rank")
    if again := sorted(set(works["project_id"]) & set(frozen.done)):
        raise Refusal(f"{again[0]} is already marked as done, on {frozen.done[again[0]]}. Leave it out, or undo that.")
    dates = {year: pd.Timestamp(on or min(midyear(year).date(), date.today())) for year in set(works["year"])}
    works = works.assign(date=works["year"].map(dates).astype(DATE))
    done = frozen.done | {project: day.date() for project, day in works.groupby("project_id")["date"].first().items()}
    every = tuple(replace(each, done=done) if each is frozen else each for each in draft.get(APPROVED))
    draft = _without_fulfilled_choices(draft.put(APPROVED, every), works)
    records = _records(Gazetteer(draft.get(NETWORK)), works, f"Marked as done in {frozen.name}")
    return add_deliveries(draft, records, progress, keep_both=True)


def _without_fulfilled_choices(draft: Snapshot, works: pd.DataFrame) -> Snapshot:
    """A pin or a commitment that is carried out would otherwise be paid for again."""
    gazetteer, laid = Gazetteer(draft.get(NETWORK)), laid_on(draft.get(NETWORK), works)
    fulfilled = []
    for position, choice in enumerate(draft.get(CHOICES)):
        same = laid[(laid["year"] == choice.year) & (laid["treatment"] == choice.treatment)]
        if len(same) and np.isin(gazetteer.sections(choice.place), same["section"]).all():
            fulfilled.append(position)
    return remove_choices(draft, fulfilled) if fulfilled else draft


def _records(gazetteer: Gazetteer, works: pd.DataFrame, label: str) -> list[Delivery]:
    """By chainage where there is any, so that the records outlive a new sectioning."""
    by_id = [project for project, rows in works.groupby("project_id") if gazetteer.place_of(rows).section_ids]
    on_chainage = ~works["project_id"].isin(by_id)
    what = ["date", "treatment", "treatment_class"]
    tables = (
        works.loc[on_chainage, ["route", "direction", "lane", "from_m", "to_m", *what]],
        works.loc[~on_chainage, ["section_id", *what]],
    )
    return [
        Delivery(
            label, "", "treatments", rows.reset_index(drop=True).assign(row=np.arange(len(rows), dtype="int32") + 1)
        )
        for rows in tables
        if len(rows)
    ]

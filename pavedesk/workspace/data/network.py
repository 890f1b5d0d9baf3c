"""The files that a project keeps, and the network that is derived from them."""

import dataclasses
import hashlib
from collections.abc import Sequence
from functools import cache, partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import pyarrow as pa

from pavedesk.domain.network import READINGS, Network
from pavedesk.domain.schema import conform
from pavedesk.importing.aligning.alignment import Alignment, Source
from pavedesk.importing.aligning.copies import carried_over
from pavedesk.importing.aligning.corrections import corrects
from pavedesk.importing.aligning.edits import Edits
from pavedesk.importing.aligning.footprints import any_at_once, earlier_neighbours
from pavedesk.importing.aligning.typed_readings import APPLIED, with_typed_readings
from pavedesk.importing.delivery import Delivery
from pavedesk.referencing.sectioning import Sectioning
from pavedesk.runtime.errors import Action, Refusal, Remedy
from pavedesk.runtime.progress import Part, Progress
from pavedesk.runtime.sharing import runner_for
from pavedesk.works.inference import with_inferred_works
from pavedesk.workspace.data.adjustments import with_adjustments
from pavedesk.workspace.data.typed_inspections import with_load_shares
from pavedesk.workspace.state.slots import IMPORTS, INDICATORS, NETWORK, RESTORES, Imported, indicators_of
from pavedesk.workspace.state.snapshot import Slot, Snapshot


class Correction(Refusal):
    """A delivery gives other values for what the project holds already. Ask whether it replaces them."""


class Conflict(Refusal):
    """Two deliveries of one import give different values for the same place and date."""


SECTIONING = Slot("sectioning", Sectioning, Sectioning)
EDITS = Slot("edits", Edits, cache(Edits))
# Readings that only repeat the survey before. They are derived with the network, and are not among its own.
CARRIED_OVER = Slot("carried-over", pd.DataFrame, cache(lambda: conform(pd.DataFrame(), READINGS)))
# Where each typed reading counts, and what it replaced. It is derived with the network too.
TYPED = Slot("typed-readings", pd.DataFrame, cache(lambda: conform(pd.DataFrame(), APPLIED)))

# The latest of each network that is in memory, so that an edit or a view does not lay all the files out again.
_alignments: WeakKeyDictionary[Network, Alignment] = WeakKeyDictionary()


def deliveries(snapshot: Snapshot) -> list[Delivery]:
    """As they were imported, oldest first."""
    return [snapshot.get(imported.slot) for imported in snapshot.get(IMPORTS)]


def alignment(snapshot: Snapshot) -> Alignment:
    """The project's deliveries, placed on its sections."""
    sources = [Source(snapshot.get(each.slot), each.snap, each.replaces, each.batch) for each in snapshot.get(IMPORTS)]
    aligned = Alignment(sources, snapshot.get(SECTIONING), snapshot.get(EDITS), indicators_of(snapshot))
    if network := snapshot.find(NETWORK):
        if earlier := _alignments.get(network):
            aligned.reuse(earlier)
        _alignments[network] = aligned
    return aligned


def rebuild(draft: Snapshot, progress: Progress, aligned: Alignment | None = None) -> Snapshot:
    """Derive the network afresh from the kept deliveries, the sectioning and the engineer's edits.

    `aligned` is the draft's `alignment`, from a caller that needs its steps too.
    """
    aligned = aligned or alignment(draft)
    network, surveys = aligned.network(Part(progress, 0, 0.75)), aligned.layout.surveys
    pa.default_memory_pool().release_unused()  # of the sections' text, which was copied on the way
    network = dataclasses.replace(network, indicators=indicators_of(draft), restores=draft.get(RESTORES))
    if not aligned.edits.counts_copies and (copied := carried_over(network, surveys)).any():
        draft = draft.put(CARRIED_OVER, network.readings[copied].reset_index(drop=True))
        network = dataclasses.replace(network, readings=network.readings[~copied])
    else:
        draft = draft.drop(CARRIED_OVER)
    if len(aligned.edits.readings):
        typed = aligned.placeable(aligned.edits.readings.reset_index(names="entry"))
        network, applied = with_typed_readings(network, typed, aligned.layout)
        draft = draft.put(TYPED, applied)
    else:
        draft = draft.drop(TYPED)
    return with_network(with_adjustments(draft, aligned), network, Part(progress, 0.75, 1), aligned)


def with_network(draft: Snapshot, network: Network, progress: Progress, aligned: Alignment | None = None) -> Snapshot:
    """The draft with this as the network of its files and edits, and with the works that its readings show."""
    network = with_load_shares(draft, network, draft.get(EDITS).readings, draft.get(TYPED))
    network = with_inferred_works(network, Part(progress, 0, 0.6))
    if aligned := aligned or _alignments.get(draft.get(NETWORK)):
        _alignments[network] = aligned
    progress.report(0.6, "Saving")
    return draft.put(NETWORK, network, made_from=[IMPORTS, SECTIONING, EDITS, INDICATORS, RESTORES])


def add_deliveries(draft: Snapshot, deliveries: Sequence[Delivery], progress: Progress, **options: Any) -> Snapshot:
    """Keep the deliveries and align them. `options` are those of `keep_deliveries`."""
    kept = keep_deliveries(draft, deliveries, Part(progress, 0, 0.2), **options)[0]
    return draft if kept is draft else rebuild(kept, Part(progress, 0.2, 1))


def keep_deliveries(
    draft: Snapshot,
    deliveries: Sequence[Delivery],
    progress: Progress,
    *,
    section_length_m: float | None = None,
    snap: bool = False,
    replace: bool = False,
    keep_both: bool = False,
) -> tuple[Snapshot, list[int]]:
    """A draft that keeps the deliveries and is yet to be rebuilt, and each one's position among its IMPORTS.

    What the project holds already changes nothing. Raises Correction where some correct earlier ones, unless they are
    to `replace` those, or `keep_both` says that they are separate runs, to be averaged.
    """
    before = draft.get(IMPORTS)
    batch = max((each.batch for each in before), default=0) + 1
    kept, fresh = list(before), dict[str, tuple[Imported, Delivery]]()
    described = _all_described(deliveries, snap, replace, Part(progress, 0, 0.4))
    for imported, delivery in zip(described, deliveries, strict=True):
        if (at := next((i for i, e in enumerate(kept) if e.fingerprint == imported.fingerprint), None)) is not None:
            kept[at] = dataclasses.replace(kept[at], snap=kept[at].snap or imported.snap)
            # Importing the original again as a correction goes back to it.
            later = [each for each in kept[at + 1 :] if each.kind == delivery.kind and each.batch != kept[at].batch]
            if replace and any(each.replaces or corrects(delivery, draft.get(each.slot)) for each in later):
                kept.append(dataclasses.replace(kept.pop(at), replaces=True, batch=batch))
        else:
            fresh.setdefault(imported.fingerprint, (imported, delivery))
    if fresh and not keep_both:
        _refuse_disputes(draft, deliveries, [each for _, each in fresh.values()], replace, Part(progress, 0.4, 0.6))
    new = sorted(fresh.values(), key=lambda pair: (pair[0].name, pair[0].fingerprint))
    draft = draft.put_all([(imported.slot, delivery) for imported, delivery in new], Part(progress, 0.6, 1))
    imports = (*kept, *(dataclasses.replace(imported, batch=batch) for imported, _ in new))

    sectioning = draft.get(SECTIONING)
    recut = section_length_m is not None and (section_length_m != sectioning.length_m or sectioning.method == "ranges")
    if recut:
        draft = draft.put(SECTIONING, Sectioning("grid" if sectioning.method == "grid" else "auto", section_length_m))
    positions = {each.fingerprint: position for position, each in enumerate(imports)}
    draft = draft if imports == before else draft.put(IMPORTS, imports)
    return draft, [positions[each.fingerprint] for each in described]


def remove_imports(draft: Snapshot, positions: Sequence[int], progress: Progress) -> Snapshot:
    """Take imports out, however long ago they came. What they had replaced stands again."""
    imports = draft.get(IMPORTS)
    for position in positions:
        draft = draft.drop(imports[position].slot)
    kept = tuple(imported for position, imported in enumerate(imports) if position not in positions)
    return rebuild(draft.put(IMPORTS, kept), progress)


def import_named(snapshot: Snapshot, name: str) -> int:
    """The position of an import, from its file's name or its number in the list."""
    names = [imported.name for imported in snapshot.get(IMPORTS)]
    found = [at for at, own in enumerate(names) if name in (own, own.rpartition(" (")[0], str(at + 1))]
    if len(found) != 1:
        listed = "; ".join(f"{number}: {own}" for number, own in enumerate(names, 1))
        raise Refusal(f"'{name}' does not name one import.", f"Give its number. The project has {listed or 'none'}.")
    return found[0]


def summary(snapshot: Snapshot) -> dict[str, int]:
    """How many sections, readings, works and rejected cells the project has."""
    network = snapshot.get(NETWORK)
    works = network.works[network.works["status"] != "dismissed"]
    return {
        "sections": len(network.sections),
        "readings": len(network.readings),
        "carried_over": len(snapshot.get(CARRIED_OVER)),
        "recorded_works": int((works["source"] == "recorded").sum()),
        "inferred_works": int((works["source"] == "inferred").sum()),
        "rejected": sum(imported.rejected for imported in snapshot.get(IMPORTS)),
    }


def name_of(delivery: Delivery) -> str:
    """Its file, and its sheet where it has one."""
    return f"{delivery.file} ({delivery.sheet})" if delivery.sheet else delivery.file


def _all_described(deliveries: Sequence[Delivery], snap: bool, replaces: bool, progress: Progress) -> list[Imported]:
    def describe(delivery: Delivery, part: Progress) -> Imported:
        part.report(0, f"Keeping {delivery.file}")
        return _described(delivery, snap and delivery.kind == "surveys", replaces)

    run = runner_for(len(each.rows) for each in deliveries)
    return run([partial(describe, each) for each in deliveries], progress)


def _described(delivery: Delivery, snap: bool, replaces: bool) -> Imported:
    rows = delivery.rows
    span = (
        tuple(day.year for day in (rows["date"].min(), rows["date"].max()) if pd.notna(day)) if "date" in rows else ()
    )
    unit = (delivery.chainage_unit or "m") if "from_m" in rows else ""
    holds = len(rows), len(delivery.rejected), span, delivery.indicators, unit
    return Imported(_fingerprint(delivery), name_of(delivery), delivery.kind, *holds, snap, replaces)


def _fingerprint(delivery: Delivery) -> str:
    """The same for the same content, under any file name and in any order of rows."""
    digest = hashlib.sha256(delivery.kind.encode())
    distresses = [delivery.distresses.drop(columns="inspection")] if len(delivery.distresses) else []
    for table in (delivery.rows, delivery.rejected, delivery.vertices, *distresses):
        digest.update(repr(names := sorted(set(table.columns.tolist()) - {"row"})).encode())
        if names and len(table):
            digest.update(np.sort(pd.util.hash_pandas_object(table[names], index=False).to_numpy()).data)
    return digest.hexdigest()[:24]


def _refuse_disputes(
    draft: Snapshot,
    deliveries: Sequence[Delivery],
    fresh: Sequence[Delivery],
    replace: bool,
    progress: Progress,
) -> None:
    """Raises Conflict where two `fresh` deliveries disagree, and Correction where one disagrees with the project."""
    held = alignment(draft)
    if not any_at_once(fresh, [each.delivery for each in held.sources]):
        return
    # Counties, posts and blocks are judged over all files, so places are compared as they will be aligned.
    together = dataclasses.replace(held, sources=[*held.sources, *map(Source, deliveries)])
    placed = dict(zip(deliveries, together.referenced[len(held.sources) :], strict=True))
    new = [placed[delivery] for delivery in fresh]
    for at, earlier in enumerate(earlier_neighbours(new)):
        progress.report(at / len(new))
        _refuse_conflicts(new[at], [new[other] for other in earlier])
    _ask_about_corrections(new, [] if replace else together.standing[: len(held.sources)])


def _refuse_conflicts(delivery: Delivery, companions: Sequence[Delivery]) -> None:
    for other in companions:
        same_workbook = other.file == delivery.file and other.sheet != delivery.sheet
        if not same_workbook and (corrects(delivery, other) or corrects(other, delivery)):
            raise Conflict(
                f"{name_of(other)} and {name_of(delivery)} give different values for the same place and date, and "
                "nothing says which is right.",
                Remedy(Action.REPLACE_IN_TURN),
            )


def _ask_about_corrections(deliveries: Sequence[Delivery], standing: Sequence[Delivery]) -> None:
    corrected = [
        f"{name_of(delivery)} gives other values than {name_of(held)}"
        for delivery in deliveries
        if (held := next((held for held in reversed(standing) if corrects(delivery, held, standing)), None))
    ]
    if corrected:
        others = "".join(f" {text}, too." for text in corrected[1:])
        text = f"{corrected[0]}, which the project holds, for the same place and date.{others}"
        raise Correction(text, Remedy(Action.REPLACE))

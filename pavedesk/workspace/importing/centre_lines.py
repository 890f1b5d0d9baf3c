"""Attaching a GIS's centre lines to the sections that a project has. It gains no section and no reading."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from pavedesk.domain.wording import counted
from pavedesk.importing.aligning.centre_lines import cut
from pavedesk.importing.line_matching import placed_lines
from pavedesk.importing.parsing.cells import CellSheet
from pavedesk.importing.readers import reader_for
from pavedesk.referencing.rows import among
from pavedesk.reports.columns import Column
from pavedesk.reports.workbook import Sheet
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import SILENT, Part, Progress
from pavedesk.workspace.data.network import alignment, keep_deliveries, rebuild
from pavedesk.workspace.importing.sources import with_sources
from pavedesk.workspace.state.slots import NETWORK
from pavedesk.workspace.state.snapshot import Snapshot

ATTACH = "Attach centre lines"

_NAMED = 8
_FAR_OFF = 1.5  # between a section's length and its line's


@dataclass(frozen=True, eq=False)
class Attached:
    draft: Snapshot
    account: list[str]
    counts: dict[str, int]
    unmatched: Sheet  # every line and section that is left over, or doubtful


def layer_fields(path: Path, progress: Progress) -> dict[str, list[str]]:
    """By the name of each of the file's layers of lines, its fields."""
    return {each.name: [name for row in each.rows(0, 1) for name in row] for each in _line_layers(path, progress)}


def _line_layers(path: Path, progress: Progress) -> list[CellSheet]:
    if not path.is_file():
        raise Refusal(f"There is no file {path}.", "Check its name.")
    sheets = reader_for(path).read(path, "", progress)
    drawn = [each for each in sheets if each.lengths_m is not None and (each.lengths_m > 0).any()]
    if not drawn:
        raise Refusal(f"{path.name} has no lines.", "Choose a shapefile, GeoPackage or GeoJSON file of centre lines.")
    return drawn


def _line_layer(path: Path, layer: str, progress: Progress) -> CellSheet:
    drawn = _line_layers(path, progress)
    if len(chosen := [each for each in drawn if layer.casefold() in ("", each.name.casefold())]) != 1:
        raise Refusal(f"{path.name} has the layers {', '.join(each.name for each in drawn)}.", "Name one of them.")
    return chosen[0]


def attach_lines(
    snapshot: Snapshot,
    path: Path,
    progress: Progress = SILENT,
    *,
    columns: Mapping[str, str] | None = None,
    unit: str = "",
    layer: str = "",
) -> Attached:
    """By id, or by route and measure. `columns` names fields by role, and the others are found by their values."""
    before = snapshot.get(NETWORK)
    if before.sections.empty:
        raise Refusal("The project has no sections to attach lines to.", "Import the layer instead, or a survey first.")
    placed = placed_lines(_line_layer(path, layer, Part(progress, 0, 0.3)), before.sections, columns or {}, unit)
    draft, (position,) = keep_deliveries(snapshot, [placed.delivery], Part(progress, 0.3, 0.4), keep_both=True)
    aligned = alignment(draft)
    _, middles, used = cut(aligned.layout, aligned.standing[position])
    drawn = middles["length_m"].set_axis(aligned.layout.sections["section_id"].take(middles.index))
    ids = before.sections["section_id"]
    if not (reached := among(ids, drawn.index)).any():
        raise Refusal(f"No line of {path.name} lies on any section, going by {placed.how}.", "Check those fields.")
    draft = with_sources(rebuild(draft, Part(progress, 0.4, 1), aligned), [path])

    ratio = ids.map(drawn) / before.sections["length_m"]
    lists = {
        "Lines that match no section": placed.names.drop(used).replace("", "(empty)"),
        "Sections that got no line": ids[~reached],
        "Sections whose line is far longer or shorter than they are": ids[np.abs(np.log(ratio)) > np.log(_FAR_OFF)],
    }
    counts = {"lines": len(placed.names), "lines_matched": len(used), "sections": len(ids)}
    counts["sections_matched"] = int(reached.sum())
    account = [
        f"{len(used):,} of {counted(len(placed.names), 'line')} matched, by {placed.how}.",
        f"{reached.sum():,} of {counted(len(ids), 'section')} got a line.",
        *(f"{what}: {len(names):,} ({_some(names)})." for what, names in lists.items() if len(names)),
    ]
    if measured := int((reached & before.sections["length_m"].isna()).sum()):
        account.append(f"Sections that had no length, and now have their line's: {measured:,}.")
    table = pd.concat([pd.DataFrame({"what": what, "name": names}) for what, names in lists.items()])
    columns_shown = [Column("what", "Finding"), Column("name", "Line or section")]
    return Attached(draft, account, counts, Sheet("Unmatched", table.reset_index(drop=True), columns_shown))


def _some(names: pd.Series) -> str:
    distinct = names.unique()
    return ", ".join(distinct[:_NAMED]) + ", …" * (len(distinct) > _NAMED)

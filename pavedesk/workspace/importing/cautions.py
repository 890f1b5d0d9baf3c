"""What of the files does not count, or not as meant: the part of the checks that is quick enough for every import."""

import numpy as np
import pandas as pd

from pavedesk.domain.network import PLACE
from pavedesk.domain.surfaces import not_understood
from pavedesk.importing.aligning.alignment import Alignment
from pavedesk.importing.checks.findings import rows_text
from pavedesk.referencing.locator import ROUTE, STATION, Locator, placing
from pavedesk.referencing.own_sections import AGENCY_ID
from pavedesk.referencing.roads import ROAD, numbered
from pavedesk.referencing.rows import among, source_rows, text_of
from pavedesk.referencing.sectioning import is_derived
from pavedesk.workspace.data.adjustments import adjustment_lines, former_ids
from pavedesk.workspace.data.network import CARRIED_OVER, alignment
from pavedesk.workspace.state.slots import CATALOGUE, IMPORTS, NETWORK
from pavedesk.workspace.state.snapshot import Snapshot


def cautions(snapshot: Snapshot, aligned: Alignment | None = None) -> list[str]:
    """A sentence for each kind of row that does not count. `aligned` is the snapshot's, if it is at hand."""
    imports, network = snapshot.get(IMPORTS), snapshot.get(NETWORK)
    if network.readings.empty:
        return adjustment_lines(snapshot)
    positions = [at for at, each in enumerate(imports) if each.kind != "surveys"]
    standing = (aligned or alignment(snapshot)).standing if positions else []
    others = {at: standing[at] for at in positions}
    lines, everywhere = adjustment_lines(snapshot), Locator(network.sections)
    if count := len(snapshot.get(CARRIED_OVER)):
        lines.append(f"Readings that only repeat the survey before, and do not count: {count:,}.")
    listed = source_rows([each.rows for each in others.values() if each.kind == "sections"])["section_id"]
    listed, ids = listed[listed != ""], network.sections.get(AGENCY_ID, network.sections["section_id"])
    if len(listed) and (count := int((~is_derived(network.sections[~among(ids, listed)])).sum())):
        lines.append(f"Surveyed sections that are in no sections file: {count:,}.")
    known = pd.concat([listed, former_ids(snapshot)])
    for at, delivery in others.items():
        rows = source_rows([delivery.rows])
        # An id of a sections file may have given way to another sectioning, and stations need not all be used.
        rows = rows[~among(rows["section_id"], known) & (placing(rows) != STATION)]
        place, places = numbered(rows.assign(district=text_of(rows, "district")), [*PLACE, "district"])
        # Whether a whole route has any section shows in one section of each road, which is far quicker.
        by_route = len(places) and (placing(places) == ROUTE).all() and (network.sections["street"] == "").all()
        roads = [*ROAD, "district", "part"]
        locator = Locator(network.sections.drop_duplicates(roads, ignore_index=True)) if by_route else everywhere
        reached = np.bincount(locator.pieces(places)["at"], minlength=len(places)) > 0
        if count := int(np.sum(~reached[place])):
            lines.append(f"{rows_text(count)} of {imports[at].name} {'lies' if count == 1 else 'lie'} on no section.")
    if count := network.works.loc[network.works["treatment_class"] == "unknown", "treatment"].nunique():
        lines.append(f"Work types without a class, which restore nothing: {count:,}.")
    if codes := not_understood(network.sections["pavement_type"].unique(), snapshot.get(CATALOGUE).surfaces):
        lines.append(f"Pavement types that are not understood, and are taken as asphalt: {', '.join(codes[:12])}.")
    return lines

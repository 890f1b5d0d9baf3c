"""What the formats share: each row's shape, and the names of the fields."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pavedesk.domain.network import Lines
from pavedesk.domain.schema import AnyTable
from pavedesk.runtime.caching import cached_property
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import Progress

_ROWS_PER_REPORT = 2000


def require_geometry(sections: np.ndarray, vertices: Lines) -> None:
    """Refuse a layer that a GIS could draw nothing of."""
    if len(sections) and not np.isin(sections, vertices["section"]).any():
        raise Refusal(
            "None of these sections has a centre line or coordinates, so a GIS would have nothing to draw.",
            "Attach centre lines from your GIS, or import a table with each section's latitude and longitude. "
            "Or export a CSV table, and join it to your own layer by section id.",
        )


@dataclass(frozen=True, eq=False)
class Features:
    table: AnyTable
    sections: np.ndarray  # of each row
    vertices: Lines  # sorted by section

    def __post_init__(self) -> None:
        require_geometry(self.sections, self.vertices)

    @cached_property
    def _spans(self) -> list[np.ndarray]:
        return [np.searchsorted(self.vertices["section"].to_numpy(), self.sections, side) for side in ("left", "right")]

    @property
    def remarks(self) -> list[str]:
        """For the user, where some features have no geometry."""
        unplaced = int((self._spans[0] == self._spans[1]).sum())
        text = (
            f"{unplaced:,} of {len(self.table):,} rows have no coordinates, so a GIS lists them but cannot draw them."
        )
        return [text] if unplaced else []

    def by_shape(self) -> dict[str, np.ndarray]:
        """The positions of the rows that are a "line" and a "point". Rows with no shape go with the first."""
        count = self._spans[1] - self._spans[0]
        is_point = count == 1 if (count > 1).any() else np.full(len(count), len(count) > 0)
        kinds = {"line": np.flatnonzero(~is_point), "point": np.flatnonzero(is_point)}
        return {kind: rows for kind, rows in kinds.items() if len(rows)} or {"line": kinds["line"]}

    def shapes(self, rows: np.ndarray, progress: Progress) -> Iterator[list[np.ndarray]]:
        """For each of these rows its lines; or one part of one vertex for a point; or nothing."""
        part, points = self.vertices["part"].to_numpy(), self.vertices[["longitude", "latitude"]].to_numpy().round(7)
        breaks, (firsts, ends) = np.flatnonzero(np.diff(part)) + 1, (each[rows] for each in self._spans)
        spans = firsts, ends, np.searchsorted(breaks, firsts, "right"), np.searchsorted(breaks, ends)
        for done, (first, end, low, high) in enumerate(zip(*(each.tolist() for each in spans), strict=True)):
            if not done % _ROWS_PER_REPORT:
                progress.report(done / len(rows), "Writing")
            edges = pairwise([first, *breaks[low:high].tolist(), end])
            yield [points[start:stop] for start, stop in edges if stop - start > 1 or end - first == 1]

    def records(self, rows: np.ndarray) -> Iterator[tuple[object, ...]]:
        """For each of these rows its values as Python's own, with None for none."""
        table = self.table.iloc[rows]
        table = table.assign(**{name: table[name].dt.date for name in table.select_dtypes("datetime")})
        return zip(*(values.astype(object).where(values.notna(), None) for _, values in table.items()), strict=True)


def distinct_names(wanted: Iterable[str], taken: Iterable[str] = (), most: int = 60) -> list[str]:
    """The names, cut to `most` letters. A GIS ignores case, so one that is then taken ends in a number."""
    used, names = {name.lower() for name in taken}, []
    for stem in wanted:
        name, number = stem[:most], 1
        while name.lower() in used:
            number += 1
            name = f"{stem[: most - len(str(number)) - 1]}_{number}"
        used.add(name.lower())
        names.append(name)
    return names

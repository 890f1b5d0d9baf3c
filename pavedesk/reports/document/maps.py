"""Maps for print: the roads as an SVG drawing, and their names for the page to set in its own type."""

from collections.abc import Iterator, Sequence
from typing import Literal
from unicodedata import east_asian_width

import numpy as np
import pandas as pd
from msgspec import Struct

from pavedesk.domain.geometry import MapGeometry
from pavedesk.domain.units import CONVERSIONS, UnitSystem, distance_unit, shown_unit
from pavedesk.domain.wards import Ward
from pavedesk.reports.document.blocks import Block, File
from pavedesk.reports.document.charts import GREY, round_step

WIDTH = 500  # in points, about that of a page's text
_LETTER = 5.0  # the width of an average one in a name
_MARGIN = 14
_ROW, _NAMES = 13, 80  # of a diagram: a row's height, and the width for its name
_MOST_NAMES = 40
_LEAST_KM = 0.5  # across a map, so that a short street has its neighbours around it


class Stroke(Struct, frozen=True):
    """Give each its own width too, so that none differ by colour alone."""

    label: str  # empty to leave it out of the key
    colour: str
    width: float


class Label(Struct, frozen=True):
    name: str
    x: float
    y: float
    angle: float = 0
    side: Literal["left", "centre", "right"] = "centre"
    strong: bool = False


class Map(Block, frozen=True):
    title: str
    caption: str
    roads: File
    labels: Sequence[Label]
    key: Sequence[Stroke]
    height: float
    framed: bool
    width: float = WIDTH


def ground_map(
    title: str,
    geometry: MapGeometry,
    category: np.ndarray,
    strokes: Sequence[Stroke],
    units: UnitSystem,
    *,
    height: float,
    width: float = WIDTH,
    focus: np.ndarray | None = None,
    names: np.ndarray | None = None,
    first_named: Sequence[str] = (),
    wards: Sequence[Ward] = (),
) -> Map:
    """`category` is each section's position in `strokes`, of which later ones are drawn on top.

    It shows the sections at `focus`, or all. With each section's street in `names`, those in `first_named` are named
    in that order where there is room, and then, on a map with a focus, the streets nearest its middle.
    """
    framed = np.ones(len(geometry.section), dtype=bool) if focus is None else np.isin(geometry.section, focus)
    corners = np.concatenate([geometry.start[framed], geometry.end[framed]])
    low, high = corners.min(axis=0), corners.max(axis=0)
    size = np.array([width, height])
    extent = np.maximum(high - low, _LEAST_KM * size / WIDTH) * (1 if focus is None else 1.15)
    room = size - [0, _MARGIN]  # above the scale bar
    per_km = float(((room - 2 * _MARGIN) / extent).min())

    def placed(points: np.ndarray) -> np.ndarray:
        return np.asarray((points - (low + high) / 2) * [per_km, -per_km] + room / 2)

    start, end = placed(geometry.start), placed(geometry.end)
    seen = ((np.maximum(start, end) >= 0) & (np.minimum(start, end) <= size)).all(axis=1)
    start, end, section = start[seen], end[seen], geometry.section[seen]

    bar, text = _scale(per_km, units)
    shapes = [_outline(placed(ring)) for ward in wards for ring in ward.rings]
    shapes += _roads(start, end, category[section], strokes, "round")
    shapes.append(f'<path d="M10 {height - 12}v4h{bar:.1f}v-4" fill="none" stroke="#22262b" stroke-width="0.8"/>')
    labels = [Label(f"{text}. North is up.", bar + 15, height - 10, side="left")]
    of_wards = [Label(ward.name, x, y, strong=True) for ward in wards for x, y in [placed(ward.middle).tolist()]]
    if names is not None:
        pieces = pd.DataFrame({"name": names[section], "marked": category[section] > 0})
        samples = _sampled(pieces[pieces["marked"] | (focus is not None)], start, end, size)
        labels += _street_names(samples, first_named, size, of_wards, others=focus is not None)
    labels += of_wards
    return Map(title, "", _svg(shapes, width, height), labels, _key(strokes, category[section]), height, True, width)


def route_diagram(
    title: str,
    geometry: MapGeometry,
    category: np.ndarray,
    strokes: Sequence[Stroke],
    units: UnitSystem,
    *,
    rows: np.ndarray,
    span_km: tuple[float, float] | None = None,
    caption: str = "",
) -> Map:
    """The `rows` of a diagram's geometry, one under another, over `span_km` or their whole length."""
    place = pd.Index(rows).get_indexer(diagram_rows(geometry))
    along = np.column_stack([geometry.start[:, 0], geometry.end[:, 0]])
    low, high = span_km or (along[place >= 0].min(), along[place >= 0].max())
    seen = (place >= 0) & (along.max(axis=1) > low) & (along.min(axis=1) < high)
    per_km, foot = (WIDTH - _NAMES - _MARGIN) / max(high - low, 1e-3), _ROW * len(rows) + 6
    x, y = _NAMES + (along[seen].clip(low, high) - low) * per_km, _ROW * (place[seen] + 0.7)

    unit, per_metre = distance_unit(units)
    step = round_step(max(high - low, 1e-3) * 1000 * per_metre / 9)
    ticks = np.arange(np.ceil(low * 1000 * per_metre / step), np.floor(high * 1000 * per_metre / step) + 1) * step
    at = _NAMES + (ticks / per_metre / 1000 - low) * per_km
    shapes = [f'<path d="M{each:.1f} 0V{foot}" stroke="#d9dde3" stroke-width="0.5"/>' for each in at]
    of_piece = category[geometry.section[seen]]
    shapes += _roads(np.column_stack([x[:, 0], y]), np.column_stack([x[:, 1], y]), of_piece, strokes, "butt")
    labels = [
        *(Label(geometry.rows[row][:18], _NAMES - 6, _ROW * (n + 0.7), side="right") for n, row in enumerate(rows)),
        *(Label(f"{round(tick, 6):z,g}", each, foot + 7) for tick, each in zip(ticks, at.tolist(), strict=True)),
        Label({"mi": "Milepost"}.get(unit, unit), _NAMES - 14, foot + 7, side="right"),
    ]
    return Map(title, caption, _svg(shapes, WIDTH, foot + 14), labels, _key(strokes, of_piece), foot + 14, False)


def aspect(geometry: MapGeometry) -> float:
    """The height of all its roads, for a width of 1."""
    across, up = np.maximum(np.ptp(np.concatenate([geometry.start, geometry.end]), axis=0), _LEAST_KM)
    return float(up / across)


def diagram_rows(geometry: MapGeometry) -> np.ndarray:
    """The row of each piece of a diagram."""
    return np.asarray(np.rint(-geometry.start[:, 1]), dtype="int64")


def other_roads(label: str = "", width: float = 0.6) -> Stroke:
    return Stroke(label, f"{GREY}66", width)


def _key(strokes: Sequence[Stroke], drawn: np.ndarray) -> list[Stroke]:
    return [strokes[number] for number in np.unique(drawn) if strokes[number].label]


def _svg(shapes: Sequence[str], width: float, height: float) -> File:
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">'
    return File(f"{opening}{''.join(shapes)}</svg>".encode())


def _outline(ring: np.ndarray) -> str:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in ring)
    return f'<polyline points="{points}" fill="none" stroke="{GREY}" stroke-width="0.6" stroke-dasharray="3 2"/>'


def _roads(start: np.ndarray, end: np.ndarray, kind: np.ndarray, strokes: Sequence[Stroke], cap: str) -> Iterator[str]:
    """A path for each stroke. Pieces that would print alike are drawn once, which keeps a state's map small."""
    pieces = pd.DataFrame(np.rint(np.column_stack([start, end]) * 5).astype("int64")).assign(kind=kind)
    for number, own in pieces.drop_duplicates().groupby("kind"):
        stroke, ends = strokes[number], own.drop(columns="kind").to_numpy().ravel().tolist()
        path = "M%d %dL%d %d" * len(own) % tuple(ends)
        look = f'stroke="{stroke.colour}" stroke-width="{5 * stroke.width}" stroke-linecap="{cap}"'
        yield f'<path transform="scale(0.2)" fill="none" {look} d="{path}"/>'


def _scale(per_km: float, units: UnitSystem) -> tuple[float, str]:
    """The length of a scale bar in points, and on the ground."""
    metres = 1000 * 25 / per_km
    unit = distance_unit(units)[0] if metres > 300 else shown_unit("m", units)[0]
    length = round_step(metres / CONVERSIONS["m"][unit])
    return length * CONVERSIONS["m"][unit] / 1000 * per_km, f"{length:,g} {unit}"


def _sampled(pieces: pd.DataFrame, start: np.ndarray, end: np.ndarray, size: np.ndarray) -> pd.DataFrame:
    """A row every few points along the pieces, within the frame, with its `point` and direction as complex numbers.

    `turned` is the direction squared, which is the same whichever way a piece was drawn, and so can be averaged.
    """
    first, along = (each[pieces.index] @ [1, 1j] for each in (start, end - start))
    counts = np.clip(np.abs(along) // 4, 0, 400).astype("int64") + 1
    piece = np.repeat(np.arange(len(counts)), counts)
    share = (np.arange(len(piece)) - np.repeat(counts.cumsum() - counts, counts) + 0.5) / counts[piece]
    points, turned = first[piece] + along[piece] * share, along**2 / np.maximum(np.abs(along), 1e-9) / counts
    return pieces.take(piece).assign(point=points, turned=turned[piece])[_inside(points, size)].reset_index(drop=True)


def _inside(points: np.ndarray, size: np.ndarray) -> np.ndarray:
    return np.asarray((points.real > 6) & (points.real < size[0] - 6) & (points.imag > 6) & (points.imag < size[1] - 6))


def _street_names(
    samples: pd.DataFrame, first: Sequence[str], size: np.ndarray, standing: Sequence[Label], *, others: bool
) -> list[Label]:
    """Each along its street, as near its middle as it can stand clear of other names and of the marked roads."""
    marked = np.unique(samples.loc[samples["marked"], "point"].to_numpy().round())
    samples = samples[samples["name"] != ""]
    nearest = np.abs(samples["point"] - size @ [0.5, 0.5j]).groupby(samples["name"]).min().sort_values(kind="stable")
    order = dict.fromkeys([*(name for name in first if name in nearest.index), *(nearest.index if others else ())])
    taken, labels, streets = np.arange(0, 160, 6) + 1j * (size[1] - 10), [], samples.groupby("name")
    for each in standing:
        taken = np.append(taken, complex(each.x, each.y) + _LETTER * np.arange(-len(each.name), len(each.name) + 1) / 2)
    for name in list(order)[:_MOST_NAMES]:
        street = streets.get_group(name)
        for middle, direction, covered in _places_for(name, street["point"].to_numpy(), street["turned"].to_numpy()):
            clear = (
                np.abs(covered[:, None] - each).min(initial=gap) >= gap for each, gap in ((taken, 10), (marked, 5))
            )
            if _inside(covered, size).all() and all(clear):
                angle, strong = float(np.angle(direction, deg=True)), others and bool(street["marked"].any())
                labels.append(Label(name, middle.real, middle.imag, angle, strong=strong))
                taken = np.append(taken, covered)
                break
    return labels


def _places_for(name: str, points: np.ndarray, turned: np.ndarray) -> Iterator[tuple[complex, complex, np.ndarray]]:
    """On both sides of a street, from its middle outwards: a name's middle and direction, and points along it."""
    half = _LETTER * sum(2 if east_asian_width(letter) in "WF" else 1 for letter in name) / 2
    for point in points[np.argsort(np.abs(points - points.mean()), kind="stable")][:: len(points) // 16 + 1]:
        direction = np.exp(0.5j * np.angle(turned[np.abs(points - point) <= half].sum()))
        for middle in (point - 8j * direction, point + 8j * direction):
            yield complex(middle), direction, middle + direction * np.linspace(-half, half, int(half) // 2 + 2)

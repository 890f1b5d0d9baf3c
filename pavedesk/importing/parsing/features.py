"""A map layer's features: their attributes as a sheet, and their centre lines in WGS 84."""

import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd

from pavedesk.domain.units import CONVERSIONS
from pavedesk.importing.parsing.cells import CellColumn, CellSheet, cell_text, check_size
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import Progress

Lines = list[np.ndarray]  # of one feature: each part's x and y, and a line's measure M where it has one
Feature = tuple[Mapping[str, object], Lines]

_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError, struct.error)


@contextmanager
def refusing_damage(path: Path, *errors: type[Exception]) -> Iterator[None]:
    """Turns what a malformed layer raises, and these errors of its format's library, into a refusal."""
    malformed: tuple[type[Exception], ...] = (*_MALFORMED, *errors)
    try:
        yield
    except malformed as error:
        raise Refusal(
            f"{path.name} cannot be read as a map layer: it is damaged, or of another format.",
            "Export it again from your GIS.",
        ) from error


def as_point(parts: Lines) -> Lines:
    """An area or a cluster of points stands as one point: the way around it is no centre line, and no length."""
    points = np.concatenate([np.zeros((0, 2)), *(part[:, :2] for part in parts)])
    return [(points.min(axis=0, keepdims=True) + points.max(axis=0, keepdims=True)) / 2] if len(points) else []


def unit_by_length(spans: np.ndarray, ground_m: np.ndarray) -> str:
    """The unit in which differences of measure are the lengths on the ground. Empty if they are in none."""
    known = (spans > 0) & (ground_m > 0)
    ratio = np.median(ground_m[known] / spans[known]) if known.any() else np.nan
    return next((unit for unit in ("m", "km", "mi", "ft") if abs(ratio / CONVERSIONS["m"][unit] - 1) < 0.05), "")


def layer_sheet(file: str, name: str, features: Iterator[Feature], system: str, progress: Progress) -> CellSheet:
    """A row for each feature. `system` is its coordinate system, or empty for WGS 84."""
    from pyproj import Geod

    records: list[Mapping[str, object]] = []
    lines, owners = [np.zeros((0, 2))], [(0, 0)]
    for own, parts in features:
        if not len(records) % 2000:
            progress.report(0.5)
        records.append(own)
        lines += parts
        owners += [(len(records) + 1, part) for part in range(len(parts))]
    fields = list(dict.fromkeys(field for record in records for field in record))
    check_size(file, rows=len(records), columns=len(fields))
    columns = [CellColumn.of([field, *(cell_text(record.get(field)) for record in records)]) for field in fields]

    sizes = list(map(len, lines))
    row, part = np.repeat(np.array(owners), sizes, axis=0).T
    longitude, latitude = _in_wgs84(file, np.concatenate([line[:, :2] for line in lines]), system)
    steps = Geod(ellps="WGS84").inv(longitude[:-1], latitude[:-1], longitude[1:], latitude[1:])[2]
    joined = (row[1:] == row[:-1]) & (part[1:] == part[:-1])
    lengths = np.bincount(row[1:][joined] - 1, steps[joined], minlength=len(records) + 1)
    vertices = pd.DataFrame({"row": row, "part": part, "longitude": longitude, "latitude": latitude}).dropna()
    measures = np.full(len(row), np.nan)
    if measured := [line[:, 2] for line in lines if line.shape[1] > 2]:
        measures[np.repeat([line.shape[1] > 2 for line in lines], sizes)] = np.concatenate(measured)
    if unit := unit_by_length(np.abs(np.diff(measures))[joined], steps[joined]):
        vertices["measure_m"] = measures[vertices.index] * CONVERSIONS["m"][unit]
    return CellSheet(file, name, columns, vertices=vertices, lengths_m=np.where(lengths > 0, lengths, np.nan))


def _in_wgs84(file: str, points: np.ndarray, system: str) -> tuple[np.ndarray, np.ndarray]:
    from pyproj import Transformer
    from pyproj.exceptions import ProjError

    longitude, latitude = points.T
    remedy = "Export it from your GIS with its coordinate system (for a shapefile, the .prj file), or in WGS 84."
    if system.strip() and len(points):
        try:
            longitude, latitude = Transformer.from_crs(system, "EPSG:4326", always_xy=True).transform(*points.T)
        except ProjError as error:
            raise Refusal(f"{file} is in a coordinate system that is not known.", remedy) from error
    if (np.abs(longitude) > 180).any() or (np.abs(latitude) > 90).any():
        raise Refusal(f"{file} has coordinates that are not degrees, and no coordinate system that fits.", remedy)
    return longitude, latitude

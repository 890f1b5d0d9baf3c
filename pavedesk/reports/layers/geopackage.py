"""GeoPackage, with the style in QGIS's table `layer_styles`."""

import re
import struct
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

import numpy as np

from pavedesk.reports.layer_features import Features, distinct_names
from pavedesk.reports.layers.style import qgis_style
from pavedesk.runtime.progress import Progress

_WGS84 = 4326
_LITTLE_ENDIAN, _ENVELOPE = 1, 2  # flags
_POINT, _LINE, _LINES = 1, 2, 5  # WKB types
_TYPES = {"f": "DOUBLE", "i": "INTEGER", "b": "BOOLEAN", "M": "DATE"}
_ADD_STYLE = "INSERT INTO layer_styles VALUES (NULL, '', '', ?, 'geom', 'Condition', ?, '', '', 1, '', '', NULL)"
_STYLE_TEXTS = "f_table_catalog f_table_schema f_table_name f_geometry_column styleName styleQML styleSLD description"


def write_geopackage(path: Path, features: Features, about: Mapping[str, str], progress: Progress) -> str:
    """A new file. Points beside lines get a layer of their own. Gives the first layer's style."""
    from fudgeo import Field, GeoPackage

    table, package = features.table, GeoPackage.create(path, flavor="EPSG")
    names = distinct_names((re.sub(r"[\"'\[\]`,\x00-\x1f]", " ", name) for name in table), taken=("fid", "geom"))
    fields = [Field(name, _TYPES.get(dtype.kind, "TEXT")) for name, dtype in zip(names, table.dtypes, strict=True)]
    description, styles = "\n".join(f"{topic}: {text}" for topic, text in about.items()), []
    with closing(package.connection) as database:
        database.execute("PRAGMA user_version = 10200")  # nothing newer is used, and older GIS programs warn of 1.4
        style_fields = [*(Field(name, "TEXT") for name in _STYLE_TEXTS.split()), Field("useAsDefault", "BOOLEAN")]
        more = [Field("owner", "TEXT"), Field("ui", "TEXT"), Field("update_time", "DATETIME")]
        package.create_table("layer_styles", [*style_fields, *more], pk_name="id")
        for layer, (shape, rows) in zip(("sections", "section_points"), features.by_shape().items(), strict=False):
            kind, system = "MULTILINESTRING" if shape == "line" else "POINT", package.spatial_references[_WGS84]
            made = package.create_feature_class(
                layer, system, kind, fields=fields, description=description, spatial_index=False, geom_name="geom"
            )
            shapes = map(_geometry, features.shapes(rows, progress))
            styles.append(qgis_style(shape, dict(zip(names, table, strict=True))))
            with database:
                database.executemany(
                    f"INSERT INTO {layer} VALUES (NULL, ?{', ?' * len(names)})",
                    ((each, *record) for each, record in zip(shapes, features.records(rows), strict=True)),
                )
                database.execute(
                    _ADD_STYLE,
                    (layer, styles[-1]),
                )
            made.add_spatial_index()
    return styles[0]


def _geometry(parts: list[np.ndarray]) -> bytes | None:
    """As section 2.1.3 of the standard has it: a header, with a line's envelope, and then little-endian WKB."""
    if not parts:
        return None
    if len(parts[0]) == 1:
        return struct.pack("<2sBBiBI2d", b"GP", 0, _LITTLE_ENDIAN, _WGS84, 1, _POINT, *parts[0][0])
    x, y = np.concatenate(parts).T.tolist()
    header = struct.pack("<2sBBi4d", b"GP", 0, _LITTLE_ENDIAN | _ENVELOPE, _WGS84, min(x), max(x), min(y), max(y))
    lines = (struct.pack("<BII", 1, _LINE, len(part)) + part.astype("<f8").tobytes() for part in parts)
    return b"".join([header, struct.pack("<BII", 1, _LINES, len(parts)), *lines])

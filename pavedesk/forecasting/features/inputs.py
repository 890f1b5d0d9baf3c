"""The table that learned models read: what was known about a section at one of its readings."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pavedesk.domain.network import DRIVERS, LAYERS, SECTIONS, YEARLY, Network
from pavedesk.domain.treatments import PAVING_CLASSES
from pavedesk.forecasting.features.history import History, latest_before, taken
from pavedesk.forecasting.results import Recipe
from pavedesk.measurements.pci.method import LOAD_SHARE

_DESCRIPTIONS = {
    "pavement_type": "Pavement type",
    "road_class": "Road class",
    "district": "District",
    "subgrade": "Subgrade soil",
    "latitude": "Latitude",
    "longitude": "Longitude",
}
_MOST_CLASSES = 60  # text with more values than this is a name or a remark, not a class
_MANY_ROWS = 100


def offered(network: Network, name: str, left_out: Collection[str] = ()) -> dict[str, str]:
    """The optional inputs that this network has for forecasting an indicator: name -> label."""
    left_out = set(left_out)
    found = {"age": "Age (years)"} if len(network.works) or network.sections["construction_date"].notna().any() else {}
    found |= {f"last_{other}": known.heading() for other, known in network.measured.items() if other != name}
    if (network.sections["site"] != "").any() or (network.sections["route"] != "").any():
        found["neighbours"] = "Neighbouring sections' trends"
    labels = DRIVERS | LAYERS | _DESCRIPTIONS
    own = {column for column in _attributes(network) if _input_name(column) not in left_out}
    idle = {column for column in own & set(network.yearly) if not _tells_sections_apart(network.yearly, column)}
    idle |= {column for column in own & set(network.sections) if _counts_rows(network.sections[column])}
    idle.add(LOAD_SHARE)  # worked out with the PCI for treatment triggers, and not a column that a file gave
    for table in (network.yearly, network.sections):
        for column in table:
            if (column in own or column in labels) and column not in idle and _informative(table[column]):
                found.setdefault(_input_name(column), labels.get(column, column))
    return {key: label for key, label in found.items() if key not in left_out}


def attribute_inputs(columns: Iterable[str]) -> tuple[str, ...]:
    """The names, as inputs, of columns that a user named."""
    return tuple(column if is_attribute(column) else _input_name(column) for column in columns)


def is_attribute(input_name: str) -> bool:
    return input_name.startswith("attribute:")


def unused_inputs(network: Network, recipe: Recipe) -> tuple[str, ...]:
    """What the recipe leaves out, and the files' own columns that it does not add.

    Nothing says what such a column means, or when it was filled in: it may tell a backtest the answer.
    """
    return (*recipe.left_out, *sorted(set(map(_input_name, _attributes(network))) - set(recipe.added)))


def _attributes(network: Network) -> set[str]:
    own = (set(network.yearly) - set(YEARLY)) | (set(network.sections) - set(SECTIONS))
    return own - set(DRIVERS | LAYERS | _DESCRIPTIONS)


def _tells_sections_apart(yearly: pd.DataFrame, column: str) -> bool:
    """A run number or an export date tells only surveys apart. It would teach which years were bad."""
    known = yearly.loc[yearly[column].notna() & (yearly[column] != ""), ["year", column]]
    varies = known[column] != known.groupby("year")[column].transform("first")
    return bool(known.loc[varies, "year"].nunique() > known["year"].nunique() / 2)


def _counts_rows(values: pd.Series) -> bool:
    """Nothing that is measured rises from each section to the next along a whole network."""
    many = pd.api.types.is_numeric_dtype(values) and len(values) >= _MANY_ROWS
    return bool(many and (values.diff().iloc[1:] > 0).all())


def _input_name(column: str) -> str:
    """A file's own columns are marked, so that none can take the name of another input."""
    return column if column in DRIVERS | LAYERS | _DESCRIPTIONS else f"attribute:{column}"


def _informative(column: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(column):
        return bool(column.notna().any() and column.min() < column.max())
    return not pd.api.types.is_datetime64_any_dtype(column) and 1 < column.nunique() <= _MOST_CLASSES


def known_at(history: History, rows: np.ndarray, column: str) -> pd.Series:
    """A column of `yearly` or `sections` as it stood in the year of each row."""
    network, section = history.network, history.section[rows]
    if column not in network.yearly:
        return network.sections[column].iloc[section].reset_index(drop=True)
    values = network.yearly[column]
    known = (values.notna() & (values != "")).to_numpy()
    sections, years = network.yearly["section"].to_numpy()[known], network.yearly["year"].to_numpy()[known]
    return pd.Series(
        values.array[known].take(latest_before(sections, years, section, history.year[rows]), allow_fill=True)
    )


@dataclass(frozen=True, eq=False)
class Inputs:
    """Which inputs a model was given and how their classes are numbered, so that any history gives the same columns."""

    optional: dict[str, str]  # name -> label
    classes: dict[str, tuple[str, ...]]  # of text inputs: the table holds positions in these
    labels: dict[str, str]  # of every column of `table`

    def drivers(self, history: History, rows: np.ndarray) -> pd.DataFrame:
        """The optional inputs alone, as floats, NaN where unknown."""
        columns = {}
        for name in self.optional:
            if name == "age":
                columns["age"] = history.age[rows]
                columns["since_works"] = history.t[rows] - history.worked[rows]
                kinds = [history.last_works((kind,), rows) == history.worked[rows] for kind in PAVING_CLASSES]
                columns["last_works"] = np.select(kinds[::-1], range(len(kinds))[::-1], np.nan)
            elif name.startswith("last_"):
                other = name.removeprefix("last_")
                columns[name] = taken(history.others[other].value, history.other_rows(other, rows))
            elif name != "neighbours":
                columns[name] = self.column(history, rows, name)
        return pd.DataFrame(columns, index=range(len(rows)), dtype="float64")

    def column(self, history: History, rows: np.ndarray, name: str) -> np.ndarray:
        """An input that comes from the files' own columns."""
        values = known_at(history, rows, name.removeprefix("attribute:"))
        if name not in self.classes:
            return np.asarray(values.to_numpy("float64", na_value=np.nan))
        codes, texts = pd.factorize(values)
        known = np.append(pd.Index(self.classes[name]).get_indexer(texts.astype("str")), -1)[codes]
        return np.where(known < 0, np.nan, known)

    def table(self, history: History, rows: np.ndarray) -> pd.DataFrame:
        """The section's own readings up to each row, and the optional inputs, in stored units."""
        before = history.earlier(rows, 1)
        own = {
            "last": history.value[rows],
            "previous": taken(history.value, before),
            "gap": history.t[rows] - taken(history.t, before),
            "trend": straight_line(history, rows)[1],
            "readings": rows - history.cycle_start[rows] + 1.0,
        }
        return pd.concat([pd.DataFrame(own), self.drivers(history, rows)], axis=1)


def inputs_for(network: Network, name: str, left_out: tuple[str, ...] = ()) -> Inputs:
    indicator = network.indicators[name]
    optional = offered(network, name, left_out)
    classes: dict[str, tuple[str, ...]] = {}
    labels = {key: label for key, label in optional.items() if key != "neighbours"}
    for key in optional:
        if key == "age":
            classes["last_works"] = PAVING_CLASSES
            labels |= {"since_works": "Years since any works", "last_works": "Class of the last works"}
        elif key != "neighbours" and not key.startswith("last_"):
            column = key.removeprefix("attribute:")
            values = (network.yearly if column in network.yearly else network.sections)[column]
            if not pd.api.types.is_numeric_dtype(values):
                classes[key] = tuple(sorted({str(text) for text in values.dropna().unique()} - {""}))
    unit = f" ({indicator.unit})" if indicator.unit else ""
    own = {
        "last": f"Last reading{unit}",
        "previous": f"Reading before the last{unit}",
        "gap": "Years between the last two readings",
        "trend": f"Recent trend ({indicator.unit or 'points'} a year)",
        "readings": "Readings since works",
    }
    return Inputs(optional, classes, own | labels)


def straight_line(history: History, rows: np.ndarray, count: int = 5) -> tuple[np.ndarray, np.ndarray]:
    """The least-squares line through the cycle's last readings: its value at each row, and its slope.

    Where they span under a year, the value is their mean and the slope is NaN.
    """
    recent = history.earlier(rows, np.arange(count)[:, None])
    t, value = taken(history.t, recent) - history.t[rows], taken(history.value, recent)
    middle, mean = np.nanmean(t, axis=0), np.nanmean(value, axis=0)
    spread = np.where(np.nanmin(t, axis=0) <= -0.99, np.nansum((t - middle) ** 2, axis=0), np.nan)
    slope = np.nansum((t - middle) * (value - mean), axis=0) / spread
    return mean - np.nan_to_num(slope) * middle, slope

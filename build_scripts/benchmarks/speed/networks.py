"""Synthetic networks, and files of awkward shapes. They measure cost, and say nothing of accuracy."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import shapefile
import xlsxwriter
from pyproj import CRS

YEARS = range(2016, 2025, 2)
_WIDE_COLUMNS, _WORKBOOK_ROWS = 900, 1_000_000
_PER_CONTRACT = 10  # sections that are paved together


class Size(NamedTuple):
    sections: int  # of 100 m
    per_route: int
    by_chainage: bool  # a state's vehicles report by chainage, and a town's inspectors PCI by section

    @property
    def indicator(self) -> str:
        return "iri" if self.by_chainage else "pci"

    @property
    def budget(self) -> int:
        return 500 * self.sections


SIZES = {
    "town": Size(1500, 10, by_chainage=False),
    "state": Size(13_300, 200, by_chainage=True),
    "ten-states": Size(133_000, 200, by_chainage=True),
}


def write_inputs(folder: Path, size: Size) -> None:
    """The network in `network`, and beside it the files that the other steps name."""
    rng = np.random.default_rng(0)
    (network := folder / "network").mkdir()
    places = _places(size.sections, size.per_route)
    route = np.arange(size.sections) // size.per_route
    inventory = places.assign(
        Section="S" + places.index.astype("str"),
        District="District " + pd.Series(route % 6 + 1).astype("str"),
        Class=np.array(["Arterial", "Collector", "Local"])[route % 3],
        Surface="Asphalt",
        **{"Width (m)": 7.5},
    ).rename(columns={"Class": "Road class"})
    inventory.to_csv(network / "sections.csv", index=False)
    _write_lines(folder / "lines", inventory, route)

    contract = np.arange(size.sections) // _PER_CONTRACT
    pace = rng.lognormal(0, 0.25, contract[-1] + 1)[contract] * rng.lognormal(0, 0.15, size.sections)
    age, works = rng.integers(0, 20, contract[-1] + 1), []
    for year in YEARS:
        paved = rng.random(len(age)) < age / 70
        age = np.where(paved, 1, age + YEARS.step)
        # Every other contract goes unrecorded.
        recorded = inventory.loc[paved[contract] & (contract % 2 == 0), ["Section"]]
        works.append(recorded.assign(Date=f"{year - 1}-08-15", Treatment="Mill and overlay"))
        wear = pace * age[contract] * rng.lognormal(0, 0.07, size.sections)
        if size.by_chainage:
            survey = places.assign(**_vehicle_readings(wear))
        else:
            survey = inventory[["Section"]].assign(PCI=(99 * np.exp(-0.5 * (wear / 18) ** 1.35)).round())
        survey.assign(Date=f"{year}-06-15").to_csv(network / f"survey_{year}.csv", index=False)
    pd.concat(works).to_csv(network / "works.csv", index=False)

    along = np.arange(0, size.sections * 2, 0.25)
    profile = pd.DataFrame({"Distance (m)": along, "Elevation (mm)": rng.normal(0, 0.3, len(along)).cumsum().round(2)})
    profile.to_csv(folder / "profile.csv", index=False)
    _write_shapes(folder, size.sections, rng)


def _places(count: int, per_route: int, length: int = 100) -> pd.DataFrame:
    route, position = np.divmod(np.arange(count), per_route)
    names = "R" + pd.Series(route + 1).astype("str")
    return pd.DataFrame({"Route": names, "From (m)": length * position, "To (m)": length * (position + 1)})


def _vehicle_readings(wear: np.ndarray) -> dict[str, np.ndarray]:
    readings = {"IRI (m/km)": 0.9 + 0.09 * wear, "Rut (mm)": 2 + 0.5 * wear, "Cracking (%)": (0.8 * wear).clip(max=100)}
    return {header: values.round(2) for header, values in readings.items()}


def _write_lines(path: Path, inventory: pd.DataFrame, route: np.ndarray) -> None:
    path.with_suffix(".prj").write_text(CRS.from_epsg(32615).to_wkt("WKT1_ESRI"))
    with shapefile.Writer(path) as lines:
        lines.field("Section", "C", 12)
        lines.field("Year", "N")
        lines.field("PCI", "N")
        east, north = 400_000 + inventory["From (m)"] + 21_000 * (route % 8), 4_600_000 + 150 * (route // 8)
        for number, (name, x, y) in enumerate(zip(inventory["Section"], east, north.tolist(), strict=True)):
            lines.line([[(x, y), (x + 50, y + 4), (x + 100, y)]])
            lines.record(name, YEARS[-1], 20 + number * 7 % 80)


def _write_shapes(folder: Path, sections: int, rng: np.random.Generator) -> None:
    """One survey, in the shapes that cost more than their size suggests."""

    def survey(count: int, per_route: int, length: int = 100) -> pd.DataFrame:
        readings = _vehicle_readings(rng.uniform(0, 25, count))
        return _places(count, per_route, length).assign(Date=f"{YEARS[-1]}-06-15", **readings)

    (plain := survey(min(sections, _WORKBOOK_ROWS), 200)).to_csv(folder / "plain.csv", index=False)
    survey(len(plain), 2).to_csv(folder / "short_routes.csv", index=False)
    (folder / "small").mkdir()
    for number, rows in plain.groupby(plain.index // max(15, len(plain) // 1000)):
        rows.to_csv(folder / "small" / f"part_{number}.csv", index=False)
    for name, shown, divisor in (("plain", "0.00", 1), ("percent", "0.00%", 100)):
        with xlsxwriter.Workbook(folder / f"{name}.xlsx", {"constant_memory": True}) as book:
            sheet, style = book.add_worksheet(), book.add_format({"num_format": shown})
            sheet.write_row(0, 0, list(plain))
            for number, (*cells, cracking) in enumerate(plain.itertuples(index=False), 1):
                sheet.write_row(number, 0, cells)
                sheet.write(number, len(cells), cracking / divisor, style)

    count = max(1500, sections // 20)
    fields = {
        f"Field {number}": rng.uniform(0, 500, count).round(1) if number % 3 else rng.choice(list("ABCDE"), count)
        for number in range(_WIDE_COLUMNS)
    }
    (wide := survey(count, 200).join(pd.DataFrame(fields))).to_csv(folder / "wide.csv", index=False)
    survey(wide.size // plain.shape[1], 2000, length=10).to_csv(folder / "narrow.csv", index=False)

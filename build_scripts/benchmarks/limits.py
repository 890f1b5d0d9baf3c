"""Try every stated limit at its edge, on synthetic inputs: at the limit it works, and one past it is refused quickly.

    python build_scripts/benchmarks/limits.py [NAME ...] [--light] [--memory-gb 12] [--seconds 600]

Each side runs in a new process, under a cap on its memory and its processor time. A refusal must name the limit, and
take at most `--refusal-seconds` of processor time. It ends with status 1 if any side was wrong. It needs Linux.
"""

import argparse
import contextlib
import io
import os
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import xlsxwriter
from PIL import Image

from pavedesk.cli.main import REFUSED
from pavedesk.cli.main import main as pavedesk

PROJECT = "roads.pavedesk"
TOWN = "../town.pavedesk"  # made once, beside the folders of the cases
IMPORT = f"import {PROJECT} in.csv"
PLAN = f"plan {PROJECT} --budget 2M --output out.csv"
# The map's background has no command, so it is opened as the window opens it.
OPEN_BACKGROUND = """
import pathlib, sys
from pavedesk.charts.maps.background import open_background
from pavedesk.runtime.errors import Refusal
try:
    open_background(pathlib.Path("in.tif"))
except Refusal as refusal:
    print(refusal, file=sys.stderr)
    sys.exit(2)
"""


class Case(NamedTuple):
    limit: int
    refusal: str  # words of the refusal, so that one for another cause does not pass
    prepare: Callable[[int], str | list[str]]  # writes inputs of that size here, and gives a command or Python's words
    heavy: bool = False


class Outcome(NamedTuple):
    status: int
    message: str
    cpu: float
    peak_gb: float


def set_up(*commands: str) -> None:
    for command in commands:
        with contextlib.redirect_stdout(io.StringIO()):
            if pavedesk(shlex.split(command)):
                raise RuntimeError(f"pavedesk {command} was refused")


def on_town(command: Callable[[int], str]) -> Callable[[int], str]:
    def prepare(count: int) -> str:
        if not Path(TOWN).exists():
            set_up(f"demo {TOWN} --town", f"train {TOWN}")
        shutil.copy(TOWN, PROJECT)
        return command(count)

    return prepare


def survey(rows: int, *, metres: int = 100, per_route: int = 1000) -> pd.DataFrame:
    route, place = np.divmod(np.arange(rows), per_route)
    return pd.DataFrame(
        {
            "Route": "R" + pd.Series(route).astype("str"),
            "From (m)": place * metres,
            "To (m)": (place + 1) * metres,
            "Year": 2022,
            "IRI (m/km)": np.random.default_rng(0).uniform(1, 4, rows).round(2),
        }
    )


def streets(count: int) -> pd.DataFrame:
    ids = [f"S{number}" for number in range(count)]
    return pd.DataFrame({"Section": ids, "Year": 2022, "PCI": 30 + np.arange(count) % 20, "Length (m)": 200})


def widened(table: pd.DataFrame, columns: int) -> pd.DataFrame:
    names = [f"Note {number}" for number in range(columns - table.shape[1])]
    values = np.random.default_rng(0).integers(0, 10, (len(table), len(names)), dtype="int8")
    return table.join(pd.DataFrame(values, columns=names))


def written(table: pd.DataFrame, command: str = IMPORT) -> str:
    pyarrow.csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), "in.csv")
    return command


def pad(name: str, size: int, filler: bytes) -> None:
    with Path(name).open("ab") as file:
        file.write(filler * (size - file.tell()))


def file_bytes(size: int) -> str:
    written(survey(size // 1000).assign(Remark="x" * 965))
    pad("in.csv", size, b"\n")
    return IMPORT


def unpacked_bytes(size: int) -> str:
    table = survey(size // 10_000).assign(Remark="x" * 9700)
    with xlsxwriter.Workbook("in.xlsx", {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([table.columns, *table.itertuples(index=False)]):
            sheet.write_row(row, 0, cells)
    with zipfile.ZipFile("in.xlsx", "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(size - sum(entry.file_size for entry in archive.infolist())))
    return f"import {PROJECT} in.xlsx"


def tables(count: int) -> str:
    table = survey(5).drop(columns="Route").to_csv(index=False)
    Path("in.csv").write_text("\n".join(f"Route: R{number}\n{table}" for number in range(count)))
    return IMPORT


def indicators(count: int) -> str:
    names = pd.DataFrame({"Indicator": ["PCI", *(f"Item {number}" for number in range(count - 1))]})
    return written(streets(50).rename(columns={"PCI": "Value"}).merge(names, how="cross"))


def chainage(metres: int) -> str:
    return written(survey(1).assign(**{"From (m)": metres - 100, "To (m)": metres}))


def sections(count: int) -> str:
    return written(survey(count))


def pieces(count: int) -> str:
    """Runs over the same 1,000 sections, and one shorter run for what is left."""
    ends = np.minimum(count - np.arange(0, count, 1000), 1000) * 100
    table = survey(len(ends)).assign(**{"Route": "R0", "From (m)": 0, "To (m)": ends})
    return written(table, f"{IMPORT} --unit 'From (m)=m' --unit 'To (m)=m'")  # rows this long are asked about


def workbook_rows(count: int) -> str:
    set_up(sections(count))
    return f"export {PROJECT} surveys --output out.xlsx"


def shapefile_fields(count: int) -> str:
    def export(table: pd.DataFrame, name: str) -> str:
        set_up(written(table.assign(Latitude=45.0, Longitude=-93.0), f"import {name} in.csv"))
        return f"export {name} sections --output out.shp"

    plain = streets(50)
    set_up(export(plain, "plain.pavedesk"))
    usual = (int.from_bytes(Path("out.dbf").read_bytes()[8:10], "little") - 33) // 32  # from the header's length
    return export(widened(plain, plain.shape[1] + count - usual), PROJECT)


def profile(step_mm: int = 250, channels: int = 2) -> str:
    names = ["LElev.", "RElev.", *["Other"] * (channels - 2)]
    header = (
        f"ERDFILEV2.00\n{channels}, 4000, -1, 1, 5, {step_mm / 1000}, -1,\n"
        f"SHORTNAM{''.join(name.ljust(8) for name in names)}\nUNITSNAM{'mm      ' * channels}\nXUNITS  m\nEND"
    )
    heights = np.random.default_rng(0).normal(0, 0.5, (4000, channels)).cumsum(axis=0)
    np.savetxt("in.erd", heights, fmt="%.3f", header=header, comments="")
    return f"import {PROJECT} in.erd --route A1 --date 2022"


def with_picture(size: int, command: str) -> str:
    Image.effect_noise((1200, 1200), 64).save("in.png")
    pad("in.png", size, b"\0")
    return command


def background(pixels: int) -> list[str]:
    place = {33550: (1.0, 1.0, 0.0), 33922: (0.0, 0.0, 0.0, 494e3, 4706e3, 0.0), 34735: (1, 1, 0, 1, 3072, 0, 1, 32619)}
    Image.new("RGB", (10_000, -(-pixels // 10_000)), "grey").save("in.tif", tiffinfo=place)
    return ["-c", OPEN_BACKGROUND]


def add_treatments(count: int) -> str:
    """Fills the catalogue, which starts with eight, and gives the command that adds the last."""
    *earlier, last = (
        f"programme {PROJECT} catalogue --treatment T{number} --class major --cost {number}/m2 --spacing 2 --pci 0:90"
        for number in range(9, count + 1)
    )
    set_up(*earlier)
    return last


def largest_plan(years: int) -> str:
    set_up(add_treatments(20), f"programme {PROJECT} settings --most-works 5 --look-ahead 10 --most-phases 10")
    return f"{PLAN} --years {years}"


def funds(count: int) -> str:
    return PLAN + "".join(f" --fund 'district:Ward {number}=100k:Fund {number}'" for number in range(1, count + 1))


def groups(count: int) -> str:
    table = streets(2 * count).assign(District=[f"D{number % count}" for number in range(2 * count)])
    set_up(written(table), f"train {PROJECT}", PLAN)
    return f"budget {PROJECT} plans --by district --output out.csv"


def crew_sheets(count: int) -> str:
    set_up(PLAN)
    ids = pd.read_csv("out.csv")["project_id"].unique()
    return f"crew-sheets {PROJECT} --output out.pdf " + " ".join(f"--id {ids[number]}" for number in range(count))


def last_year(ahead: int) -> str:
    set_up(f"export {PROJECT} surveys --output out.csv")
    latest = pd.read_csv("out.csv", parse_dates=["date"])["date"].max().year
    return f"forecast {PROJECT} --from {latest + ahead} --years 1 --output out.csv"


def study(rows: int = 300, columns: int = 6) -> str:
    load, structure = np.divmod(np.arange(rows), 10)
    rut = np.sqrt(load) * (1 + structure) + np.random.default_rng(0).normal(0, 0.1, rows)
    table = widened(pd.DataFrame({"Rut": rut, "Structure": structure, "Load": load}), columns)
    return written(table, "study table in.csv --target Rut --group Structure --order Load --model extra-trees")


def layers(count: int) -> str:
    return f"study formula --temperature 20 --loads 1e7 --layers {';'.join(['10/0.7/1.5'] * count)}"


def option(words: str) -> Callable[[int], str]:
    """A command on the town, with the number in place of `{}`."""
    command, _, options = words.partition(" ")
    return on_town(f"{command} {PROJECT} {options}".format)


CASES = {
    "file-bytes": Case(10**9, "bytes, and the limit", file_bytes, heavy=True),
    "unpacked-bytes": Case(10**9, "once unpacked", unpacked_bytes, heavy=True),
    "file-rows": Case(15_000_000, "rows, and the limit", lambda n: written(survey(n - 1, metres=10)), heavy=True),
    "file-columns": Case(1000, "columns, and the limit", lambda n: written(widened(survey(200), n))),
    "file-cells": Case(
        100_000_000, "cells, and the limit", lambda n: written(widened(survey(-(-n // 1000) - 1), 1000)), heavy=True
    ),
    "tables-in-a-sheet": Case(500, "more tables", tables),
    "indicators-in-a-column": Case(60, "indicators, and the limit", indicators),
    "chainage-m": Case(20_000_000, "past the limit", chainage),
    "profile-step-mm": Case(610, "apart", profile),
    "profile-channels": Case(100, "channels", lambda n: profile(channels=n)),
    "sections": Case(2_000_000, "sections, and the limit", sections, heavy=True),
    "pieces": Case(40_000_000, "fall onto sections", pieces, heavy=True),
    "indicator-name": Case(
        40, "at most 40", on_town(lambda n: f"indicator {PROJECT} {'a' * n} --range 0 9 --worse lower")
    ),
    "workbook-rows": Case(1_048_000, "Excel's limit", workbook_rows, heavy=True),
    "shapefile-fields": Case(255, "255 fields", shapefile_fields),
    "photo-bytes": Case(
        10**7, "10 MB", on_town(lambda n: with_picture(n, f"record {PROJECT} --route 'Mill Street' --photo in.png"))
    ),
    "logo-bytes": Case(2 * 2**20, "2 MB", on_town(lambda n: with_picture(n, f"preferences {PROJECT} --logo in.png"))),
    "background-pixels": Case(85_000_000, "85 million", background),
    "forecast-years": Case(30, "to 30", option("forecast --years {} --output out.csv")),
    "forecast-reach": Case(30, "forecast's limit", on_town(last_year)),
    "alert-years": Case(30, "to 30", option("alerts --years {} --output out.csv")),
    "curve-age": Case(100, "100", option("curves --indicator pci --set 0=100 {}=10")),
    "plan-years": Case(20, "to 20", on_town(lambda n: f"{PLAN} --years {n}")),
    "plan-years-with-all-limits": Case(20, "to 20", on_town(largest_plan)),
    "treatments": Case(20, "limit is 20", on_town(add_treatments)),
    "funds": Case(4, "limit is 4", on_town(funds)),
    "budget": Case(10**15, "limit is", option("plan --budget {} --output out.csv")),
    "groups": Case(200, "200 groups", groups),
    "crew-sheets": Case(500, "at most 500", on_town(crew_sheets)),
    "scenario-years": Case(40, "to 40", option("scenario --years {}")),
    "scenario-works-year": Case(40, "limit of 40", option("scenario --treat major:year={}")),
    "change-years": Case(100, "limit of 100", option("scenario --change rain=+10%:for={}")),
    "classes": Case(12, "to 12", option("scenario --discretiser joint --classes {0} --driver-classes {0}")),
    "study-rows": Case(200_000, "study's limit", study, heavy=True),
    "study-columns": Case(200, "study's limit", lambda n: study(columns=n)),
    "formula-layers": Case(30, "30 layers", layers),
}


def prepared(name: str, count: int, folder: str) -> list[str]:
    os.chdir(folder)
    command = CASES[name].prepare(count)
    return ["-m", "pavedesk", *shlex.split(command)] if isinstance(command, str) else command


def attempt(name: str, count: int, scratch: str, memory_gb: float, seconds: int) -> Outcome:
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (int(memory_gb * 1e9),) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        # In a process of its own, or its memory would count in the peak of every later one.
        with ProcessPoolExecutor(1) as pool:
            words = pool.submit(prepared, name, count, folder).result()
        with subprocess.Popen(
            [sys.executable, *words], cwd=folder, preexec_fn=cap, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        ) as process:
            message = process.stderr.read().decode(errors="replace")
            _, status, usage = os.wait4(process.pid, 0)
    return Outcome(os.waitstatus_to_exitcode(status), message, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e6)


def holds(name: str, scratch: str, caps: argparse.Namespace) -> bool:
    """Whether both sides are right. Prints the limit's row of the table, and what went wrong."""
    case = CASES[name]
    at, past = (attempt(name, count, scratch, caps.memory_gb, caps.seconds) for count in (case.limit, case.limit + 1))
    works = "works" if at.status == 0 else "FAILS"
    refused = "refused" if past.cpu <= caps.refusal_seconds else "SLOW"
    if past.status != REFUSED or case.refusal not in past.message:
        refused = "NOT REFUSED"
    cells = (name, f"{case.limit:,}", works, f"{at.cpu:.1f}", f"{at.peak_gb:.1f}", refused, f"{past.cpu:.1f}")
    print(f"| {' | '.join(cells)} |", flush=True)
    wrong = [outcome for verdict, outcome in ((works, at), (refused, past)) if verdict.isupper()]
    for outcome in wrong:
        print(f"{name}: status {outcome.status}: {outcome.message[-600:]}", file=sys.stderr, flush=True)
    return not wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: all of {', '.join(CASES)}")
    parser.add_argument("--light", action="store_true", help="leave out the cases that take minutes or gigabytes")
    parser.add_argument("--memory-gb", type=float, default=12)
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--refusal-seconds", type=float, default=10)
    args = parser.parse_args()
    if unknown := set(args.names) - set(CASES):
        parser.error(f"no such case: {', '.join(sorted(unknown))}")

    names = args.names or [name for name, case in CASES.items() if not (args.light and case.heavy)]
    print("| Limit | Size | At it | Processor seconds | Peak GB | Past it | Processor seconds |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        held = [holds(name, scratch, args) for name in names]
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Time every command, and every panel and main action of the window, on synthetic networks.

    python build_scripts/benchmarks/speed [--sizes town state ten-states] [--skip self-test ...] [--output FILE.csv]

Each time is also given against a baseline of the same run: for a command, reading the network's files with pandas in a
new process; for an import, the plainest file that holds as much; for the window, one repaint. `growth` is the time at
ten states against that at one. It ends with status 1 if anything failed, or a command has no timing. It needs POSIX.
"""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Collection, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd
from networks import SIZES, write_inputs
from steps import Step, steps_for

from pavedesk.cli.main import COMMANDS


def run(step: Step, folder: Path, limit: float) -> Iterator[dict[str, object]]:
    """The step's timings, from a new process."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen([sys.executable, *step.words], cwd=folder, stdout=out, stderr=errors)
        (watch := threading.Timer(limit, os.kill, (process.pid, signal.SIGKILL))).start()
        _, status, usage = os.wait4(process.pid, 0)
        watch.cancel()
        seconds, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
        if step.name == "window":
            out.seek(0)
            yield from map(json.loads, out)
        timing = {"seconds": seconds, "cpu": cpu, "peak_gb": usage.ru_maxrss / 1e6}
        if status:
            errors.seek(0)
            timing = {"failure": errors.read().decode(errors="replace")[-400:] or f"ended after {seconds:.0f} s"}
        yield {"feature": step.name, "baseline": step.baseline, **timing}


def measure(size: str, skipped: Collection[str], limit: float, keep: Path | None) -> pd.DataFrame:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        (folder := (keep or Path(scratch)) / size).mkdir(parents=True)
        # In a process of its own, or its memory would count in the peak of every later one.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_inputs, folder, SIZES[size]).result()
        for step in steps_for(SIZES[size]):
            for row in () if {step.name, step.command} & set(skipped) else run(step, folder, limit):
                print(
                    size, row["feature"], row.get("failure") or f"{row['cpu']:.2f} s CPU", file=sys.stderr, flush=True
                )
                rows.append(row)
    table = pd.DataFrame(rows, columns=["feature", "seconds", "cpu", "stall", "peak_gb", "baseline", "failure"])
    baseline = table.set_index("feature").reindex(table["baseline"])
    return table.assign(
        size=size, ratio=table["seconds"] / baseline["seconds"].array, cpu_ratio=table["cpu"] / baseline["cpu"].array
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", nargs="+", choices=list(SIZES), default=list(SIZES))
    parser.add_argument("--skip", nargs="+", default=[], metavar="NAME", help="commands or features, such as window")
    parser.add_argument("--limit", type=float, default=900, help="seconds after which a step is ended, and fails")
    parser.add_argument("--output", type=Path, help="also write the table here")
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave the files there")
    args = parser.parse_args()
    for size in args.sizes:
        if untimed := set(COMMANDS) - {step.command for step in steps_for(SIZES[size])}:
            sys.exit(f"These commands have no timing in steps.py: {', '.join(sorted(untimed))}.")

    table = pd.concat([measure(size, args.skip, args.limit, args.keep) for size in args.sizes], ignore_index=True)
    at_one_state = table["feature"].map(table[table["size"] == "state"].set_index("feature")["seconds"])
    table["growth"] = (table["seconds"] / at_one_state).where(table["size"] == "ten-states")
    if args.output:
        table.to_csv(args.output, index=False)
    for size, own in table.groupby("size", sort=False):
        shown = own[["feature", "seconds", "cpu", "stall", "peak_gb", "ratio", "cpu_ratio", "baseline", "growth"]]
        print(f"\n{size}: {SIZES[size].sections:,} synthetic sections")
        print(shown.dropna(axis=1, how="all").to_string(index=False, na_rep="", float_format="{:.2f}".format))
    failed = table[table["failure"].notna()]
    for row in failed.itertuples():
        print(f"\nFailed: {row.feature}, at {row.size}\n{row.failure}")
    return int(len(failed) > 0)


if __name__ == "__main__":
    sys.exit(main())

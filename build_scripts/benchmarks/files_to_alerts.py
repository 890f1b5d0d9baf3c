"""Time the whole job on a folder of CSV files, beside merely reading them with pandas.

python build_scripts/benchmarks/files_to_alerts.py FOLDER
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path


def seconds(*words: str | Path) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, *words], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    files = sorted(Path(sys.argv[1]).glob("*.csv"))
    read = seconds("-c", "import sys, pandas; [pandas.read_csv(f) for f in sys.argv[1:]]", *files)
    with tempfile.TemporaryDirectory() as folder:
        steps = {"import": files, "train": [], "alerts": ["--output", Path(folder, "alerts.xlsx")]}
        project = Path(folder, "network.pavedesk")
        times = {name: seconds("-m", "pavedesk", name, project, *words) for name, words in steps.items()}
    for name, value in (times | {"total": sum(times.values())}).items():
        print(f"{name:8}{value:6.1f} s{value / read:6.1f} × reading")


if __name__ == "__main__":
    main()

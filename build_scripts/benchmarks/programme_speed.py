"""Time ten years of works by each method on a copy of a trained project, beside listing its alerts.

python build_scripts/benchmarks/programme_speed.py PROJECT BUDGET
"""

import shutil
import sys
import tempfile
from pathlib import Path

from files_to_alerts import seconds


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        words = [shutil.copy(sys.argv[1], folder), "--years", "10", "--output", Path(folder, "out.csv")]
        alerts = seconds("-m", "pavedesk", "alerts", *words)
        for method in ("optimal", "worst-first", "benefit-cost"):
            taken = seconds("-m", "pavedesk", "plan", *words, "--budget", sys.argv[2], "--method", method)
            print(f"{method:14}{taken:6.1f} s{taken / alerts:6.1f} × alerts")


if __name__ == "__main__":
    main()

"""Time the window on a trained project: opening, the common actions, and the longest stall during jobs.

    python build_scripts/benchmarks/window_speed.py PROJECT

It works on a copy. An action is timed until its result is painted, and `stall` is the longest that the window could
not answer meanwhile. Each time is also given as a multiple of one repaint of the whole window, in the same run.
"""

import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

REPEATS = 5


def measure(project: Path) -> None:
    started = time.perf_counter()
    from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer

    from pavedesk.domain.limits import Limits
    from pavedesk.gui.application import application
    from pavedesk.gui.main_window import MainWindow
    from pavedesk.workspace.alerts import set_limits
    from pavedesk.workspace.slots import LIMITS

    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(project.parent))
    application()
    window = MainWindow()
    session, rows = window.session, {}
    session.failed.connect(lambda error: sys.exit(f"failed: {error!r}"))

    def timed(action: Callable[[], object], until: Callable[[], bool] = lambda: True) -> tuple[float, float]:
        loop, timer, ticks = QEventLoop(), QTimer(interval=2), [time.perf_counter()]

        def tick() -> None:
            if finished := until():
                window.repaint()
            ticks.append(time.perf_counter())
            if finished:
                timer.stop()
                loop.quit()

        timer.timeout.connect(tick)
        action()
        timer.start()
        loop.exec()
        return ticks[-1] - ticks[0], max(late - early for early, late in pairwise(ticks))

    def repeated(name: str, action: Callable[[int], object], until: Callable[[], bool] = lambda: True) -> None:
        runs = [timed(lambda number=number: action(number), until) for number in range(REPEATS)]
        rows[name] = statistics.median(total for total, _ in runs), max(stall for _, stall in runs)

    def idle() -> bool:
        return session.runner.is_idle and not session.foreground

    timed(window.show)
    rows["window up"] = time.perf_counter() - started, 0.0
    _, stall = timed(lambda: window.projects.open(project), lambda: idle() and window.docks.in_use() is not None)
    rows["project usable, from the start"] = time.perf_counter() - started, stall
    repeated("repaint", lambda _: None)
    for name in ("map", "forecast", "alerts"):
        rows[f"first look at {name}"] = timed(lambda name=name: window.docks.bring_up(name), idle)

    alerts = window.docks.docks["alerts"].panel
    table, ids = alerts.table, alerts.table.model.table["section_id"]
    repeated("select", lambda number: table.view.selectRow(number + 1))
    repeated("sort", lambda number: table.view.sortByColumn(1 + 2 * number, Qt.SortOrder.DescendingOrder))
    table.view.sortByColumn(-1, Qt.SortOrder.AscendingOrder)
    repeated("filter", lambda number: table.search.setText(ids.iat[number][: 2 + number]))
    table.search.clear()

    def change_limit(_: int) -> None:
        first, *rest = session.snapshot.get(LIMITS).rules
        limits = Limits((replace(first, limit=first.limit * 0.98), *rest))
        session.edit("Change limits", lambda draft: set_limits(draft, limits))

    repeated("change a limit", change_limit, lambda: alerts.view is not None)
    window.docks.bring_up("model")
    timed(lambda: None, idle)
    rows["train"] = timed(window.docks.docks["model"].panel.steps.train_button.click, idle)

    print(f"{len(session.network.sections):,} sections, {len(ids):,} alerts")
    print(f"{'':32}{'ms':>9}{'repaints':>10}{'stall, ms':>11}")
    for name, (total, stall) in rows.items():
        print(f"{name:32}{1000 * total:9.0f}{total / rows['repaint'][0]:10.1f}{1000 * stall:11.0f}")
    window.close()


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(shutil.copy(sys.argv[1], folder)))


if __name__ == "__main__":
    main()

"""Time the window on a copy of a trained and planned project, and print a line of JSON for each action.

An action is timed until its result is painted and no work is left, and `stall` is the longest that the window could not
answer meanwhile. `stall_cpu` is the most of its own CPU time that went into one stall, which other programs do not
inflate. A repeated action gives its median, and its worst stall. With no display, it is drawn off screen.

Work that a command also times is cancelled after --patience seconds. It then gives its stalls until it has stopped,
but no `seconds`, and what needs its result is left out.
"""

import argparse
import json
import math
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from datetime import date
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple
from unittest.mock import patch

_REPEATS = 5


class Timing(NamedTuple):
    seconds: float | None  # None if it was cancelled
    cpu: float
    stall: float
    stall_cpu: float


class TimedWindow:
    def __init__(self, project: Path, patience: float) -> None:
        started = time.perf_counter(), time.process_time()
        from PySide6.QtCore import QSettings

        from pavedesk.gui.application import application, has_screen, start_window

        if not has_screen():
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(project.parent))
        application()
        self.window, self.folder, self._patience = start_window(project), project.parent, patience
        self.window.resize(1366, 768)
        self.session, self._failures = self.window.session, list[Exception]()
        self.session.failed.connect(self._failures.append)
        self._overview: Any = self.window.docks.docks["overview"].panel
        stalls = self._wait(lambda: None)[2:]
        self._print(
            "open the project", Timing(time.perf_counter() - started[0], time.process_time() - started[1], *stalls)
        )

    def once(self, name: str, action: Callable[[], object]) -> None:
        self._print(name, self._wait(action))

    def long(self, name: str, action: Callable[[], object]) -> bool:
        """False if it was cancelled."""
        self._print(name, timing := self._wait(action, self._patience))
        return timing.seconds is not None

    def repeated(self, name: str, action: Callable[[int], object]) -> None:
        seconds, cpu, *stalls = zip(*(self._wait(partial(action, number)) for number in range(_REPEATS)), strict=True)
        self._print(name, Timing(median(seconds), median(cpu), *map(max, stalls)))

    def export(self, name: str, suffix: str, action: Callable[[], object]) -> None:
        answer = str(self.folder / f"export{suffix}"), ""
        with patch("PySide6.QtWidgets.QFileDialog.getSaveFileName", return_value=answer):
            if self.long(f"export {name}", action):
                Path(answer[0]).unlink()  # which fails if nothing was written
        self.close_dialogs()

    def panel(self, name: str) -> Any:
        self._wait(partial(self.window.docks.bring_up, name))
        return self.window.docks.docks[name].panel

    def close_dialogs(self) -> None:
        from PySide6.QtWidgets import QDialog

        for dialog in self.window.findChildren(QDialog):
            if dialog.isVisible():
                dialog.reject()

    def _wait(self, action: Callable[[], object], patience: float = math.inf) -> Timing:
        from PySide6.QtCore import QEventLoop, Qt, QTimer

        loop, ticks, own, cpu = QEventLoop(), [time.perf_counter()], [time.thread_time()], time.process_time()
        timer, cancelled = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer), list[bool]()

        def tick() -> None:
            # The overview's budget may take minutes, and goes on beside quick actions as it does for a user.
            jobs = self.session.runner.running - ({self._overview.cost_job} if patience == math.inf else set())
            if finished := not jobs and not self.session.foreground:
                self.window.repaint()
            elif ticks[-1] - ticks[0] > patience:
                cancelled.extend(job.cancel() for job in (*self.session.foreground, *jobs))
            ticks.append(time.perf_counter())
            own.append(time.thread_time())
            if finished:
                timer.stop()
                loop.quit()

        timer.timeout.connect(tick)
        action()
        timer.start()
        loop.exec()
        stall, stall_cpu = (max(late - early for early, late in pairwise(each)) for each in (ticks, own))
        return Timing(None if any(cancelled) else ticks[-1] - ticks[0], time.process_time() - cpu, stall, stall_cpu)

    def _print(self, name: str, timing: Timing) -> None:
        found = {"failure": repr(self._failures[0])} if self._failures else timing._asdict()
        self._failures.clear()
        print(json.dumps({"feature": f"window: {name}", "baseline": "window: repaint", **found}), flush=True)


def look_around(timed: TimedWindow) -> None:
    from pavedesk.gui.panels import PANELS
    from pavedesk.workspace.state.section_filter import Filter

    window, session, count = timed.window, timed.session, len(timed.session.network.sections)

    def select_and_filter(name: str) -> None:
        # Far apart, so that tables scroll and the road is another each time.
        timed.repeated(f"select in {name}", lambda number: session.select([count * (2 * number + 1) // 11]))
        district = [Filter({"district": (f"District {number + 1}",)}) for number in range(_REPEATS)]
        timed.repeated(f"filter in {name}", lambda number: session.set_filter(district[number]))
        timed.once(f"clear the filter in {name}", partial(session.set_filter, Filter()))

    timed.once("first explanation", partial(window.docks.bring_up, "explain"))
    timed.long("the budget that holds today's condition", partial(window.docks.bring_up, "overview"))
    timed.repeated("repaint", lambda _: window.grab())  # since `repaint` leaves out tables and charts that are clean
    for name in PANELS:
        look = partial(window.docks.bring_up, name)
        if name in ("next_survey", "scenarios"):
            if not timed.long(f"first look at {name}", look):
                continue
        elif name in ("overview", "explain"):
            timed.panel(name)
        else:
            timed.once(f"first look at {name}", look)
        if name in ("next_survey", "scenarios"):  # each works its whole answer out again
            timed.long(f"select in {name}", partial(session.select, [1 + list(PANELS).index(name)]))
        else:
            select_and_filter(name)


def find_roads(timed: TimedWindow) -> None:
    from PySide6.QtCore import Qt

    from pavedesk.gui.commands import RECORDS

    window, session = timed.window, timed.session
    timed.panel("roads")
    timed.once("open a road", partial(session.open_road, 7))
    timed.once("first search", partial(window.search.setText, "R"))
    timed.repeated("search", lambda number: window.search.setText(f"R{number + 1}"))
    road_map = timed.panel("map")
    box = road_map.map.plot.getViewBox()
    timed.repeated("zoom the map", lambda _: box.scaleBy((0.7, 0.7)))
    timed.repeated("pan the map", lambda _: box.translateBy(x=box.viewRect().width() / 20))
    timed.once("colour the map by the forecast", partial(road_map.theme.setCurrentIndex, 1))
    timed.repeated("change the map's year", lambda _: road_map.year.setValue(road_map.year.value() + 1))
    road_map.theme.setCurrentIndex(0)
    for name in ("roads", "alerts", "checks"):
        table = timed.panel(name).table
        timed.repeated(f"pick a row in {name}", table.view.selectRow)
        timed.repeated(f"sort {name}", partial(_sort, table.view, Qt.SortOrder.DescendingOrder))
        timed.repeated(f"find in {name}", partial(_find, table.search))
        table.search.clear()
    timed.panel("alerts")
    for command in chain.from_iterable(RECORDS):
        if command.module.startswith(("field.", "inspection.")):  # the others begin by asking for a file
            timed.once(f"open {command.name}", partial(command.function, session, window))
            timed.close_dialogs()


def _sort(view: Any, order: object, column: int) -> None:
    view.sortByColumn(column, order)


def _find(box: Any, number: int) -> None:
    box.setText(f"S{number + 1}")


def export(timed: TimedWindow) -> None:
    from pavedesk.gui.panels.data.condition_dialog import show_condition
    from pavedesk.gui.panels.data.exports import export_for_gis

    timed.export("roads as CSV", ".csv", timed.panel("roads").export_button.click)
    timed.export("a GeoPackage", ".gpkg", partial(export_for_gis, timed.session, timed.window))
    alerts = timed.panel("alerts")
    timed.export("alerts as XLSX", ".xlsx", alerts.export_button.click)
    timed.export("a chart", ".png", alerts.chart.ask_to_save)
    programme = timed.panel("programme")
    timed.export("the programme as XLSX", ".xlsx", programme.export_button.click)
    timed.export("the council pack", ".pdf", programme.pack_button.menu().actions()[0].trigger)
    timed.long("open the condition report", partial(show_condition, timed.session, timed.window))
    timed.close_dialogs()


def ask_questions(timed: TimedWindow) -> None:
    programme = timed.panel("programme")
    timed.repeated("pick a project", programme.projects.table.view.selectRow)
    timed.once("show the programme year by year", partial(programme.tabs.setCurrentWidget, programme.by_year))
    programme.more.click()
    timed.once("show the budget meeting", partial(programme.tabs.setCurrentWidget, programme.meeting))
    meeting = programme.meeting.page
    for name in ("needs", "plans", "waiting", "replay", "curve"):
        meeting.setCurrentWidget(page := getattr(meeting, name))
        timed.long(f"budget meeting: {name}", page.button.click)
    if (page := meeting.curve).curve:
        with patch.object(page.rest, "start"):  # as while the slider is still being dragged
            timed.repeated("move the budget slider", lambda number: page.slider.setValue(30 * number + 7))
        timed.long("plan the slider's budget", page.rest.timeout.emit)
    programme.tabs.setCurrentWidget(programme.projects)

    explain = timed.panel("explain")
    timed.long("explain the network", partial(explain.tabs.setCurrentWidget, explain.network_page))
    if (editor := timed.window.docks.docks["scenarios"].panel.editor).answer:
        timed.panel("scenarios")
        timed.long("a scenario", partial(editor.open, "Major works every 5 years"))
    compare = timed.panel("compare")
    with patch.object(compare.models, "values", return_value=("auto",)):
        timed.long("compare models", compare.compare_button.click)
    model = timed.panel("model")
    timed.once("open the model wizard", model.change_button.click)
    timed.long("test the recommended model", model.wizard.recommended_button.click)
    timed.long("show the family curves", partial(model.tabs.setCurrentWidget, model.curves))


def make_changes(timed: TimedWindow, budget: str) -> None:
    from pavedesk.referencing.place import Place
    from pavedesk.workspace.field.readings import record_readings
    from pavedesk.workspace.forecasts.alerts import limits_with, set_limits

    session = timed.session
    indicator = next(iter(session.network.measured.values()))
    usual = float(session.network.readings_of(indicator.name)["value"].median())

    def change_limit(number: int) -> None:
        limit = {indicator.name: usual * (1 + number / 50)}
        session.edit("Change limits", lambda draft: set_limits(draft, limits_with(draft, limit)))

    def type_reading(number: int) -> None:
        place, day = Place((f"S{number}",)), date(session.network.latest_year, 10, 1)
        session.run("Record", lambda draft, job: record_readings(draft, place, day, {indicator.name: usual}, job))
        timed.window.forecast()

    timed.panel("alerts")
    timed.repeated("change a limit", change_limit)
    timed.once("undo", session.undo)
    programme = timed.panel("programme")
    programme.budget.setText(budget)
    timed.long("plan", programme.plan_button.click)
    timed.panel("alerts")
    if timed.long("first typed reading to new alerts", partial(type_reading, 20)):
        timed.long("next typed reading to new alerts", partial(type_reading, 40))


def import_survey(timed: TimedWindow, survey: Path) -> None:
    from pavedesk.gui.import_dialog.dialog import ImportDialog
    from pavedesk.workspace.state.project import Workspace

    timed.session.use(Workspace.new(timed.folder / "imported.pavedesk"))
    if timed.long("read a survey in the import dialog", partial(timed.window.take_files, [survey])):
        (dialog,) = timed.window.findChildren(ImportDialog)
        timed.long("import it", dialog.secondary.click)
    timed.close_dialogs()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("project", type=Path, help="with plain.csv beside it, as networks.py writes it")
    parser.add_argument("budget")
    parser.add_argument("--patience", type=float, default=10, metavar="SECONDS")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copy(args.project, folder))
        with copy.open("r+b") as file:
            os.fsync(file)  # or the first change would wait for the whole copy to reach the disk
        timed = TimedWindow(copy, args.patience)
        try:
            look_around(timed)
            find_roads(timed)
            export(timed)
            ask_questions(timed)
            make_changes(timed, args.budget)
            import_survey(timed, args.project.resolve().with_name("plain.csv"))
        finally:
            timed.window.close()


if __name__ == "__main__":
    main()

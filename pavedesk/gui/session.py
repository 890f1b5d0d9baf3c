"""What the panels share: the open project, the selection, and the ways to change or compute something."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QObject, Signal

from pavedesk.domain.network import Network
from pavedesk.domain.units import UnitSystem
from pavedesk.gui.jobs import Job, JobRunner
from pavedesk.gui.remedies import refusal_text
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import Progress
from pavedesk.storage.project_file import without_waiting
from pavedesk.workspace.filter import RoadSet, shown
from pavedesk.workspace.state.project import Latest, Workspace
from pavedesk.workspace.state.section_filter import Filter
from pavedesk.workspace.state.slots import NETWORK, PREFERENCES
from pavedesk.workspace.state.snapshot import Snapshot

T = TypeVar("T")

Refused = Callable[[Refusal], object]

# So long the window waits for a quick change to be saved, before it leaves that to the background.
PATIENCE_MS = 50


def prepare(snapshot: Snapshot) -> None:
    """For a worker: reads what the GUI thread would otherwise have to wait for."""
    network = snapshot.get(NETWORK)
    if network.measured:
        _ = network.latest_year, network.effective_works


def _prepared(latest: Latest) -> Latest:
    prepare(latest.snapshot)
    return latest


@dataclass(eq=False)
class _Edit:
    workspace: Workspace
    label: str
    use_case: Callable[[Snapshot], Snapshot]
    then: Callable[[], object] | None
    is_saved: bool = False


class Session(QObject):
    changed = Signal()  # there is a new snapshot, perhaps of another project or with another filter
    filter_changed = Signal()
    selection_changed = Signal()
    tables_followed = Signal()  # after either of those two, by which time every table has followed it
    listed_changed = Signal()
    busy_changed = Signal()
    failed = Signal(Exception)  # the window shows it
    said = Signal(str)  # a passing message
    exported = Signal(Path)
    files_wanted = Signal()
    forecast_wanted = Signal()
    panel_wanted = Signal(str)
    road_wanted = Signal()  # the page of the section in focus

    def __init__(self, workspace: Workspace, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.filter = Filter()
        self.listed: RoadSet | None = None  # what the list of roads is narrowed to
        self.runner = JobRunner(self)
        self.selection = np.empty(0, dtype="int64")  # section positions, the one in focus first
        self.foreground: dict[Job, str] = {}  # the jobs that the status bar shows, and their labels
        self._changing: list[Job] = []  # the first runs and the rest wait, so that each builds on the one before
        self._started: Job | None = None  # the last of them that was started
        self._edits: deque[_Edit] = deque()  # that wait for the one that is being saved
        self._saving: Job | None = None

    @property
    def snapshot(self) -> Snapshot:
        """With the filter, for views and exports. A change is handed the project without it."""
        return self.workspace.snapshot.filtered(self.filter)

    @property
    def network(self) -> Network:
        return self.snapshot.get(NETWORK)

    @property
    def units(self) -> UnitSystem:
        return self.snapshot.get(PREFERENCES).units

    @property
    def section(self) -> int | None:
        """The position of the section in focus."""
        return int(self.selection[0]) if len(self.selection) else None

    @property
    def is_changing(self) -> bool:
        return bool(self._changing or self._saving)

    def is_selected(self, sections: np.ndarray) -> np.ndarray:
        # Comparing with each of a few is quicker than the table that numpy would make.
        return np.isin(sections, self.selection, kind="sort" if len(self.selection) < 10 else None)

    def select(self, sections: np.ndarray | list[int]) -> bool:
        """False if they were selected already."""
        if is_new := not np.array_equal(sections, self.selection):
            self.selection = np.asarray(sections, dtype="int64")
            self.selection_changed.emit()
            self.tables_followed.emit()
        return is_new

    def open_road(self, section: int) -> None:
        """Select a section alone, and bring up its page."""
        self.select([section])
        self.road_wanted.emit()

    def show_roads(self, title: str, sections: np.ndarray) -> None:
        """Bring up the list with exactly these sections, and select them. A filter that hides any is cleared."""
        if not shown(self.snapshot)[sections].all():
            self.set_filter(Filter())
            self.said.emit("The filter was cleared, since it hid what you looked for.")
        self.listed = RoadSet(title, sections)
        self.listed_changed.emit()
        self.select(sections)
        self.panel_wanted.emit("roads")
        if len(sections) == 1:
            self.road_wanted.emit()

    def show_all_roads(self) -> None:
        self.listed = None
        self.listed_changed.emit()

    def set_filter(self, wanted: Filter) -> None:
        if wanted != self.filter:
            self.filter, self.listed = wanted, None
            self.filter_changed.emit()
            self.tables_followed.emit()

    def choose_files(self) -> None:
        self.files_wanted.emit()

    def use(self, workspace: Workspace) -> None:
        """Turn to another project. Nothing that was begun on the old one reaches it."""
        self.cancel()
        self.workspace, self.selection, self.filter = workspace, self.selection[:0], Filter()
        self.listed = None
        self.changed.emit()

    def catch_up(self) -> None:
        """Take up what another window or the command line has saved meanwhile."""
        workspace = self.workspace

        def take_up(latest: Latest) -> None:
            # A change of our own that is under way refreshes when it ends, with its values at hand.
            if not self.is_changing:
                self._take_up(workspace, latest)

        # No dialog for a file that is out of reach: closing it would activate the window, and so bring the next.
        self.compute("", lambda *_: _prepared(workspace.look()), take_up, lambda why: self.said.emit(refusal_text(why)))

    def edit(
        self, label: str, use_case: Callable[[Snapshot], Snapshot], then: Callable[[], object] | None = None
    ) -> bool:
        """Make a quick change, without waiting for long work. `then` follows once it is saved.

        The use case runs on the GUI thread. False if it was refused, which the window has then shown, or if the
        file is slow or locked, so that it is still being saved.
        """
        self._edits.append(edit := _Edit(self.workspace, label, use_case, then))
        self._advance()
        return edit.is_saved

    def undo(self) -> None:
        self._step("Undo", back=True)

    def redo(self) -> None:
        self._step("Redo", back=False)

    def run(
        self,
        label: str,
        use_case: Callable[[Snapshot, Progress], Snapshot],
        then: Callable[[], object] | None = None,
        refused: Refused | None = None,
    ) -> Job:
        """Make a change on a worker, after those that were asked for before it. `then` follows once it is saved."""
        workspace = self.workspace

        def work(job: Job) -> Latest:
            change = use_case(workspace.snapshot, job).change(label)
            job.report(1, "Saving")
            job.bind()
            workspace.write(change)
            return _prepared(workspace.look(change))

        return self._queue(label, work, then, refused)

    def compute(
        self,
        label: str,
        work: Callable[[Snapshot, Progress], T],
        done: Callable[[T], object],
        refused: Refused | None = None,
    ) -> Job:
        """Work that changes nothing, on a worker. With a label, the status bar shows it and offers Cancel."""
        snapshot = self.snapshot
        job = Job(lambda progress: work(snapshot, progress), done, partial(self._fail, refused))
        return self.runner.start(self._shown(job, label) if label else job)

    def cancel(self) -> None:
        for job in reversed(list(self.foreground)):
            job.cancel()

    def stop_changing(self) -> bool:
        """Cancel what can be cancelled. False while a change is still being saved."""
        self.cancel()
        if self._changing and self._changing[0] is self._started:
            self.runner.finish(self._changing[0], PATIENCE_MS)
        return not self.is_changing

    def close(self) -> None:
        self.cancel()
        with without_waiting():
            self.runner.stop()

    def _step(self, label: str, *, back: bool) -> None:
        workspace = self.workspace

        def work(job: Job) -> Latest:
            job.bind()
            workspace.write_step(back=back)
            return _prepared(workspace.look())

        self._queue(label, work)

    def _queue(
        self,
        label: str,
        work: Callable[[Job], Latest],
        then: Callable[[], object] | None = None,
        refused: Refused | None = None,
    ) -> Job:
        workspace = self.workspace

        def done(latest: Latest) -> None:
            if self._take_up(workspace, latest) and then:
                then()

        self._changing.append(job := Job(work, done, partial(self._not_saved, refused)))
        self._shown(job, label)
        self._advance()
        return job

    def _advance(self) -> None:
        """Start what is next: the quick changes one by one, and then any long one, which may rest on them."""
        while self._edits and not self._saving:
            self._save(self._edits.popleft())
        if self._changing and not self._saving and self._changing[0] is not self._started:
            self._started = self.runner.start(self._changing[0])

    def _save(self, edit: _Edit) -> None:
        workspace = edit.workspace
        try:
            change = edit.use_case(workspace.snapshot).change(edit.label)
        except Refusal as refusal:
            self.failed.emit(refusal)
            return

        def work(_: Job) -> Latest:
            workspace.write(change)
            return _prepared(workspace.look(change))

        def done(latest: Latest) -> None:
            self._saving, edit.is_saved = None, True
            if self._take_up(workspace, latest) and edit.then:
                edit.then()

        def not_done(error: Exception) -> None:
            self._saving = None
            self._not_saved(None, error)

        self._saving = job = Job(work, done, not_done)
        job.bind()
        if not self.runner.finish(self.runner.start(job), PATIENCE_MS):
            self._shown(job, f"Saving: {edit.label}")

    def _not_saved(self, refused: Refused | None, error: Exception) -> None:
        """The cause may be another window's change."""
        self._fail(refused, error)
        self.catch_up()

    def _fail(self, refused: Refused | None, error: Exception) -> None:
        """A caller may show a refusal in its own place. Any other error belongs in the log, by way of the window."""
        if refused and isinstance(error, Refusal):
            refused(error)
        else:
            self.failed.emit(error)

    def _shown(self, job: Job, label: str) -> Job:
        self.foreground[job] = label
        job.ended.connect(self._ended)
        self.busy_changed.emit()
        return job

    def _ended(self) -> None:
        job = self.sender()
        assert isinstance(job, Job)
        del self.foreground[job]
        if job in self._changing:
            self._changing.remove(job)
        self._advance()
        self.busy_changed.emit()

    def _take_up(self, workspace: Workspace, latest: Latest) -> bool:
        """False if the window has turned to another project meanwhile."""
        before = workspace.snapshot
        workspace.take_up(latest)
        if workspace is self.workspace and workspace.snapshot is not before:
            if len(self.selection) and self.snapshot.version(NETWORK) != before.version(NETWORK):
                positions = self.network.positions(before.get(NETWORK).sections["section_id"].take(self.selection))
                self.selection = positions[positions >= 0]
            self.listed = None  # since its title may no longer be true of its sections
            self.filter = Filter({k: v for k, v in self.filter.values.items() if k in self.network.sections})
            self.changed.emit()
        return workspace is self.workspace

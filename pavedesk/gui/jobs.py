"""The one way that long work runs: on a QThread, from frozen inputs to a value that the GUI thread takes."""

import multiprocessing
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar, cast

from PySide6.QtCore import QObject, QThread, Signal

from pavedesk.gui.garbage import Collector
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import Cancelled

T = TypeVar("T")

_SECONDS_BETWEEN_REPORTS = 0.05


class Job(QThread):
    """It is also the `Progress` that its work is handed."""

    reported = Signal(float, str)
    traced = Signal(str, float, float)
    ended = Signal()  # once, after the outcome was handed over, or as soon as it is cancelled

    def __init__(
        self, work: Callable[["Job"], T], done: Callable[[T], object], failed: Callable[[Exception], object]
    ) -> None:
        super().__init__()
        self._work, self._done, self._failed = work, done, failed
        self._outcome: Callable[[], object] | None = None
        self._over = threading.Event()
        self._deciding, self._bound = threading.Lock(), False
        self._last_report = (0.0, "")
        self._child: tuple[BaseProcess, Connection] | None = None
        # The default for a secondary thread is as little as 512 kB, which importing torch overruns.
        self.setStackSize(16 << 20)

    def cancel(self) -> bool:
        """The outcome is dropped now; the thread stops at its next report. False if it is too late for that."""
        with self._deciding:
            if self._over.is_set() or self._bound:
                return self._over.is_set()
            self._over.set()
        self.ended.emit()
        return True

    def bind(self) -> None:
        """From the worker, before work that cannot be taken back: raises Cancelled, or else Cancel comes too late."""
        with self._deciding:
            self._stop_if_cancelled()
            self._bound = True

    def hand_over(self) -> None:
        outcome, self._outcome = self._outcome, None
        if outcome and not self._over.is_set():
            self._over.set()
            try:
                outcome()
            finally:
                self.ended.emit()

    def run(self) -> None:
        try:
            value = self._work(self)
            self._outcome = lambda: self._done(value)
        except Cancelled:
            pass
        except Exception as caught:
            error = caught
            self._outcome = lambda: self._failed(error)
        finally:
            # The work holds a snapshot, and whoever keeps this job must not keep all its tables.
            del self._work
            if self._child:
                self._child[0].kill()
                self._child[0].join()

    def report(self, done: float, text: str = "") -> None:
        self._stop_if_cancelled()
        last_time, last_text = self._last_report
        if time.monotonic() - last_time > _SECONDS_BETWEEN_REPORTS or text not in ("", last_text):
            self._last_report = (time.monotonic(), text or last_text)
            self.reported.emit(done, text or last_text)

    def trace(self, curve: str, x: float, y: float) -> None:
        self._stop_if_cancelled()
        self.traced.emit(curve, x, y)

    def in_subprocess(self, work: Callable[[], T]) -> T:
        """In one child process per job. A forked child would inherit Qt's threads in a broken state."""
        if self._child is None:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs,), daemon=True)
            process.start()
            theirs.close()
            self._child = (process, ours)
        pipe = self._child[1]
        try:
            pipe.send(work)
            while not pipe.poll(0.1):
                self._stop_if_cancelled()
            error, value = pipe.recv()
        except (EOFError, OSError) as lost:
            raise Refusal(
                "The work stopped short, perhaps for want of memory.", "Close other programs, and try again."
            ) from lost
        if error:
            raise error
        return cast(T, value)

    def _stop_if_cancelled(self) -> None:
        if self._over.is_set():
            raise Cancelled


def _serve(pipe: Connection) -> None:
    while True:
        try:
            work = pipe.recv()
        except EOFError:
            return
        try:
            pipe.send((None, work()))
        except Exception as error:
            pipe.send((error, None))


class JobRunner(QObject):
    """Keeps each job's thread alive until it has stopped."""

    finished = Signal()  # a job's outcome has been handed over

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: set[Job] = set()
        self._collector = Collector(self)

    @property
    def is_idle(self) -> bool:
        return not self._running

    @property
    def running(self) -> frozenset[Job]:
        return frozenset(self._running)

    def start(self, job: Job) -> Job:
        self._collector.take_over()
        self._running.add(job)
        job.finished.connect(self._finished)
        job.start()
        return job

    def finish(self, job: Job, milliseconds: int) -> bool:
        """Wait so long at most for a running job, and hand its outcome over at once. False if it is still running."""
        if ended := job.wait(milliseconds):
            self._hand_over(job)
        return ended

    def stop(self) -> None:
        """Cancel every job, and wait for its thread."""
        for job in list(self._running):
            job.cancel()
        for job in list(self._running):
            self._release(job)

    def _finished(self) -> None:
        self._hand_over(self.sender())

    def _hand_over(self, job: Any) -> None:
        if job in self._running:
            self._release(job)
            job.hand_over()
            self.finished.emit()

    def _release(self, job: Job) -> None:
        job.wait()
        self._running.discard(job)
        if not self._running:
            self._collector.hand_back()

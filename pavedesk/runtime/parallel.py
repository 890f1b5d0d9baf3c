"""Independent parts of one job, done two at a time behind the job's one progress."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Protocol, TypeVar

from pavedesk.runtime.progress import Cancelled, Progress, Silent, share

T = TypeVar("T")

_AT_ONCE = 2  # more would only wait for the interpreter, and take it from the window
_GLANCE_S = 0.2


@dataclass(frozen=True)
class _Forwarded(Silent):
    to: Callable[[int, float, str], None]
    index: int

    def report(self, done: float, text: str = "") -> None:
        self.to(self.index, done, text)


class Runner(Protocol):
    def __call__(self, parts: Sequence[Callable[[Progress], T]], progress: Progress) -> list[T]: ...


def run_in_turn(parts: Sequence[Callable[[Progress], T]], progress: Progress) -> list[T]:
    """The parts' results, in order."""
    return [part(share(progress, index, len(parts))) for index, part in enumerate(parts)]


def run_parallel(parts: Sequence[Callable[[Progress], T]], progress: Progress) -> list[T]:
    """The parts' results, in order. They can report and be cancelled, but neither trace nor start a subprocess."""
    shares, speaking, over = [0.0] * len(parts), threading.Lock(), threading.Event()

    def report(index: int, done: float, text: str) -> None:
        with speaking:
            if over.is_set():
                raise Cancelled
            shares[index] = done
            progress.report(sum(shares) / len(shares), text)

    def run(index: int) -> T:
        report(index, 0, "")
        result = parts[index](_Forwarded(report, index))
        report(index, 1, "")
        return result

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        try:
            futures = [pool.submit(run, index) for index in range(len(parts))]
            # On Windows, Ctrl+C gets through only between waits.
            while True:
                done, busy = wait(futures, _GLANCE_S, FIRST_EXCEPTION)
                results = [future.result() for future in futures if future in done]
                if not busy:
                    return results
        finally:
            over.set()

"""Keeping Python's garbage collector from crashing or stalling the window."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, QTimer

_MANY_MODULES = 50


@contextmanager
def no_collection() -> Iterator[None]:
    """For a call in which Qt walks a list of all widgets. A collection may delete some of them meanwhile."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Collector(QObject):
    """Python collects on whichever thread allocates, and a widget destroyed on a worker crashes Qt.

    So while any job runs, automatic collection is off and the GUI thread collects instead.
    """

    _modules_set_aside = 0

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(lambda: gc.collect(1))

    def take_over(self) -> None:
        gc.disable()
        if not self._timer.isActive():
            self._timer.start()

    def hand_back(self) -> None:
        self._timer.stop()
        # A full collection walks every object of every library, which takes longer than a click may.
        if len(sys.modules) > Collector._modules_set_aside + _MANY_MODULES:
            Collector._modules_set_aside = len(sys.modules)
            gc.collect(1)
            gc.freeze()
        gc.enable()

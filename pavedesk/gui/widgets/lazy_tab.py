"""A tab whose widgets are made, and brought up to date, only once somebody looks at it."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from pavedesk.gui.widgets.layout import column

W = TypeVar("W", bound=QWidget)


class LazyTab(QWidget, Generic[W]):
    def __init__(self, make: Callable[[], W]) -> None:
        super().__init__()
        self._make, self._layout = make, column()
        self._page: W | None = None
        self._waiting: Callable[[W], object] | None = None
        self.setLayout(self._layout)

    @property
    def page(self) -> W:
        """Up to date."""
        if self._page is None:
            self._page = self._make()
            self._layout.addWidget(self._page)
            self._page.show()
        if display := self._waiting:
            self._waiting = None
            display(self._page)
        return self._page

    def when_seen(self, display: Callable[[W], object]) -> None:
        """In place of any that still waits."""
        self._waiting = display
        if self.isVisible():
            _ = self.page

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        _ = self.page

"""What every panel is: a view that is prepared on a worker whenever the project changes while it is in sight."""

from collections.abc import Callable
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtWidgets import QPushButton, QStackedLayout, QWidget

from pavedesk.gui.jobs import Job
from pavedesk.gui.remedies import refusal_text
from pavedesk.gui.session import Refused, Session
from pavedesk.gui.widgets.controls import primary
from pavedesk.gui.widgets.dialogs import export
from pavedesk.gui.widgets.layout import boxed, column, row
from pavedesk.gui.widgets.text import Banner, label
from pavedesk.reports.tables import TABLE_FORMATS
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.forecasts.models import out_of_date
from pavedesk.workspace.state.slots import model_slot, trained_indicators
from pavedesk.workspace.state.snapshot import Snapshot
from pavedesk.workspace.state.staleness import why_out_of_date

T = TypeVar("T")
V = TypeVar("V")

Loader = Callable[[Snapshot, Progress], V]


class Panel(QWidget, Generic[V]):
    """A subclass lays its widgets out on `self.body`, and writes `loader` and `display`."""

    needs_forecast = False  # if so, it offers to make a missing forecast, and marks one that is out of date
    loads_filtered = True  # False if the loader's result is the same under every filter, which `show_filter` follows

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.view: V | None = None  # what is on display; None while a newer one is being prepared
        self.body = QWidget()
        self._in_sight = self._wants_focus = self._filter_is_new = False
        self._job: Job | None = None
        self._follow_up: Job | None = None

        self.stale_banner = Banner("Run forecast")
        self.stale_banner.pressed.connect(session.forecast_wanted)
        self.message = label(wrap=True, centred=True)
        self._forecast_button = primary("Run forecast")
        self._forecast_button.clicked.connect(session.forecast_wanted)
        self._placeholder = boxed(column(None, self.message, row(None, self._forecast_button, None), None, margin=9))
        self._export_buttons: list[QPushButton] = []

        self._pages = QStackedLayout()
        self.setLayout(layout := column(self.stale_banner, self._pages))
        # Only now, or the first would be shown for a moment as a window of its own, and take the keyboard.
        self._pages.addWidget(self._placeholder)
        self._pages.addWidget(self.body)
        layout.setSpacing(0)
        self._say("Loading…")

        session.changed.connect(self.reload)
        session.filter_changed.connect(self._filter_changed)
        session.tables_followed.connect(self._follow_selection)

    def loader(self) -> Loader[V]:
        """A function that prepares the view on a worker. It must touch no widget: read them here, beforehand.

        If it raises Refusal, the panel shows that message in place of its body.
        """
        raise NotImplementedError

    def display(self, view: V) -> None:
        raise NotImplementedError

    def show_filter(self, view: V) -> None:
        """Called in place of a reload, unless the panel `loads_filtered`. Tables follow the filter by themselves."""
        self.display(view)

    def show_selection(self, view: V) -> None:
        """Called after `display`, and whenever the shared selection changes."""

    def follow_up(self, work: Loader[T], done: Callable[[T], object], refused: Refused | None = None) -> None:
        """Prepare a slower part of the view on a worker. The next follow-up, or a reload, cancels it."""
        if self._follow_up:
            self._follow_up.cancel()
        self._follow_up = self.session.compute("", work, done, refused)

    def exporter(
        self,
        what: str,
        write: Callable[..., object],
        choices: Callable[[], Any] = dict,
        formats: tuple[str, ...] = TABLE_FORMATS,
    ) -> QPushButton:
        """A button that calls `write(snapshot, path, progress, **choices())`, but not on an out-of-date forecast."""
        self._export_buttons.append(button := QPushButton("E&xport…"))
        button.clicked.connect(lambda: export(self.session, self, what, formats, partial(write, **choices())))
        return button

    def trained_labels(self) -> dict[str, str]:
        """The label of each indicator that has a forecast, by name."""
        return {name: self.session.network.indicators[name].label for name in trained_indicators(self.session.snapshot)}

    def hasHeightForWidth(self) -> bool:
        """Its wrapped labels would make it ask its scroll area for every chart's preferred height."""
        return False

    def take_focus(self) -> None:
        """Put the keyboard on the body's focus proxy, or else on the first control in sight, once it is loaded."""
        self._wants_focus = self._job is not None
        self.setFocus()
        if self._wants_focus:
            return
        if self.body.isVisible() and self.body.focusProxy():
            self.body.setFocus()
        else:
            self.focusNextChild()

    def set_in_sight(self, in_sight: bool) -> None:
        self._in_sight, self._wants_focus = in_sight, self._wants_focus and in_sight
        if self.view is None and self._job is None:
            self.reload()
        self._follow_selection()

    def reload(self) -> None:
        jobs = self._job, self._follow_up
        self.view = self._job = self._follow_up = None
        for job in filter(None, jobs):
            job.cancel()
        if not self._in_sight:
            self._say("Loading…")
            return
        snapshot = self.session.snapshot
        stale = out_of_date(snapshot) if self.needs_forecast else []
        self.stale_banner.say(why_out_of_date(snapshot, "forecast", map(model_slot, stale)))
        for button in self._export_buttons:
            button.setEnabled(not stale)
        if self.needs_forecast and not trained_indicators(snapshot):
            self._say("There is no forecast yet.", offer_forecast=True)
        else:
            self._job = self.session.compute("", self.loader(), self._loaded, self._refused_to_load)
            self._job.ended.connect(self._ended)

    def _loaded(self, view: V) -> None:
        self._job = None
        self._pages.setCurrentWidget(self.body)
        self._filter_is_new = False
        self.display(view)
        self.view = view
        self._follow_selection()
        if self._wants_focus and self.hasFocus():
            self.take_focus()
        self._wants_focus = False

    def _refused_to_load(self, refusal: Refusal) -> None:
        self._job = None
        self._say(refusal_text(refusal))

    def _ended(self) -> None:
        if self.sender() is self._job:
            self._job = None
            self._say("This panel could not be shown.")

    def _say(self, text: str, *, offer_forecast: bool = False) -> None:
        self.message.setText(text)
        self._forecast_button.setVisible(offer_forecast)
        self._pages.setCurrentWidget(self._placeholder)

    def _filter_changed(self) -> None:
        if self.loads_filtered:
            self.reload()
        else:
            self._filter_is_new = True

    def _follow_selection(self) -> None:
        if self._in_sight and self.view is not None:
            if self._filter_is_new:
                self._filter_is_new = False
                self.show_filter(self.view)
            self.show_selection(self.view)

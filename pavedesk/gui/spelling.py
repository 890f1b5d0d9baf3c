"""The window in the open project's spelling and order of dates."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QGroupBox, QLabel, QLineEdit, QTabBar, QWidget

from pavedesk.domain.locale import Locale
from pavedesk.gui.session import Session
from pavedesk.workspace.state.slots import PREFERENCES

_Text = tuple[QObject, str, str, Callable[[str], object]]  # its owner, its name there, the text, and how to set it
_PROPERTIES = {QLabel: "text", QAbstractButton: "text", QGroupBox: "title", QLineEdit: "placeholderText"}
_SHORTCUT = re.compile(r"(?<!&)&(\w)(?!\w*;)")  # and no entity of HTML


def shown_locale() -> Locale:
    """That of the project in the window, for widgets that have no session."""
    application = QApplication.instance()
    return (application and application.property("locale")) or Locale()


def show_locale(locale: Locale) -> None:
    if application := QApplication.instance():
        application.setProperty("locale", locale)


@lru_cache(maxsize=4096)
def respelled(text: str, locale: Locale) -> str:
    """A caption keeps its shortcut, even where the & stands inside a word."""
    if not (mark := _SHORTCUT.search(text)):
        return locale.spelled(text)
    plain = text[: mark.start()] + text[mark.start() + 1 :]
    if (spelled := locale.spelled(plain)) == plain:
        return text
    return re.sub(mark[1], r"&\g<0>", spelled, count=1, flags=re.IGNORECASE)


class Speller(QObject):
    """Respells the captions in sight whenever they may have changed. It leaves cells and what users typed."""

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session = session
        self._has_respelled = False
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._respell)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        session.changed.connect(self._follow_project)
        for signal in (session.tables_followed, session.busy_changed, application.focusObjectChanged):
            signal.connect(self.schedule)
        self._follow_project()

    def _follow_project(self) -> None:
        show_locale(self._session.snapshot.get(PREFERENCES).locale)
        self.schedule()

    def schedule(self) -> None:
        self._soon.start()

    def _respell(self) -> None:
        locale = shown_locale()
        if locale.spelling == "uk" and not self._has_respelled:
            return
        self._has_respelled = True
        for widget in _in_sight(QApplication.topLevelWidgets()):
            if isinstance(widget, QTabBar) and not widget.property("spelling/followed"):
                widget.setProperty("spelling/followed", True)
                widget.currentChanged.connect(self.schedule)
            for owner, name, text, put in _texts(widget):
                if locale.spelling != "uk" and respelled(text, locale) == text:
                    continue
                written, spelled = owner.property(f"spelling/{name}") or (text, text)
                written = written if text == spelled else text
                if (spelled := respelled(written, locale)) != text:
                    owner.setProperty(f"spelling/{name}", (written, spelled))
                    put(spelled)


def _in_sight(widgets: Iterable[QWidget]) -> Iterator[QWidget]:
    """These and all within them. Qt calls a dock visible that it has put off the screen, behind another's tab."""
    for widget in widgets:
        if widget.isVisible() and (widget.isWindow() or widget.geometry().right() >= 0):
            yield widget
            inside = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
            yield from _in_sight(each for each in inside if not each.isWindow())


def _texts(widget: QWidget) -> Iterator[_Text]:
    names = ["toolTip", *(name for kind, name in _PROPERTIES.items() if isinstance(widget, kind))]
    # The main window's title is the project's name.
    names += ["windowTitle"] * (widget.parent() is not None)
    for name in names:
        if text := widget.property(name):
            yield widget, name, text, partial(widget.setProperty, name)
    for action in widget.actions():
        menu = action.menu()
        for each in (action, *(menu.actions() if isinstance(menu, QWidget) else ())):
            yield each, "text", each.text(), each.setText
    if isinstance(widget, QTabBar):
        for place in range(widget.count()):
            yield widget, f"tab {place}", widget.tabText(place), partial(widget.setTabText, place)
    elif isinstance(widget, QComboBox):
        # An entry that is its own value is a name from the user's data.
        for place in range(min(widget.count(), 30)):
            if widget.itemData(place) not in (None, text := widget.itemText(place)):
                yield widget, f"item {place}", text, partial(widget.setItemText, place)

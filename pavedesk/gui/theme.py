"""Light and dark, following the system unless the user chose one."""

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}

_Role = QPalette.ColorRole
# Role -> its colour in the light theme and in the dark one.
_COLOURS = {
    _Role.Base: ("#ffffff", "#1c1f24"),
    _Role.AlternateBase: ("#f4f6f9", "#23272d"),
    _Role.Text: ("#22262b", "#e3e6ea"),
    _Role.WindowText: ("#22262b", "#e3e6ea"),
    _Role.ButtonText: ("#22262b", "#e3e6ea"),
    _Role.PlaceholderText: ("#6f7781", "#939ba6"),
    _Role.Highlight: ("#0072b2", "#2f7fb5"),
    _Role.Accent: ("#0072b2", "#56b4e9"),
    _Role.HighlightedText: ("#ffffff", "#ffffff"),
    _Role.Link: ("#0072b2", "#56b4e9"),
}


def chosen_theme() -> str:
    return str(QSettings().value("theme", "system"))


def choose_theme(name: str) -> None:
    QSettings().setValue("theme", name)
    apply_theme()


def apply_theme() -> None:
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = {"light": False, "dark": True}.get(chosen_theme(), system_is_dark)
    palette = QPalette(QColor("#2f343b" if dark else "#f7f8fa"), QColor("#353a43" if dark else "#eef0f3"))
    for role, colours in _COLOURS.items():
        palette.setColor(role, QColor(colours[dark]))
    for role in (_Role.Text, _Role.WindowText, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#868e99" if dark else "#9aa1aa"))
    QApplication.setPalette(palette)

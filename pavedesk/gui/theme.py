"""Light and dark, following the system unless the user chose one."""

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QMainWindow

from pavedesk.gui.garbage import no_collection

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}

_Role = QPalette.ColorRole
# Role -> its colour in the light theme and in the dark one.
_COLOURS = {
    _Role.Base: ("#ffffff", "#1c1f24"),
    _Role.AlternateBase: ("#f4f6f9", "#23272d"),
    _Role.Text: ("#22262b", "#e3e6ea"),
    _Role.WindowText: ("#22262b", "#e3e6ea"),
    _Role.ButtonText: ("#22262b", "#e3e6ea"),
    _Role.PlaceholderText: ("#646c76", "#a3abb5"),
    _Role.Highlight: ("#0072b2", "#2f7fb5"),
    _Role.Accent: ("#0072b2", "#56b4e9"),
    _Role.HighlightedText: ("#ffffff", "#ffffff"),
    _Role.Link: ("#0072b2", "#56b4e9"),
}


# Fusion draws the rest. Its own tabs and headings are heavy, and its cells leave no room between a number and a text.
_STYLE = """
QTabWidget::pane { border: none; border-top: 1px solid %(rule)s; top: -1px; }
QTabBar { qproperty-drawBase: 0; }
QTabBar::tab { padding: 5px 11px; border: none; border-bottom: 2px solid transparent; background: transparent; }
QTabBar::tab:hover { border-bottom-color: %(rule)s; }
QTabBar::tab:selected { color: palette(link); border-bottom-color: palette(link); }
QTabBar::tab:selected:focus { background: palette(alternate-base); }
QTabBar::tab:disabled { color: %(disabled)s; }
PageBar { background: %(bar)s; }
PageBar QTabBar { font-size: 11pt; }
PageBar QTabBar::tab { color: #c9d4e2; padding: 10px 17px 8px; border-bottom-width: 3px; }
PageBar QTabBar::tab:hover { color: #ffffff; border-bottom-color: #5b7696; }
PageBar QTabBar::tab:selected { color: #ffffff; background: rgba(255, 255, 255, 28); border-bottom-color: #56b4e9; }
PageBar QTabBar::tab:selected:focus { background: #0072b2; border-bottom-color: #ffffff; }
PageBar > QPushButton {
    color: #ffffff; background: transparent; padding: 4px 12px; border: 1px solid #6c84a1; border-radius: 4px;
}
PageBar > QPushButton:flat { color: #c9d4e2; border-color: transparent; }
PageBar > QPushButton:hover, PageBar > QPushButton:focus { background: #0072b2; border-color: #56b4e9; }
PageBar > QPushButton::menu-indicator { subcontrol-position: right center; right: 3px; }
SearchBox { padding: 4px 8px; border: 1px solid #6c84a1; border-radius: 4px; background: palette(base); }
SearchBox:focus { border-color: #56b4e9; }
#hits { border: 1px solid #6c84a1; }
#hits::item { padding: 5px 8px; }
#hits::item:selected { background: palette(highlight); color: palette(highlighted-text); }
FilterBar, Banner[plain="true"] { background: rgba(86, 180, 233, 60); border-left: 4px solid #56b4e9; }
Page > QTabBar::tab { padding: 6px 14px; }
Card { background: palette(base); border: 1px solid %(rule)s; border-radius: 6px; }
Link { border: 1px solid transparent; border-radius: 4px; }
Link:enabled:hover { background: rgba(86, 180, 233, 45); }
Link:focus { border-color: palette(link); }
QDockWidget { color: palette(placeholder-text); }
QDockWidget::title { padding: 2px 0 0 8px; }
QHeaderView::section {
    background: %(heading)s; padding: 3px 7px; border: none;
    border-right: 1px solid %(rule)s; border-bottom: 1px solid %(rule)s;
}
QHeaderView::up-arrow, QHeaderView::down-arrow { subcontrol-position: top center; width: 12px; height: 6px; }
Table QTableView::item { padding: 0 5px; }
Table QTableView::item:selected { background: palette(highlight); color: palette(highlighted-text); }
QTableView { gridline-color: %(rule)s; }
QSplitter::handle { image: none; width: 8px; height: 8px; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QPushButton[primary="true"] { padding: 3px 16px; border: 1px solid %(rule)s; border-radius: 3px; }
QPushButton[primary="true"]:enabled { color: #ffffff; background: #0072b2; border-color: #005a8d; }
QPushButton[primary="true"]:hover, QPushButton[primary="true"]:focus { background: #005a8d; border-color: #56b4e9; }
Banner, QuestionBox { background: rgba(240, 170, 0, 60); border-left: 4px solid #e69f00; }
"""
_SHADES = {
    "rule": ("#cdd3da", "#4d545e"),
    "heading": ("#e6eaef", "#2c3138"),
    "bar": ("#1f3550", "#1a2738"),
    "disabled": ("#9aa1aa", "#868e99"),
}
# Fusion outlines an empty box or a slider in a shade of the window, which is lost on a dark one.
_DARK_STYLE = """
QCheckBox::indicator:unchecked, QListView::indicator:unchecked, QRadioButton::indicator:unchecked {
    width: 12px; height: 12px; border: 1px solid #868e99; background: palette(base);
}
QRadioButton::indicator:unchecked { border-radius: 7px; }
QSlider::groove { height: 4px; background: #868e99; }
QSlider::handle { width: 14px; margin: -5px 0; border-radius: 7px; background: palette(link); }
"""


def chosen_theme() -> str:
    return str(QSettings().value("theme", "system"))


def choose_theme(name: str) -> None:
    QSettings().setValue("theme", name)
    apply_theme()


def _is_dark() -> bool:
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return {"light": False, "dark": True}.get(chosen_theme(), system_is_dark)


def style_sheet() -> str:
    """For a main window. Were it the application's, Qt would style a panel's widgets for each parent that they get."""
    dark = _is_dark()
    return _STYLE % {name: shades[dark] for name, shades in _SHADES.items()} + _DARK_STYLE * dark


@no_collection()
def apply_theme() -> None:
    dark = _is_dark()
    palette = QPalette(QColor("#2f343b" if dark else "#f7f8fa"), QColor("#353a43" if dark else "#eef0f3"))
    for role, colours in _COLOURS.items():
        palette.setColor(role, QColor(colours[dark]))
    for role in (_Role.Text, _Role.WindowText, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(_SHADES["disabled"][dark]))
    QApplication.setPalette(palette)
    for window in QApplication.topLevelWidgets():
        if isinstance(window, QMainWindow):
            window.setStyleSheet(style_sheet())

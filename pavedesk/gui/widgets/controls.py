"""Lists of choices, whole numbers and buttons."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QPushButton, QSpinBox


def fill(box: QComboBox, choices: dict[str, str]) -> None:
    """Offer these choices (value -> text), keeping the present one where it is still among them. Emits nothing."""
    chosen = box.currentData()
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    with QSignalBlocker(box):
        box.clear()
        for value, text in choices.items():
            box.addItem(text, value)
        box.setCurrentIndex(max(box.findData(chosen), 0))


def primary(text: str) -> QPushButton:
    """The one button that a page is there for."""
    button = QPushButton(text)
    button.setProperty("primary", True)
    return button


def show_number(box: QSpinBox, value: int) -> None:
    """Emits nothing."""
    with QSignalBlocker(box):
        box.setValue(value)


def whole_number(low: int, high: int, suffix: str, value: int = 0) -> QSpinBox:
    """It signals a change once typing is finished, not at every digit."""
    box = QSpinBox(minimum=low, maximum=high, suffix=suffix)
    box.setValue(value)
    box.setKeyboardTracking(False)
    return box

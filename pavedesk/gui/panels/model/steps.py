"""The wizard's three pages of choices. Left alone, they train the automatic method on everything."""

from collections.abc import Mapping
from typing import cast

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QListWidget, QWidget

from pavedesk.domain.indicators import Indicator
from pavedesk.domain.settings import settings_of
from pavedesk.forecasting.features.inputs import is_attribute
from pavedesk.forecasting.registry import MODELS
from pavedesk.forecasting.results import Recipe
from pavedesk.gui.spelling import shown_locale
from pavedesk.gui.widgets.controls import fill
from pavedesk.gui.widgets.layout import boxed, column, row, split
from pavedesk.gui.widgets.settings import SettingsForm
from pavedesk.gui.widgets.text import label
from pavedesk.gui.widgets.tick_list import TickList
from pavedesk.workspace.field.attributes import attribute_label

_RECOMMENDED = (
    "The recommended model suits most networks. It starts from an engineering curve, and learns from your own roads as "
    "surveys add up. You will see how it does on your past surveys before anything changes."
)
_ATTRIBUTES = (
    "Tick one only if it bears on wear, such as the soil. A column that was filled in after the survey would make the "
    "test look better than the forecast is."
)


class ModelSteps:
    def __init__(self) -> None:
        self._offered: Mapping[str, Mapping[str, str]] = {}
        self.indicator, self.method = QComboBox(), QListWidget()
        self.inputs, self.attributes = TickList("Inputs"), TickList("Your files' other columns")
        self.method.setAccessibleName("Method")
        self.method.addItems(
            [model.label + " (recommended)" * (name == Recipe.model) for name, model in MODELS.items()]
        )
        self.summary, self.settings = label(wrap=True), SettingsForm(())
        self._settings_room = column(self.settings)
        self.prior = QCheckBox("Start from curves measured on other networks")
        self.prior.setChecked(True)
        self.prior.setToolTip(
            "Default curves from FHWA's LTPP roads, in place of rules of thumb. Your own surveys override both."
        )
        known = column(label("Besides each road's own history, the model may use:", wrap=True), self.inputs)
        self._others = boxed(
            column(label("Your files' other columns:"), self.attributes, label(_ATTRIBUTES, wrap=True))
        )
        about = boxed(column(self.summary, self._settings_room, self.prior, None, margin=6))
        self.pages: dict[str, QWidget] = {
            "What to forecast": boxed(
                column(row("Forecast", self.indicator, None), label(_RECOMMENDED, wrap=True), None)
            ),
            "From which inputs": split((boxed(known), 1), (self._others, 1)),
            "Which method": split((self.method, 2), (about, 3)),
        }
        self.indicator.currentIndexChanged.connect(self._list_inputs)
        self.method.currentRowChanged.connect(self._list_settings)
        self.choose_method(Recipe.model)

    def offer(self, indicators: Mapping[str, Indicator], inputs: Mapping[str, Mapping[str, str]]) -> None:
        self._offered = inputs
        every = {"": "All indicators"} if len(indicators) > 1 else {}
        fill(self.indicator, every | {name: item.label for name, item in indicators.items()})
        self._list_inputs()

    def choose_method(self, name: str) -> None:
        self.method.setCurrentRow(list(MODELS).index(name))

    def recommend(self) -> None:
        """Put every choice back, but for the indicator."""
        self.inputs.offer({})
        self.attributes.offer({})
        self._list_inputs()
        self.choose_method(Recipe.model)
        self._list_settings()
        self.prior.setChecked(True)

    def indicators(self) -> list[str]:
        """Empty for all."""
        return [name] if (name := self.indicator.currentData()) else []

    def recipe(self) -> Recipe:
        left_out, added = self.inputs.values(ticked=False), self.attributes.values(ticked=True)
        return Recipe(self._method_name(), left_out, self.prior.isChecked(), self.settings.values(), added=added)

    def _method_name(self) -> str:
        return list(MODELS)[self.method.currentRow()]

    def _list_inputs(self) -> None:
        names = self.indicators() or self._offered
        inputs = {name: text for indicator in names for name, text in self._offered[indicator].items()}
        own = {name: attribute_label(text) for name, text in inputs.items() if is_attribute(name)}
        self.inputs.offer({name: shown_locale().spelled(text) for name, text in inputs.items() if name not in own})
        self.attributes.offer(own, own.keys() - self.attributes.values(ticked=True))
        self._others.setVisible(bool(own))

    def _list_settings(self) -> None:
        model = MODELS[self._method_name()]
        self.summary.setText(model.summary)
        self.settings.hide()
        self.settings.deleteLater()
        self.settings = SettingsForm(settings_of(model.settings).values())
        cast(QFormLayout, self.settings.layout()).setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self._settings_room.addWidget(self.settings)

import subprocess
import sys

import pytest

from pavedesk.cli.main import main
from pavedesk.domain.settings import settings_of
from pavedesk.forecasting.models.lstm import LstmSettings
from pavedesk.forecasting.registry import MODELS
from pavedesk.runtime.errors import Refusal


def test_finding_the_models_loads_no_heavy_library():
    code = "import sys, pavedesk.forecasting.registry; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "pavedesk.forecasting.models.lstm" in loaded
    assert not {"lightgbm", "scipy", "sklearn", "torch"} & set(loaded)


def test_stored_options_take_their_declared_types_and_the_rest_their_defaults():
    settings = MODELS["lstm"].settings_from({"epochs": 20.0, "longest": "3"})
    assert settings == LstmSettings(longest="3", epochs=20)
    assert isinstance(settings.epochs, int)


@pytest.mark.parametrize(
    ("model", "options"), [("dbn", {"classes": 13}), ("dbn", {"structure": "x"}), ("mechanistic", {"factor": -1})]
)
def test_an_option_out_of_its_range_is_refused(model, options):
    with pytest.raises(Refusal, match="past its limit"):
        MODELS[model].settings_from(options)


@pytest.mark.parametrize("options", [{"epochs": 2.5}, {"epochs": "many"}, {"per_section": "no"}, {"longest": 3}])
def test_an_option_of_another_type_is_refused(options):
    with pytest.raises(Refusal, match="will not do"):
        MODELS["lstm"].settings_from(options)


def test_the_help_lists_every_model_and_setting(capsys):
    with pytest.raises(SystemExit):
        main(["train", "--help"])
    text = capsys.readouterr().out
    for model in MODELS.values():
        assert f"{model.name}: {model.summary}" in text
        assert all(f"{name}=" in text for name in settings_of(model.settings))

"""The model in use for each indicator: training it, and reading its forecast."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from pavedesk.domain.errors import Refusal
from pavedesk.domain.forecast import P10, P50, P90, Forecast
from pavedesk.domain.limits import Limits
from pavedesk.domain.progress import SILENT, Progress, share
from pavedesk.forecasting.results import Recipe, Trained
from pavedesk.workspace.slots import NETWORK
from pavedesk.workspace.snapshot import Slot, Snapshot

MODELS_KEY = "model/"

_SECTIONS_AT_ONCE = 40_000


def model_slot(indicator: str) -> Slot[Trained]:
    return Slot(MODELS_KEY + indicator, Trained, undoable=False)


def train(draft: Snapshot, indicators: Sequence[str], recipe: Recipe, progress: Progress = SILENT) -> Snapshot:
    """Make `recipe` the model in use for these indicators, or for all that have readings."""
    network = draft.get(NETWORK)
    names = [network.indicator(name).name for name in indicators] or list(network.measured)
    return _train(draft, dict.fromkeys(names, recipe), progress)


def bring_up_to_date(draft: Snapshot, progress: Progress = SILENT, *, untrained: bool = False) -> Snapshot:
    """Train the out-of-date models again by their own recipes, and, if asked, the untrained indicators by default."""
    recipes = {name: draft.get(model_slot(name)).recipe for name in out_of_date(draft)}
    if untrained:
        recipes |= {name: Recipe() for name in draft.get(NETWORK).measured if not draft.version(model_slot(name))}
    return _train(draft, recipes, progress)


def _train(draft: Snapshot, recipes: dict[str, Recipe], progress: Progress) -> Snapshot:
    from pavedesk.forecasting import training

    network = draft.get(NETWORK)
    network.require_readings()
    for number, (name, recipe) in enumerate(recipes.items()):
        trained = training.train(network, name, recipe, share(progress, number, len(recipes)))
        draft = draft.put(model_slot(name), trained, made_from=[NETWORK])
    return draft


def trained_indicators(snapshot: Snapshot) -> list[str]:
    return [name for name in snapshot.get(NETWORK).measured if snapshot.version(model_slot(name))]


def out_of_date(snapshot: Snapshot) -> list[str]:
    return [name for name in trained_indicators(snapshot) if snapshot.is_out_of_date(model_slot(name))]


def models_in_use(snapshot: Snapshot) -> dict[str, Trained]:
    return {name: snapshot.get(model_slot(name)) for name in trained_indicators(snapshot)}


def forecasts(snapshot: Snapshot) -> dict[str, Forecast]:
    """For showing. An out-of-date forecast is laid onto today's sections; whoever shows it marks it so."""
    network, stale = snapshot.get(NETWORK), out_of_date(snapshot)
    models = models_in_use(snapshot)
    return {name: model.forecast.on(network) if name in stale else model.forecast for name, model in models.items()}


def current_forecasts(snapshot: Snapshot) -> dict[str, Forecast]:
    """For anything that leaves the program or that money follows: refuses what is missing or out of date."""
    if not trained_indicators(snapshot):
        raise Refusal("There is no forecast yet. Press 'Forecast' in the window, or run `pavedesk train`.")
    if out_of_date(snapshot):
        raise Refusal(
            "The forecast is out of date, because the project's data has changed since. "
            "Press 'Forecast' in the window, or run `pavedesk train`."
        )
    return forecasts(snapshot)


def export_forecast(snapshot: Snapshot, path: Path, years: range, limits: Limits, progress: Progress = SILENT) -> int:
    """Write a row per indicator, section and year, and return their number."""
    from pavedesk.reports import csv_file, tables, workbook
    from pavedesk.workspace.provenance import about

    chosen = current_forecasts(snapshot).values()
    for forecast in chosen:
        forecast.check_years(years)
    count = len(years) * sum(len(forecast.starts) for forecast in chosen)

    def parts() -> Iterator[pd.DataFrame]:
        for number, forecast in enumerate(chosen):
            limit = limits.of(forecast.indicator.name, snapshot.get(NETWORK).sections)[0][forecast.sections]
            for start in range(0, len(limit), _SECTIONS_AT_ONCE):
                share(progress, number, len(chosen)).report(start / len(limit), "Writing the forecast")
                yield _forecast_rows(forecast, slice(start, start + _SECTIONS_AT_ONCE), years, limit)

    if tables.format_of(path) == ".csv":
        csv_file.write_csv(path, parts())
    else:
        workbook.check_rows(count)
        tables.write_table(path, workbook.Sheet("Forecast", pd.concat(parts())), about(snapshot, limits), progress)
    return count


def _forecast_rows(forecast: Forecast, rows: slice, years: range, limit: np.ndarray) -> pd.DataFrame:
    starts = forecast.starts.iloc[rows]
    each = np.arange(len(starts)).repeat(len(years))
    quantiles = np.stack([forecast.quantiles(year, rows) for year in years], axis=-1)
    chance = np.stack([forecast.chance_worse(year, limit[rows], rows) for year in years], axis=-1)
    figures = {"p10": quantiles[P10], "p50": quantiles[P50], "p90": quantiles[P90], "p_exceed": chance}
    only = np.zeros(len(each), dtype="int8")
    return pd.DataFrame(
        {
            "section_id": pd.Categorical.from_codes(each, starts["section_id"]),
            "indicator": pd.Categorical.from_codes(only, [forecast.indicator.name]),
            "year": np.tile(years, len(starts)),
            **{name: values.ravel().astype("float64").round(4) for name, values in figures.items()},
            "unit": pd.Categorical.from_codes(only, [forecast.indicator.unit]),
            "last_date": starts["last_date"].to_numpy()[each],
            "old_survey": forecast.old_survey[rows][each],
            "unusual": starts["unusual"].array.take(each),
        }
    )

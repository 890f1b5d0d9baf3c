"""The alert list, and the limits behind it. Alerts are derived whenever they are asked for, and never stored."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd

from pavedesk.condition.alerts import ALERTS, Alerts, Outlook, find_alerts
from pavedesk.domain.limits import Limits
from pavedesk.domain.schema import TEXT, Schema
from pavedesk.domain.settings import check_settings
from pavedesk.domain.streets import STREETS
from pavedesk.domain.treatments import PAVING_CLASSES, Restores
from pavedesk.reports.alert_list import alert_sheet
from pavedesk.reports.csv_file import csv_table
from pavedesk.reports.tables import LIST_FORMATS, TABLE_FORMATS, format_of, write_table
from pavedesk.reports.workbook import Sheet
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import SILENT, Progress
from pavedesk.workspace.filter import about_filter, labelled_sheet, shown, shown_rows
from pavedesk.workspace.forecasts.models import bring_up_to_date, current_forecasts, forecasts, out_of_date
from pavedesk.workspace.state.letterhead import letterhead_of
from pavedesk.workspace.state.provenance import SYNTHETIC, about
from pavedesk.workspace.state.slots import (
    LIMITS,
    NETWORK,
    PREFERENCES,
    RESTORES,
    indicator_named,
    indicators_of,
    models_in_use,
)
from pavedesk.workspace.state.snapshot import Slot, Snapshot

OUTLOOK = Slot("outlook", Outlook, Outlook)

RESTORING_CLASSES = ("routine", *PAVING_CLASSES)


def set_limits(draft: Snapshot, limits: Limits) -> Snapshot:
    indicators, seen = indicators_of(draft), set()
    for rule in limits.rules:
        if rule.indicator not in indicators:
            continue
        rule.check(indicators[rule.indicator])
        if rule.scope in seen:
            raise Refusal(
                f"{indicators[rule.indicator].label} has two limits for the same roads.", "Remove one of them."
            )
        seen.add(rule.scope)
    return draft.put(LIMITS, limits)


def set_restores(draft: Snapshot, classes: Mapping[str, tuple[str, ...]], progress: Progress = SILENT) -> Snapshot:
    """Say, for each of these indicators, which classes of works restore it."""
    from pavedesk.workspace.data.network import rebuild  # with the alignment, which listing alerts can do without

    before = draft.get(RESTORES)
    if unknown := {name for names in classes.values() for name in names} - set(RESTORING_CLASSES):
        raise Refusal(f"'{min(unknown)}' is no class of works.", f"Choose among {', '.join(RESTORING_CLASSES)}.")
    changed = {name: names for name, names in classes.items() if set(names) != set(before.classes(name))}
    return rebuild(draft.put(RESTORES, Restores(before.edited | changed)), progress) if changed else draft


def change_limits(
    draft: Snapshot, limits: Limits | None, restores: Mapping[str, tuple[str, ...]], progress: Progress = SILENT
) -> Snapshot:
    """Set the limits, unless they are None, and the classes of works that restore each of these indicators."""
    return set_restores(draft if limits is None else set_limits(draft, limits), restores, progress)


def limits_with(snapshot: Snapshot, values: Mapping[str, float]) -> Limits:
    """The project's limits, but for these indicators one value for every section, in the stored unit."""
    limits = snapshot.get(LIMITS)
    for name, value in values.items():
        limits = limits.with_limit(indicator_named(name, snapshot), value)
    return limits


def outlook_with(snapshot: Snapshot, **settings: Any) -> Outlook:
    """The project's outlook, with those of these fields changed that are not None."""
    outlook = replace(snapshot.get(OUTLOOK), **{name: value for name, value in settings.items() if value is not None})
    check_settings(outlook)
    return replace(outlook, indicator=outlook.indicator and indicator_named(outlook.indicator, snapshot).name)


def ready_to_export(
    snapshot: Snapshot, output: Path | None, progress: Progress, formats: tuple[str, ...] = TABLE_FORMATS
) -> Snapshot:
    """A draft whose forecasts are current. A file that could not be written is refused before any training."""
    if output:
        format_of(output, formats)
    draft = bring_up_to_date(snapshot, progress) if out_of_date(snapshot) else snapshot
    current_forecasts(draft)  # which refuses a project that has none
    return draft


@dataclass(frozen=True, eq=False)
class AlertList:
    draft: Snapshot  # with any forecast that was made again, for the caller to save
    alerts: Alerts
    headline: str
    cautions: list[str]

    @property
    def table(self) -> Annotated[pd.DataFrame, Schema(**ALERTS, unit=TEXT, **STREETS)]:
        """What the CSV file holds."""
        return csv_table(self.sheet(for_csv=True))

    def sheet(self, *, for_csv: bool = False) -> Sheet:
        indicators = self.draft.get(NETWORK).indicators
        if for_csv:
            units = self.alerts["indicator"].map({name: indicator.unit for name, indicator in indicators.items()})
            table = self.alerts[list(ALERTS)].assign(unit=units).join(self.alerts[list(STREETS)])
            return labelled_sheet(self.draft, Sheet("Alerts", table))
        sheet = alert_sheet(self.alerts, indicators, self.draft.get(PREFERENCES).units)
        title = f"{self.draft.name}: sections that will cross a limit"
        return labelled_sheet(self.draft, replace(sheet, title=title, notes=[self.headline, *self.cautions]))


def list_alerts(
    snapshot: Snapshot,
    output: Path | None = None,
    progress: Progress = SILENT,
    limits: Mapping[str, float] | None = None,
    **settings: Any,
) -> AlertList:
    """The alerts of a forecast that is brought up to date, written to `output` if there is one.

    `limits`, and `settings` of the Outlook, hold for this list only.
    """
    in_force, outlook = limits_with(snapshot, limits or {}), outlook_with(snapshot, **settings)
    found = alerts_as_forecast(ready_to_export(snapshot, output, progress, LIST_FORMATS), in_force, outlook, progress)
    if output:
        record = about(found.draft, in_force) | about_filter(found.draft)
        write_table(
            output,
            found.sheet(for_csv=format_of(output, LIST_FORMATS) == ".csv"),
            record,
            progress,
            letterhead_of(snapshot),
        )
    return found


def alerts_as_forecast(snapshot: Snapshot, limits: Limits, outlook: Outlook, progress: Progress) -> AlertList:
    """For showing: the alerts of the forecast as it stands, which may be out of date. Ranks are the network's."""
    alerts = find_alerts(snapshot.get(NETWORK), forecasts(snapshot).values(), limits, outlook, progress)
    alerts = shown_rows(snapshot, alerts).reset_index(drop=True)
    headline = _headline(alerts, snapshot, outlook)
    return AlertList(snapshot, alerts, headline, _cautions(alerts, snapshot, limits, outlook))


def _count(sections: pd.Series) -> int:
    return int(np.count_nonzero(np.bincount(sections)))


def _headline(alerts: Alerts, snapshot: Snapshot, outlook: Outlook) -> str:
    network, chance = snapshot.get(NETWORK), outlook.probability
    likely = "are likely to be" if chance == 0.5 else f"have a chance of {chance:.0%} or more of being"
    measure = network.indicators[outlook.indicator].label if outlook.indicator else "at least one indicator"
    return (
        f"{_count(alerts['section']):,} of {shown(snapshot).sum():,} sections {likely} poor by "
        f"{outlook.span(network)[-1]} on {measure}, if no work is done."
    )


def _cautions(alerts: Alerts, snapshot: Snapshot, limits: Limits, outlook: Outlook) -> list[str]:
    """What a reader must know before trusting the list, or before trusting a section's absence from it."""
    network = snapshot.get(NETWORK)
    asked = [name for name in network.measured if outlook.indicator in ("", name)]
    models = {name: model for name, model in models_in_use(snapshot).items() if name in asked}

    def labels(names: list[str]) -> str:
        return ", ".join(network.indicators[name].label for name in names)

    notes = [SYNTHETIC] if snapshot.get(PREFERENCES).synthetic else []
    if old := _count(alerts["section"][alerts["old_survey"]]):
        notes.append(f"{old:,} of the listed sections rest on an old survey, and are flagged.")
    if untested := [name for name, model in models.items() if not model.scorecard.tested]:
        notes.append(f"The history is too short to test the forecast of: {labels(untested)}.")
    if untrained := [name for name in asked if name not in models]:
        notes.append(f"Not forecast, so not listed: {labels(untrained)}.")
    if unlimited := [name for name in models if pd.isna(limits.of(name, network.sections)[0]).any()]:
        notes.append(f"Some or all sections have no limit for: {labels(unlimited)}.")
    return notes

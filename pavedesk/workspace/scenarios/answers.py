"""Answering scenarios, and writing the answers to a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pavedesk.domain.limits import Limits
from pavedesk.domain.network import Network
from pavedesk.forecasting.bayes.settings import STRUCTURES
from pavedesk.reports.scenarios import (
    classes_sheet,
    comparison_sheet,
    drivers_sheet,
    effects_sheet,
    scenario_sheet,
    years_sheet,
)
from pavedesk.reports.tables import format_of, write_table
from pavedesk.reports.workbook import add_about, add_sheet, new_workbook
from pavedesk.runtime.caching import cached_property
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import SILENT, Part, Progress
from pavedesk.scenarios.progression import Answer, answer
from pavedesk.scenarios.scenario import Scenario
from pavedesk.scenarios.start import Start, start_of
from pavedesk.workspace.data.areas import area_weights
from pavedesk.workspace.filter import filter_note, labelled_sheet, shown
from pavedesk.workspace.forecasts.models import forecasts
from pavedesk.workspace.scenarios.networks import (
    settings_slot,
    sources_of,
    with_forecast,
    with_sources,
    with_validation,
)
from pavedesk.workspace.scenarios.works import priced_works
from pavedesk.workspace.state.provenance import about
from pavedesk.workspace.state.slots import CATALOGUE, LIMITS, NETWORK, PREFERENCES, SETTINGS
from pavedesk.workspace.state.snapshot import Snapshot

_MOST_NAMED = 20


@dataclass(frozen=True, eq=False)
class ScenarioQuestion:
    """What the scenarios of one comparison have in common."""

    network_start: Start
    sections: np.ndarray | None  # None for the whole network
    years: int
    filter_note: str = ""  # where a filter chose the sections

    @cached_property
    def start(self) -> Start:
        return self.network_start if self.sections is None else self.network_start.of_sections(self.sections)

    def answer(self, scenario: Scenario) -> Answer:
        return answer(self.start, scenario, self.years)


@dataclass(frozen=True, eq=False)
class ScenarioResults:
    draft: Snapshot  # to save
    learned: Snapshot  # with the limits, the network and the validation of this run
    question: ScenarioQuestion
    answers: dict[str, Answer]


def network_start(snapshot: Snapshot, indicator: str) -> Start:
    """Of the whole network, after `with_sources`."""
    network, limits, catalogue = snapshot.get(NETWORK), snapshot.get(LIMITS), snapshot.get(CATALOGUE)
    forecast, nets = sources_of(snapshot, indicator)
    others = [each for name, each in forecasts(snapshot).items() if name != indicator]
    recovery = snapshot.get(settings_slot(indicator)).recovery
    works = priced_works(network, [forecast, *others], limits, catalogue, snapshot.get(SETTINGS), recovery)
    return start_of(network, forecast, limits, area_weights(snapshot), nets, *works, catalogue.specifications)


def run_scenarios(
    draft: Snapshot,
    indicator: str,
    scenarios: Mapping[str, Scenario],
    progress: Progress = SILENT,
    *,
    years: int | None = None,
    section_ids: Sequence[str] = (),
    limits: Limits | None = None,
    validate: bool = False,
) -> ScenarioResults:
    """Answer each for these sections, or for all, as far as the draft's filter shows them.

    The forecast and the network are made first, if need be. With no `years`, all works and changes come into view.
    """
    network, limits = draft.get(NETWORK), limits or draft.get(LIMITS)
    name, positions = network.indicator(indicator).name, network.positions([text.strip() for text in section_ids])
    if (positions < 0).any():
        missing = section_ids[int(positions.argmin())]
        raise Refusal(f"The project has no section '{missing}'.", "Export the sections to see their ids.")
    sections, note = np.unique(positions) if section_ids else None, filter_note(draft)
    if draft.filter:
        sections = np.flatnonzero(shown(draft)) if sections is None else sections[shown(draft)[sections]]
    draft = with_forecast(draft, name, Part(progress, 0, 0.4))
    # A limit is a class edge, so a limit for one run needs a network for one run.
    once = limits != draft.get(LIMITS)
    learned = with_sources(draft.put(LIMITS, limits) if once else draft, name, Part(progress, 0.4, 0.7))
    if validate:
        learned = with_validation(learned, name, Part(progress, 0.7, 1))
    start = network_start(learned, name)
    years = max(each.years_to_show(start.year) for each in scenarios.values()) if years is None else years
    question = ScenarioQuestion(start, sections, years, note)
    answers = {title: question.answer(scenario) for title, scenario in scenarios.items()}
    return ScenarioResults(draft if once else learned, learned, question, answers)


def export_scenarios(snapshot: Snapshot, path: Path, question: ScenarioQuestion, answers: Mapping[str, Answer]) -> None:
    """One scenario year by year, or several with a `scenario` column."""
    start, units = question.start, snapshot.get(PREFERENCES).units
    if len(answers) == 1:
        sheets = [scenario_sheet(name, answer, units) for name, answer in answers.items()]
    else:
        sheets = [comparison_sheet(answers, units), years_sheet(answers, units)]
    if question.filter_note:
        sheets = [labelled_sheet(snapshot, sheet) for sheet in sheets]
    if format_of(path) == ".csv":
        write_table(path, sheets[-1], {})
        return
    lines = about(snapshot, snapshot.get(LIMITS))
    lines["Starts from"] = question.filter_note or _start_text(snapshot.get(NETWORK), question.sections)
    limits = np.unique(start.today.limit[np.isfinite(start.today.limit)])
    lines["Limit"] = ", ".join(start.indicator.text(limit, units) for limit in limits) or "None is set."
    sheets += [drivers_sheet(start.drivers, units), effects_sheet(start.effects)]
    if net := start.net:
        linked = [variable.label for variable in net.variables if variable.name in net.structure.linked]
        lines["Bayesian network"] = f"{STRUCTURES[net.structure.name]}, of: {', '.join(linked)}."
        sheets.append(classes_sheet(net, units))
    with new_workbook(path) as book:
        for sheet in sheets:
            add_sheet(book, sheet)
        add_about(book, lines)


def _start_text(network: Network, sections: np.ndarray | None) -> str:
    if sections is None:
        return "The whole network"
    named = ", ".join(network.sections["section_id"].take(sections[:_MOST_NAMED]))
    return named + (f" and {len(sections) - _MOST_NAMED:,} more" if len(sections) > _MOST_NAMED else "")

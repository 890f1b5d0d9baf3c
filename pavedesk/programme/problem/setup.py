"""From a project's data and settings to its problem, refusing what cannot be planned."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from pavedesk.domain.forecast import Forecast
from pavedesk.domain.limits import Limits
from pavedesk.domain.network import Network
from pavedesk.measurements.deflection.weakness import structurally_weak
from pavedesk.programme.comparison import laid_on
from pavedesk.programme.inputs.catalogue import Catalogue
from pavedesk.programme.inputs.choices import Choice
from pavedesk.programme.inputs.settings import ProgrammeSettings
from pavedesk.programme.measures.condition import SectionWorks, rated_forecasts, under_works
from pavedesk.programme.measures.score import edges_of
from pavedesk.programme.pavements.roads import section_facts
from pavedesk.programme.problem.costing import repair_prices
from pavedesk.programme.problem.problem import Problem
from pavedesk.programme.problem.standards import with_stop_gap
from pavedesk.programme.results import Programme
from pavedesk.referencing.locator import Locator
from pavedesk.runtime.errors import Action, Refusal, Remedy


def problem_of(
    network: Network,
    forecasts: Mapping[str, Forecast],
    limits: Limits,
    catalogue: Catalogue,
    settings: ProgrammeSettings,
    choices: Sequence[Choice] = (),
    approved: Programme | None = None,
    untested: Collection[str] = (),
) -> Problem:
    """`untested` names the indicators whose history is too short to test a forecast."""
    settings.check()
    catalogue.check()
    years = settings.span_for(network)
    for forecast in forecasts.values():
        if settings.first_year is None and years[-1] > (reach := forecast.years[-1]):
            raise Refusal(
                f"The latest survey is of {network.latest_year}, so the forecast reaches {reach} and not {years[-1]}.",
                "Import a newer survey, plan fewer years, or give an earlier first year.",
            )
        forecast.check_years(years)
    if settings.standards and settings.stop_gap:
        own = np.array([each.per_lane_km(settings.lane_width_m) for each in catalogue.treatments])
        edges = ((each, edges_of(each, limits, network.sections)) for each in forecasts.values())
        prices = repair_prices(catalogue, catalogue.suits(network.sections["pavement_type"]), own, edges)
        catalogue = with_stop_gap(catalogue, settings.stop_gap * float(np.median(prices)))
    if not (rated := rated_forecasts(network, forecasts, limits, catalogue, untested)):
        raise Refusal(
            f"No limit is set for {', '.join(forecast.indicator.label for forecast in forecasts.values())}, so "
            "nothing says what is good or poor.",
            Remedy(Action.SET_LIMITS),
        )
    locator = Locator(network.sections)
    roads = section_facts(network, catalogue, settings)
    sections = [roads.carriageways.both_ways(locator.sections_at(choice.place)) for choice in choices]
    for choice, found in zip(choices, sections, strict=True):
        if choice.kind == "commit" and choice.year in years and not len(found):
            raise Refusal(
                f"The works committed for {choice.year} at {choice.place.text()} lie on no section of today's "
                "network, so their cost cannot be counted.",
                "Remove that choice, and commit them again where they are.",
            )
    kept = _approved_works(network, catalogue, approved if settings.keep_approved else None)
    problem = Problem(
        network, catalogue, settings, choices, years, rated, roads, sections, kept, structurally_weak(network, limits)
    )
    problem = _after_earlier_works(problem)
    return problem.in_phases(problem.dearest_phase_under(settings.yearly_budgets)) if any(settings.budgets) else problem


def _approved_works(network: Network, catalogue: Catalogue, approved: Programme | None) -> SectionWorks:
    """On today's sections, and of the treatments that the catalogue still has."""
    if approved is None:
        return pd.DataFrame(dict.fromkeys(("section", "year", "option"), np.empty(0, "int64")))
    works = laid_on(network, approved.works)
    options = {treatment.name.casefold(): option for option, treatment in enumerate(catalogue.treatments)}
    works = works[["section", "year"]].assign(option=works["treatment"].str.casefold().map(options))
    return works.dropna().astype("int64")


def _after_earlier_works(problem: Problem) -> Problem:
    """Works that were ordered for the years before the programme are taken as done, unless the forecast has them."""
    if (works := problem.earlier).empty:
        return problem
    rated = [
        replace(each, forecast=under_works(each.forecast, each.response, works, [*each.forecast.years, *problem.years]))
        for each in problem.rated
    ]
    return replace(problem, rated=rated)

"""Small synthetic programmes, for tests."""

import numpy as np

from pavedesk.domain.limits import Limits, Rule
from pavedesk.forecasting.results import Recipe
from pavedesk.programme.inputs.catalogue import Catalogue, Treatment
from pavedesk.programme.inputs.settings import ProgrammeSettings
from pavedesk.programme.planning import planned_by, planner_of
from pavedesk.programme.problem.setup import problem_of
from pavedesk.workspace.forecasts.models import train
from tests.deliveries import imported
from tests.networks import forecast_of, network_of

PCI_LIMITS = Limits((Rule("pci", 57, 77),))
OVERLAY = Treatment("Overlay", "major", 1000, life=10, spacing=8, pci_range=(0, 77), effects={"pci": 1.0})


def pci_network(values, works=(), **columns):
    """A section for each value, surveyed in 2020, with ids S0, S1…"""
    ids = [f"S{number}" for number in range(len(values))]
    readings = [(name, "2020-07-01", "pci", value) for name, value in zip(ids, values, strict=True)]
    return network_of(readings, works, {"section_id": ids, **columns})


def along_a_road(count, length=100.0):
    starts = np.arange(count) * length
    return {"route": "A1", "from_m": starts, "to_m": starts + length, "length_m": length}


def problem_for(network, budget, treatments=(OVERLAY,), choices=(), fall=0.0, spread=1e-6, **settings):
    """One lane, and no discounting or look-ahead unless asked for, so that figures can be checked by hand."""
    budgets = tuple(np.atleast_1d(budget).astype(float))
    plain = {"lanes": 1, "discount": 0, "risk_premium": 0, "look_ahead": 0, "most_phases": 1}
    settings = ProgrammeSettings(budgets, **{"years": max(len(budgets), 1), **plain, **settings})
    forecasts = {"pci": forecast_of(network, "pci", -fall, spread)}
    return problem_of(network, forecasts, PCI_LIMITS, Catalogue(tuple(treatments), "USD"), settings, choices)


def planned(network, budget, *args, **settings):
    return plan_programme(problem_for(network, budget, *args, **settings))


def plan_programme(problem):
    return planned_by(planner_of(problem))


def survey(year, route="A1"):
    """Three kilometres in 100 m rows: good, fair and poor in turn, and 5% rougher each year."""
    rows = [
        f"{route}, {100 * n}, {100 * n + 100}, {year}-06-01, {(1.0, 1.8, 3.0)[n // 10] * 1.05 ** (year - 2020):.3f}"
        for n in range(30)
    ]
    return ";".join(["route, from_m, to_m, date, iri", *rows])


def forecast_road(workspace, route="A1"):
    """The project of that road, surveyed in 2019 and 2020, with a forecast."""
    imported(workspace, survey(2019, route), survey(2020, route))
    workspace.apply(train(workspace.snapshot, [], Recipe("steady-growth")).change("Train"))
    return workspace

"""When the default treatments are due, and what rules them out."""

from dataclasses import replace

import numpy as np
import pytest

from pavedesk.programme.inputs.catalogue import default_catalogue
from tests.programmes import OVERLAY, pci_network, plan_programme, planned, problem_for

DEFAULTS = default_catalogue().treatments
SEAL = replace(OVERLAY, name="Seal", treatment_class="surface", unit_cost=100, most_load_share=0.5)


def test_a_failed_road_is_rebuilt_and_its_backlog_is_priced_so():
    programme = planned(pci_network([5, 24, 25]), 1e7, DEFAULTS, least_value=0)
    works = programme.works.sort_values("section_id")
    assert works["treatment"].tolist()[:2] == ["Full-depth reclamation"] * 2
    failed = planned(pci_network([5, 24, 26]), 0, DEFAULTS).by_year["backlog"].iat[0]
    assert failed == pytest.approx(2 * 196_975 + 81_710, abs=5)


def test_failed_concrete_is_reconstructed_since_it_cannot_be_reclaimed():
    programme = planned(pci_network([5], pavement_type="concrete"), 1e7, DEFAULTS, least_value=0)
    assert programme.works["treatment"].iat[0] == "Reconstruction"


@pytest.mark.parametrize(
    ("weak", "load", "chosen"), [(False, np.nan, "Seal"), (True, 0.1, "Overlay"), (False, 0.6, "Overlay")]
)
def test_a_weak_road_gets_no_surface_treatment(weak, load, chosen):
    problem = problem_for(pci_network([60]), 5000, (SEAL, OVERLAY), least_value=0)
    problem = replace(problem, weak=np.array([weak]), roads=replace(problem.roads, load_share=np.array([load])))
    assert plan_programme(problem).works["treatment"].tolist() == [chosen]


def test_a_typed_carbon_rate_takes_the_place_of_its_kinds():
    programme = planned(pci_network([50]), 5000, [replace(OVERLAY, carbon=10)], lane_width_m=3)
    assert programme.by_year["works_co2_t"].sum() == pytest.approx(30)

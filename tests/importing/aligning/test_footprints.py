import pytest

from pavedesk.importing.aligning.footprints import at_once, may_share_a_place
from tests.deliveries import delivery_of

BY_CHAINAGE, BY_ID = "route,from_m,to_m,date,iri;", "section_id,date,iri;"


@pytest.mark.parametrize(
    ("one", "other", "shared"),
    [
        (BY_CHAINAGE + "US 1,0,100,2020,1", BY_CHAINAGE + "us-1,50,150,2020,2", True),
        (BY_CHAINAGE + "A,0,100,2020,1", BY_CHAINAGE + "A,200,300,2020,2", False),
        (BY_CHAINAGE + "A,0,100,2020,1", BY_CHAINAGE + "A,100,200,2020,2", False),
        (BY_CHAINAGE + "A,0,100,2020,1", BY_CHAINAGE + "A,100,100,2020,2", True),
        (BY_CHAINAGE + "A,0,100,2020,1", BY_CHAINAGE + "B,0,100,2020,2", False),
        (BY_CHAINAGE + "A,0,100,2020,1", BY_ID + "S1,2020,2", True),
        (BY_ID + "S1,2020,1;S2,2020,1", BY_ID + "S2,2020,2", True),
        (BY_ID + "S1,2020,1", BY_ID + "S2,2020,2", False),
    ],
)
def test_only_files_that_surely_lie_apart_go_uncompared(one, other, shared):
    assert may_share_a_place(delivery_of(one), delivery_of(other)) == shared


def test_files_of_other_years_share_no_day():
    first, both, last = (delivery_of(BY_ID + rows) for rows in ("A,2020,1", "A,2020,1;B,2021,1", "A,2021,1"))
    assert at_once(first, both) and not at_once(first, last)

"""Imports, corrections and taking imports out."""

from dataclasses import replace

import pandas as pd
import pytest

from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import SILENT
from pavedesk.workspace.data.network import EDITS, Correction, add_deliveries, alignment, remove_imports
from pavedesk.workspace.state.project import Workspace
from pavedesk.workspace.state.slots import NETWORK
from tests.deliveries import changed, delivery_of, imported, listed, survey_of

BY_ID, BY_CHAINAGE = "section_id,date,iri,rut;", "route,from_m,to_m,date,iri;"
FIRST = BY_ID + "A,2022-05-01,1,4;B,2022-05-01,2,5"


def test_the_same_content_under_another_name_and_order_changes_nothing(workspace):
    imported(workspace, FIRST)
    again = delivery_of(BY_ID + "B,2022-05-01,2,5;A,2022-05-01,1,4", file="copy.csv")
    assert not add_deliveries(workspace.snapshot, [again], SILENT).change("").writes


def test_only_an_edit_that_may_move_rows_lays_them_out_again(workspace):
    imported(workspace, survey_of([1, 2], 2020))
    draft = workspace.snapshot
    layout, edits = alignment(draft).layout, draft.get(EDITS)
    assert alignment(draft.put(EDITS, replace(edits, classes={"patch": "routine"}))).layout is layout
    shifts = pd.DataFrame({"route": ["A"], "year": 2020, "metres": 100.0})
    assert alignment(draft.put(EDITS, replace(edits, shifts=shifts))).layout.surveys["from_m"].tolist() == [100, 200]


def test_a_correction_is_asked_about_and_replaces_only_what_it_gives(workspace):
    imported(workspace, FIRST)
    with pytest.raises(Correction, match="as a replacement"):
        imported(workspace, BY_ID + "A,2022-05-01,3,")
    network = imported(workspace, BY_ID + "A,2022-05-01,3,", replace=True)
    assert network.readings.value.tolist() == [3, 2, 4, 5]
    assert changed(workspace, remove_imports, [1]).readings.value.tolist() == [1, 2, 4, 5]


@pytest.mark.parametrize(
    ("corrected", "left"),
    [
        ("A,9;B,", [9, 3, 4, 5]),  # an emptied cell
        ("A,9;B,2;D,4;E,5", [9, 2, 4, 5]),  # the whole survey again, without C
        ("A,9;B,9;D,9;E,9", [9, 9, 3, 9, 9]),  # only the rows that were wrong
        ("A,9;B,2", [9, 2, 3, 4, 5]),
    ],
)
def test_what_a_correction_withdraws(workspace, corrected, left):
    def survey(rows):
        return "date,section_id,iri" + "".join(f";2022-05-01,{row}" for row in rows.split(";"))

    imported(workspace, survey("A,1;B,2;C,3;D,4;E,5"))
    assert imported(workspace, survey(corrected), replace=True).readings.value.tolist() == left


def test_a_road_that_is_delivered_again_leaves_other_roads_years_and_indicators(workspace):
    head = "route,from_m,to_m,date,iri"
    old = [f"A,{at},{at + 100},2022-05-01,1,4" for at in (0, 100, 200)]
    imported(workspace, ";".join([f"{head},rut", *old, "A,100,200,2021-05-01,0.9,", "B,0,100,2022-05-01,3,"]))
    network = imported(workspace, f"{head};A,0,100,2022-05-01,1;A,200,300,2022-05-01,2", replace=True)
    assert network.readings.value.tolist() == [1, 0.9, 2, 3, 4, 4, 4]


@pytest.mark.parametrize(
    ("corrected", "left"),
    [("A,20,120,2022-05-01,3;A,120,220,2022-05-01,4", [3, 3.8]), ("A,0,60,2022-05-01,3", [3, 2])],
)
def test_no_stub_of_an_old_interval_is_averaged_into_its_correction(workspace, corrected, left):
    imported(workspace, BY_CHAINAGE + "A,0,100,2022-05-01,1;A,100,200,2022-05-01,2")
    assert imported(workspace, BY_CHAINAGE + corrected, replace=True).readings.value.tolist() == left


def test_a_later_file_is_compared_with_what_stands(workspace):
    imported(workspace, FIRST)
    imported(workspace, BY_ID + "A,2022-05-01,3,", replace=True)
    assert len(imported(workspace, BY_ID + "A,2022-05-01,3,;C,2022-05-01,4,").readings) == 5


def test_the_original_brings_back_what_was_withdrawn(workspace):
    original = FIRST + ";C,2022-05-01,3,6"
    imported(workspace, original)
    assert len(imported(workspace, FIRST, replace=True).readings) == 4
    assert len(imported(workspace, original, replace=True).readings) == 6


def test_the_original_can_replace_its_correction(workspace):
    imported(workspace, FIRST)
    imported(workspace, BY_ID + "A,2022-05-01,3,", replace=True)
    assert imported(workspace, FIRST, replace=True).readings.value.tolist() == [1, 2, 4, 5]


def test_two_runs_can_be_kept_and_averaged(workspace):
    imported(workspace, FIRST)
    assert imported(workspace, BY_ID + "A,2022-05-01,3,", keep_both=True).readings.value[0] == 2


@pytest.mark.parametrize(
    ("second", "count"),
    [
        (BY_ID + "A,2022-10-01,3,", 5),  # a second survey in the year
        (BY_ID + "C,2022-05-01,3,", 5),  # other sections
        ("section_id,date,cracking;A,2022-05-01,3", 5),  # another indicator
        (FIRST + ";A,2023-05-01,3,", 5),  # a file that grows each year
    ],
)
def test_what_is_no_correction(workspace, second, count):
    imported(workspace, FIRST)
    assert len(imported(workspace, second).readings) == count


def test_another_stretch_may_overlap_at_the_seam_and_another_direction_anywhere(workspace):
    head = "route,direction,from_m,to_m,date,iri;"
    imported(workspace, head + "A,N,0,1020,2022-05-01,1")
    network = imported(workspace, head + "A,N,1000,2000,2022-05-01,2;A,S,0,100,2022-05-01,5")
    assert network.readings.value[10] == pytest.approx(1.9)


def test_a_correction_with_other_interval_ends_cuts_the_old_ones(workspace):
    imported(workspace, BY_CHAINAGE + "A,0,300,2022-05-01,1;A,0,300,2021-05-01,0.9")
    with pytest.raises(Correction):
        imported(workspace, BY_CHAINAGE + "a,100,250,2022-05-01,2")
    network = imported(workspace, BY_CHAINAGE + "a,100,250,2022-05-01,2", replace=True)
    assert network.readings.value.tolist() == [0.9, 1, 0.9, 2, 0.9, 1.5]


def test_one_value_changed_in_a_long_delivery_is_a_correction(workspace):
    imported(workspace, survey_of([1.0] * 50, 2022))
    with pytest.raises(Correction):
        imported(workspace, survey_of([1.0] * 49 + [2.0], 2022))


def test_a_correction_by_id_of_a_survey_by_chainage(workspace):
    own = delivery_of("section_id,route,from_m,to_m;S1,A,0,200;S2,A,200,300", "sections")
    imported(workspace, own, BY_CHAINAGE + "A,0,300,2022-05-01,1")
    with pytest.raises(Correction):
        imported(workspace, BY_ID + "S1,2022-05-01,3,")
    assert imported(workspace, BY_ID + "S1,2022-05-01,3,", replace=True).readings.value.tolist() == [3, 1]


def test_a_rerun_replaces_the_near_survey_and_not_the_years_other_one(workspace):
    imported(workspace, BY_ID + "A,2022-05-01,1,;A,2022-10-01,2,")
    network = imported(workspace, BY_ID + "A,2022-05-12,1.5,", replace=True)
    assert listed(network, "readings", "date", "value") == [("2022-05-12", 1.5), ("2022-10-01", 2)]


def test_a_file_that_was_given_the_wrong_date_is_replaced_whole(workspace):
    right, wrong = (replace(survey_of([1, 2, 3, 4, 5], year), file="survey.csv") for year in (2022, 2012))
    imported(workspace, wrong)
    assert set(imported(workspace, right, replace=True).readings.date.dt.year) == {2022}


def test_rivals_in_one_import_are_refused_but_sheets_of_one_file_are_not(workspace):
    one, other = delivery_of(FIRST), delivery_of(BY_ID + "A,2022-05-01,3,", file="other.csv")
    with pytest.raises(Refusal, match="nothing says which"):
        imported(workspace, one, other, replace=True)
    assert imported(workspace, one, replace(other, file=one.file, sheet="Run 2")).readings.value[0] == 2


@pytest.mark.parametrize(
    ("kind", "old", "new", "table", "column", "expected"),
    [
        ("drivers", "section_id,date,aadt;A,2022-07-01,10", "A,2022-07-01,30", "yearly", "aadt", [30]),
        ("sections", "section_id,from_m,to_m;A,0,10;B,10,20", "A,5,10", "sections", "from_m", [5, 10]),
        (
            "treatments",
            "section_id,date,treatment;A,2020-01-01,Overlay;B,2020-01-01,Overlay",
            "A,2020-01-01,Overlay;B,2020-01-01,Chip seal",
            "works",
            "treatment",
            ["Overlay", "Chip seal"],
        ),
    ],
)
def test_other_kinds_are_corrected_too(workspace, kind, old, new, table, column, expected):
    imported(workspace, FIRST, delivery_of(old, kind))
    corrected = delivery_of(f"{old.split(';')[0]};{new}", kind, "correction.csv")
    with pytest.raises(Correction):
        imported(workspace, corrected)
    assert getattr(imported(workspace, corrected, replace=True), table)[column].tolist() == expected


def test_one_import_or_several_give_the_same_saved_network(workspace, tmp_path):
    files = [
        delivery_of("route,from_m,to_m,date,treatment;A,0,150,2019-01-01,Overlay", "treatments"),
        delivery_of("route,date,aadt;A,2021-07-01,900", "drivers"),
        survey_of([3, 3, 1], 2021),
        survey_of([1, 1, 1.1], 2022),
    ]
    at_once, other = imported(workspace, *files[::-1]), Workspace.new(tmp_path / "other.pavedesk")
    for file in files:
        imported(other, file)
    reopened = Workspace.open(other.path).snapshot.get(NETWORK)
    for name in ("sections", "readings", "works", "yearly"):
        pd.testing.assert_frame_equal(getattr(at_once, name), getattr(reopened, name))


def test_every_import_can_be_taken_out(workspace):
    imported(workspace, FIRST)
    assert changed(workspace, remove_imports, [0]).sections.empty
    assert not workspace.snapshot.keys("delivery/")
    workspace.undo()
    assert len(workspace.snapshot.get(NETWORK).readings) == 4

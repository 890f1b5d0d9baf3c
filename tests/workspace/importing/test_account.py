import io

import pandas as pd
import pytest

from pavedesk import Project, Refusal
from pavedesk.workspace.importing.account import accounts_of
from pavedesk.workspace.state.project import Workspace


def table(text, name="survey"):
    frame = pd.read_csv(io.StringIO(text.replace(" / ", "\n")), dtype=str)
    frame.attrs["name"] = name
    return frame


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path / "p.pavedesk")


BOTH_WAYS = (
    "Route,Direction,From (m),To (m),Year,Lanes,IRI (m/km),Note"
    " / A,N,0,50,2020,2,1,x / A,N,50,100,2020,2,2,x / A,N,100,200,2020,2,3,x / A,S,0,100,2020,2,4,x"
    " / A,S,100,200,2020,2,999,x"
)


def test_flagged_rows_are_counted_and_roles_are_in_words(project):
    rows = "Route,From (m),To (m),Year,IRI (m/km),Flag,Width (m) / A,0,100,2020,1,bridge,7 / A,100,200,2020,2,,7"
    text = str(project.import_files(table(rows)))
    assert "2 rows, 1 accepted and 1 flagged" in text
    assert "Roughness (m/km) = IRI (m/km)" in text and "Width (m) = Width (m)" in text


def test_a_first_import_by_hand(project):
    account = project.import_files(table(BOTH_WAYS))
    [iri], [read] = account.indicators, account.tables
    assert (account.rows_in, read.rows_accepted, account.readings_out, account.years) == (5, 4, 3, (2020,))
    assert (iri.values_in, iri.lowest, iri.highest) == (4, 1.5, 4)
    assert (account.extent.sections, account.extent.centre_line_m, account.extent.lane_m) == (3, 200, 400)
    assert (read.rejected, read.attributes, account.match) == (
        {"'IRI (m/km)', a code for a missing value": 1},
        ("Note",),
        None,
    )
    assert "1.50 to 4.00 m/km, mean 2.83; 3 readings from 4 values" in str(account)
    assert accounts_of(Workspace.open(project.path).snapshot) == [account]


def test_lanes_side_by_side_are_one_centre_line(project):
    rows = "Route,Lane,From (m),To (m),Year,PCI / A,1,0,100,2020,70 / A,2,0,100,2020,60 / A,2,100,200,2020,60"
    assert project.import_files(table(rows)).extent.centre_line_m == 200


def test_a_later_import_counts_only_its_own_readings_and_says_how_it_matched(project):
    head = "Section,Length (m),Date,PCI / "
    project.import_files(table(head + "A,100,2020-04-01,70 / B,300,2020-04-01,10"))
    works = table("Section,Date,Treatment / A,2020-05-01,Overlay / Z,2020-05-01,Overlay", "works")
    account = project.import_files(table(head + "A,100,2020-11-01,95 / C,100,2020-11-01,50", "autumn"), works)
    match, [pci] = account.match, account.indicators
    assert (pci.readings, pci.lowest, pci.highest) == (2, 50, 95)
    assert (match.sections_matched, match.sections, match.other_rows_matched, match.other_rows) == (1, 2, 1, 2)
    assert "from 2 to 3 sections, and from 0.40 km to 0.50 km, by +25.0%" in str(account)


def test_sections_that_are_cut_again_still_match(project):
    rows = "Route,From (m),To (m),Year,PCI / A,0,100,{},70".format
    project.import_files(table(rows(2020)))
    match = project.import_files(table(rows(2021)), section_length_m=20).match
    assert (match.sections_matched, match.sections, match.after.centre_line_m) == (5, 5, 100)


def test_many_files_take_no_more_lines_than_one(project, tmp_path):
    tables = [table(f"Section,Year,PCI / A,{year},{2080 - year} / B,{year},", f"{year}") for year in range(2000, 2016)]
    one = Project.create(tmp_path / "one.pavedesk").import_files(tables[0])
    account = project.import_files(*tables)
    assert len(account.lines()) == len(one.lines())
    assert "Rows that give no reading: 16." in str(account)


def test_the_same_file_again_adds_no_account(project):
    project.import_files(table(BOTH_WAYS))
    assert "Nothing new" in str(project.import_files(table(BOTH_WAYS)))
    assert len(accounts_of(Workspace.open(project.path).snapshot)) == 1


def test_a_refusal_gives_the_keywords_that_answer_it(project):
    tables = table("Section,IRI / A,63.36", "of 2020"), table("Section,IRI / A,126.72", "of 2021")
    with pytest.raises(Refusal, match=r"import_files\(…, snap=True, units=\{'iri': 'in/mi'\}, per_file=") as refused:
        project.import_files(*tables, snap=True)
    assert refused.value.keywords["per_file"] == {"of 2020": {"date": "2020"}, "of 2021": {"date": "2021"}}
    assert project.import_files(*tables, **refused.value.keywords).indicators[0].mean == pytest.approx(1.5)


def survey(year, prefix, lengths=(100, 100, 100), name=None):
    rows = " / ".join(f"{prefix}{n},{length},{year},{80 - n}" for n, length in enumerate(lengths))
    return table(f"Section,Length (m),Year,PCI / {rows}", name or f"{prefix} {year}")


@pytest.mark.parametrize("together", [False, True])
def test_a_survey_that_matches_nothing_is_one_answer_away(project, together):
    tables = [survey(2020, "N"), survey(2021, "S")]
    if not together:
        project.import_files(tables.pop(0))
    with pytest.raises(Refusal, match="S 2021: None of its 3 sections matches") as refused:
        project.import_files(*tables)
    project.import_files(*tables, **refused.value.keywords)
    assert len(project.table("sections")) == 6


@pytest.mark.parametrize("year", [2020, 2021])
def test_the_same_lengths_under_other_ids_are_not_proposed_as_new(project, year):
    lengths = (120, 340, 95, 410, 230)
    project.import_files(survey(2020, "N", lengths))
    with pytest.raises(Refusal, match="lengths are the same") as refused:
        project.import_files(survey(year, "S", lengths))
    assert refused.value.keywords["unmatched"] == "<unmatched>"


def test_more_of_a_years_survey_or_a_few_new_roads_ask_nothing(project):
    project.import_files(survey(2020, "N"), survey(2020, "S"))
    project.import_files(survey(2020, "E"))
    project.import_files(survey(2021, "W", lengths=(100,)))
    assert len(project.table("sections")) == 10


def test_another_files_indicator_of_the_same_day_is_not_counted(project):
    project.import_files(table("Section,Date,Rut (mm) / A,2021-05-04,5", "first"))
    text = "Section,Date,Rut (mm),PCI,PCI date / A,2022-05-04,7,70,2021-05-04"
    account = project.import_files(table(text, "second"))
    assert sorted((each.readings, each.mean) for each in account.indicators) == [(1, 7), (1, 70)]

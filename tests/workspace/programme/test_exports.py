"""The pack, the workbook and the crew sheets of a synthetic town of six streets in two wards."""

import io
import shutil
from dataclasses import replace
from datetime import date
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from PIL import Image

from pavedesk.domain.locale import US
from pavedesk.forecasting.results import Recipe
from pavedesk.referencing.place import Place
from pavedesk.reports.document.output import template_files
from pavedesk.reports.programme import overview, street_list
from pavedesk.runtime.errors import Refusal
from pavedesk.workspace.field.notes import add_note
from pavedesk.workspace.filter import with_filter
from pavedesk.workspace.forecasts.models import train
from pavedesk.workspace.programme import approvals, meeting
from pavedesk.workspace.programme.crew_sheets import SheetsWanted, crew_sheets, write_crew_sheets
from pavedesk.workspace.programme.exports import export_programme, pack_document, report_of
from pavedesk.workspace.programme.holding import budget_outlook
from pavedesk.workspace.programme.named_plans import name_plan
from pavedesk.workspace.programme.planning import make_plan
from pavedesk.workspace.programme.plans import current_programme, study
from pavedesk.workspace.state.project import Workspace
from pavedesk.workspace.state.slots import PREFERENCES, Agency, Preferences
from tests.deliveries import delivery_of, imported
from tests.documents import data_of, pages_of, picture

PCI = {"Elm St": 92, "Oak St": 66, "9th Ave": 45, "10th Ave": 42, "Grey St": 60, "Ash St": 75}


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    workspace = Workspace.new(tmp_path_factory.mktemp("town") / "town.pavedesk")
    sections = pd.DataFrame({"section_id": list("ABCDEF"), "street": list(PCI), "district": ["9", "10"] * 3})
    sections = sections.assign(from_street="Mill Rd", to_street="Bay Rd", length_m=304.8, width_m=9.144)
    sections = sections.assign(latitude=45 + sections.index / 1000, longitude=-93.0)
    rows = [
        (name, f"{year}-06-01", pci + 3 * (2020 - year))
        for name, pci in zip("ABCDEF", PCI.values(), strict=True)
        for year in (2018, 2020)
    ]
    surveys = delivery_of(pd.DataFrame(rows, columns=["section_id", "date", "pci"]))
    imported(workspace, surveys, delivery_of(sections, "sections", "sections.csv"))
    draft = workspace.snapshot.put(PREFERENCES, Preferences("us", True, US, Agency("Town Works", picture())))
    draft = train(draft, [], Recipe("steady-growth"))
    return make_plan(draft, with_study=True, budgets=(120_000,), years=3, first_year=2021)[0]


def tables_of(document):
    """Each table's rows, by the heading of its first column."""
    tables = [each for each in data_of(document)["blocks"] if each["type"] == "Table"]
    return {each["columns"][0]["heading"]: [row["cells"] for row in each["rows"]] for each in tables[::-1]}


def test_page_one_stands_alone_and_says_whose_it_is(town, tmp_path):
    export_programme(town, tmp_path / "pack.pdf")
    pages, by_year = pages_of(tmp_path / "pack.pdf"), current_programme(town).by_year
    today, last = (f"{value:.1f}" for value in by_year["mean_pci"].iloc[[0, -1]])
    for text in ("Town Works", "Maintenance program 2021 to 2023", "At $120,000 a year", today, last, "the band"):
        assert text in pages[0]
    assert pages[1].startswith("The choices side by side")
    assert all("Synthetic example" in page for page in pages)
    assert "Grey St" in " ".join(pages)


def test_the_budget_that_holds_is_one_figure_everywhere(town, tmp_path):
    budget = budget_outlook(town).need.budget
    assert budget == meeting.needs(town).figures["budget"] > 0
    export_programme(town, tmp_path / "pack.pdf")
    export_programme(town, tmp_path / "pack.xlsx")
    said, book = report_of(town).wording.budget(budget), openpyxl.load_workbook(tmp_path / "pack.xlsx")
    first, *rest = pages_of(tmp_path / "pack.pdf")
    assert f"Holding today's condition takes {said} a year" in first
    assert first.count(said) == 3  # the sentence, the key figure and the line of the chart
    assert f"Hold {budget:,.0f}" in rest[0]
    assert f"It takes {said} a year to have today's" in " ".join(rest)
    assert said in [cell for row in book["Summary"].values for cell in row]
    assert next(row[1] for row in book["Plans"].values if row[0] == "Hold") == budget


def test_wards_and_named_plans_are_those_of_the_budget_meeting(town):
    bond = name_plan(make_plan(town, budgets=(300_000,))[0], "Bond")
    draft = study(make_plan(bond, budgets=(120_000,))[0])
    tables = tables_of(pack_document(draft))
    whole, wards = (meeting.side_by_side(draft, group=by).table.query("year == 2023") for by in ("", "ward"))
    plans = {row[0]: row[4] for row in tables["Plan"]}
    assert set(plans) == {"Today", "No works", "Hold", "This plan", "Bond"}
    for ours, theirs in {"Bond": "Bond", "Hold": "Hold", "This plan": "Today's money"}.items():
        assert plans[ours] == f"{whole.set_index('plan').at[theirs, 'mean_pci']:.1f}"
    own, rows = wards[wards["plan"] == "Today's money"].set_index("group"), tables["Ward or district"]
    assert [(row[0], row[5]) for row in rows] == [(each, f"{own.at[each, 'mean_pci']:.1f}") for each in ("9", "10")]
    assert sum(int(row[2].replace(",", "")) for row in rows) == current_programme(draft).cost


def test_a_long_list_is_cut_to_whole_years_and_says_so(town, tmp_path, monkeypatch):
    monkeypatch.setattr(street_list, "MOST_LISTED", 1)
    export_programme(town, tmp_path / "pack.pdf")
    text, ids = " ".join(pages_of(tmp_path / "pack.pdf")), current_programme(town).projects["project_id"]
    assert sum(each in text for each in ids) == 1
    assert "The workbook lists every project" in text


def test_a_filter_narrows_the_lists_and_leaves_page_one(town, tmp_path):
    ward, works = with_filter(town, [("ward", "9")]), current_programme(town).works
    wanted = set(works.loc[works["section_id"].isin(list("ACE")), "project_id"])
    assert 0 < len(wanted) < works["project_id"].nunique()
    for suffix in ("pdf", "xlsx", "csv"):
        export_programme(ward, tmp_path / f"ward.{suffix}")
    rows, book = pd.read_csv(tmp_path / "ward.csv"), openpyxl.load_workbook(tmp_path / "ward.xlsx")
    assert (set(rows["project_id"]), set(rows["filter"])) == (wanted, {"Ward or district: 9"})
    for text in (" ".join(pages_of(tmp_path / "ward.pdf")), str(list(book["Projects"].values))):
        assert {each for each in works["project_id"] if each in text} == wanted
        assert "Only Ward or district: 9 (3 of 6 sections)" in text
    assert data_of(pack_document(ward))["fields"]["tiles"] == data_of(pack_document(town))["fields"]["tiles"]


def test_an_approved_pack_keeps_its_figures_when_the_plan_changes(town, tmp_path):
    later = make_plan(approvals.approve(town, "Board"), budgets=(30_000,))[0]
    document = pack_document(later, frozen=approvals.approved(later))
    assert data_of(document)["fields"]["tiles"] == data_of(pack_document(town))["fields"]["tiles"]
    assert document.subtitle == f"Approved on {date.today():%m/%d/%Y} as “Board”."
    export_programme(later, tmp_path / "later.pdf")
    assert "What moved since approval" in " ".join(pages_of(tmp_path / "later.pdf"))


def test_the_workbook_opens_on_a_summary_with_charts_of_its_own_tables(town, tmp_path):
    export_programme(town, tmp_path / "pack.xlsx")
    book = openpyxl.load_workbook(tmp_path / "pack.xlsx")
    assert book.sheetnames[:2] == ["Summary", "Projects"]
    assert all(book[name].tables for name in ("Projects", "Plans", "By year", "Sections"))
    assert {sheet.page_setup.paperSize for sheet in book} == {1}  # Letter
    sheet, cells = book["Summary"]._charts[0].series[0].val.numRef.f.split("!")
    charted = [cell.value for (cell,) in book[sheet.strip("'")][cells]]
    assert charted == pytest.approx(current_programme(town).by_year["mean_pci"].tolist())


def test_a_crew_sheet_has_the_place_quantities_notes_and_upright_photos(town, tmp_path):
    (exif := Image.Exif())[0x0112] = 6  # taken with the camera on its side
    (tmp_path / "a.jpg").write_bytes(picture((3300, 1650), "JPEG", exif=exif))
    (tmp_path / "cut.png").write_bytes(picture()[:30])
    photos = [tmp_path / "a.jpg", tmp_path / "cut.png"]
    draft = add_note(town, Place(("C",)), date(2020, 8, 1), "Kerb is #loose", "JB", photos)
    wanted = SheetsWanted(section="C")
    assert write_crew_sheets(draft, tmp_path / "crew.pdf", wanted=wanted) == 1
    text = " ".join(pages_of(tmp_path / "crew.pdf"))
    works = current_programme(town).works.query("section_id == 'C'").iloc[0]
    # 1,000 ft by 30 ft.
    for said in ("9th Ave Mill Rd to Bay Rd", "1,000 3,333", works["project_id"], f"${works['cost']:,.0f}"):
        assert said in text
    for said in ("Kerb is #loose", "08/01/2020, JB", "1 photo could not be read", "Actual cost ($)"):
        assert said in text
    files = template_files(crew_sheets(draft, wanted=wanted)).values()
    assert [Image.open(io.BytesIO(each)).size for each in files if each.startswith(b"\xff\xd8")] == [(550, 1100)]


def test_crew_sheets_are_for_a_year_by_project_or_by_contract(town):
    def names(**wanted):
        return [sheet["name"] for sheet in crew_sheets(town, wanted=SheetsWanted(**wanted)).fields["sheets"]]

    first = current_programme(town).projects.query("year == 2021")
    assert names() == first["street"].tolist()
    assert names(contracts=True) == [f"Contract {each}" for each in first["contract_id"].unique()]
    assert names(ids=["p2021/001"], contracts=True) == [f"Contract {first['contract_id'].iat[0]}"]


@pytest.mark.parametrize(
    ("wanted", "said"),
    [
        ({"ids": ["P1"]}, "no project or contract 'P1'"),
        ({"ids": [""]}, "no project or contract"),
        ({"year": 2040}, "no works to do in 2040"),
        ({"section": "A", "year": 2040}, "on section A in 2040"),
        ({"approved": "Board"}, "No programme has been approved"),
    ],
)
def test_crew_sheets_for_nothing_are_refused(town, wanted, said):
    with pytest.raises(Refusal, match=said):
        crew_sheets(town, wanted=replace(SheetsWanted(), **wanted))


@pytest.mark.parametrize(
    ("pci", "poor", "said"),
    [
        (60, 0.3, "get worse by"),
        (70.1, 0.2, "stay about as they are by"),
        (75, 0.3, "get better on average, but more of them are poor by"),
    ],
)
def test_the_verdict_follows_the_mean_and_owns_up_to_the_poor_share(town, pci, poor, said):
    report = report_of(town)
    by_year = report.programme.by_year.assign(mean_pci=[70, 0, 0, pci], poor=[0.2, 0, 0, poor])
    assert said in overview.verdict(replace(report, programme=replace(report.programme, by_year=by_year)))


def test_a_condition_that_no_budget_holds_gets_no_figure(town):
    report = report_of(town)
    report = replace(report, study=replace(report.study, holding=None, hold=replace(report.study.hold, met=False)))
    assert overview.verdict(report).endswith("No budget was found that holds today's condition.")
    assert overview.key_figures(report)[2].figure == "Out of reach"


def test_a_programme_approved_in_format_1_is_still_printed(tmp_path):
    fixture = Path(__file__).parents[2] / "fixtures" / "format-1.pavedesk"
    snapshot = Workspace.open(Path(shutil.copy(fixture, tmp_path))).snapshot
    frozen = approvals.approved(snapshot)
    for name in ("old.pdf", "old.xlsx"):
        export_programme(snapshot, tmp_path / name, frozen=frozen)
    assert f"{frozen.programme.by_year['score'].iat[0]:.1f}" in pages_of(tmp_path / "old.pdf")[0]
    project = frozen.programme.projects["project_id"].iat[0]
    write_crew_sheets(snapshot, tmp_path / "crew.pdf", wanted=SheetsWanted([project], contracts=True, approved=""))
    assert f"Crew sheet for project {project}." in pages_of(tmp_path / "crew.pdf")[0]


def test_a_section_in_phases_is_counted_and_measured_by_its_parts(town):
    draft = study(make_plan(town, budgets=(30_000,))[0])
    programme = current_programme(draft)
    # The wards are of one size.
    means = [float(row[5]) for row in tables_of(pack_document(draft))["Ward or district"]]
    assert sum(means) / 2 == pytest.approx(programme.by_year["mean_pci"].iat[-1], abs=0.06)
    part = programme.works.query("phases > 1").drop_duplicates("project_id", keep=False).iloc[0]
    (sheet,) = crew_sheets(draft, wanted=SheetsWanted([part["project_id"]])).fields["sheets"]
    facts = {each["heading"]: each["name"] for each in sheet["facts"]}
    assert (facts["Length (ft)"], facts["Area (yd²)"]) == tuple(f"{n / part['phases']:,.0f}" for n in (1000, 3333.3))

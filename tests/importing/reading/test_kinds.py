"""What a table is, and what becomes of its other columns."""

import pytest

from pavedesk.domain.errors import Refusal


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Section,Road class,AADT / A,Local,900", "sections"),
        ("Section,From,To,Owner / A,Elm St,Oak St,City", "sections"),
        ("Section / A / B", "sections"),
        ("Route,From (km),To (km),Pavement type / A,0,1,AC", "sections"),
        ("Section,Year,Work type / A,2020,Overlay", "treatments"),
        (
            "Route,From (km),To (km),Completion date,Description,Cost / A,0,1,2020-05-01,Mill and overlay,9",
            "treatments",
        ),
        ("Section,Year,Treatment class / A,2020,Major", "treatments"),
        ("Route,Year,AADT / A,2020,900", "drivers"),
        ("Route,AADT / A,900", "drivers"),
        ("District,Year,Rainfall (mm) / North,2020,900", "drivers"),
        ("Year,Rainfall (mm) / 2020,900 / 2021,800", "drivers"),
        ("Station,Lat,Lon / Airport,50,8", "drivers"),
        ("Station,Year,Rainfall (mm) / 1042,2020,900", "drivers"),
    ],
)
def test_kind(read, text, kind):
    assert read(text).kind == kind


@pytest.mark.parametrize(
    "text", ["Plot,Year,AADT / A,2020,900", "Plot,Year,PCI / A,2020,70", "Section,Year,PCI / A,2020,"]
)
def test_a_table_that_cannot_be_placed_or_says_nothing_is_refused(read, text):
    with pytest.raises(Refusal):
        read(text)


def test_trucks_follow_from_their_share(read):
    assert read("Route,Year,AADT,% trucks / A,2020,2000,12.5").rows["trucks_per_day"][0] == 250


def test_other_columns_are_attributes(read):
    row = read("Section,Length,Subgrade,Code,Speed,value / A,150,clay,007,80,3").rows.iloc[0]
    assert "length_m" not in row
    assert row[["Length", "Subgrade", "Code", "Speed", "value (file)"]].tolist() == [150, "clay", "007", 80, 3]


def test_spellings_of_a_class_are_one(read):
    assert set(read("Section,Road class / A,Local / B,LOCAL / C,Local / D,local.").rows["road_class"]) == {"Local"}


def test_flags_give_their_reason(read):
    text = "Section,Year,PCI,Bridge_Flag,Flag / A,2020,70,1, / B,2020,70,0,wet / C,2020,70,0,OK"
    assert list(read(text).rows["flag"]) == ["bridge", "wet", ""]


def test_the_temperature_on_the_day_of_a_survey_is_no_climate(read):
    assert "temperature_c" not in read("Section,Year,D0 (µm),Temperature (°C) / A,2020,300,31").rows


def test_monthly_rain_is_summed_over_whole_years(read):
    months = " / ".join(f"{2020 + month // 12},{month % 12 + 1},50" for month in range(18))
    rows = read(f"Year,Month,Rainfall (mm) / {months}").rows
    assert rows.groupby(rows["date"].dt.year)["precipitation_mm"].mean().dropna().to_dict() == {2020: 600}


def test_an_inventory_also_gives_its_last_works_and_yearly_traffic(read_all, tmp_path):
    (path := tmp_path / "t.csv").write_text(
        "Section,Lanes,Last treatment,Last treatment year,AADT 2019,AADT 2020\nA,2,Overlay,2015,900,950\nB,2,,,10,20\n"
    )
    sections, works, traffic = read_all(path)
    assert list(sections.rows["section_id"]) == ["A", "B"]
    assert works.rows[["section_id", "treatment"]].values.tolist() == [["A", "Overlay"]]
    assert traffic.rows["aadt"].tolist() == [900, 10, 950, 20]
    assert works.rejected.empty


def test_coordinates_of_both_ends_make_a_line_along_rising_chainage(read):
    text = "Route,From (m),To (m),Year,PCI,Start Lat,Start Lon,End Lat,End Lon / A,100,0,2020,70,50.001,8,50,8"
    assert read(text).vertices["latitude"].tolist() == [50, 50.001]

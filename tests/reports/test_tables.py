import csv
import errno
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from pavedesk.reports import workbook, xlsx_rows
from pavedesk.reports.columns import Column
from pavedesk.reports.csv_file import csv_table
from pavedesk.reports.tables import write_table
from pavedesk.reports.workbook import Sheet
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import Cancelled, Silent

TEXTS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "{=1+1}", "0012", "1E5", 'a,"b"\nc', "Allée", "-", "http://x.example"]


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("dtype", ["str", "category"])
def test_text_stays_text_in_csv(tmp_path, dtype):
    write_table(tmp_path / "t.csv", Sheet("T", pd.DataFrame({"=name": pd.Series(TEXTS, dtype=dtype)})), {})
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert [row[0] for row in read_csv(tmp_path / "t.csv")] == ["'=name", *("'" + t for t in TEXTS[:4]), *TEXTS[4:]]


def test_text_stays_text_in_a_workbook(tmp_path):
    write_table(tmp_path / "t.xlsx", Sheet("T", pd.DataFrame({"=name": TEXTS})), {"=topic": "=text"})
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert [cell.value for cell in cells] == ["=name", *TEXTS, "=topic", "=text"]
    assert {cell.data_type for cell in cells} == {"s"}


def test_numbers_dates_and_gaps_are_written_as_such(tmp_path):
    table = pd.DataFrame({"m": [1500.0, np.nan], "date": pd.to_datetime(["2021-04-03", None]), "n": [1, 2]})
    sheet = Sheet("T", table, [Column("m", "km", 1, 0.001), Column("date", "Date")], "Title", ["Note"])
    for name in ("t.csv", "t.xlsx"):
        write_table(tmp_path / name, sheet, {})
    assert read_csv(tmp_path / "t.csv") == [["m", "date", "n"], ["1500", "2021-04-03", "1"], ["", "", "2"]]
    rows = list(openpyxl.load_workbook(tmp_path / "t.xlsx").active.values)
    assert rows[3:] == [("km", "Date"), (1.5, pd.Timestamp("2021-04-03")), (None, None)]


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_a_cancelled_export_leaves_the_old_file(tmp_path, name):
    class Cancelling(Silent):
        def report(self, done, text=""):
            raise Cancelled

    (tmp_path / name).write_text("old")
    with pytest.raises(Cancelled):
        write_table(tmp_path / name, Sheet("T", pd.DataFrame({"a": [1]})), {}, Cancelling())
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]


def test_a_file_that_is_open_in_excel_gets_a_plain_message(tmp_path, monkeypatch):
    def locked(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(Refusal, match="open in Excel"):
        write_table(tmp_path / "t.xlsx", Sheet("T", pd.DataFrame({"a": [1]})), {})
    assert not list(tmp_path.iterdir())


def test_a_sheet_gives_the_values_of_its_csv_file():
    dates = pd.to_datetime(["2021-04-03 12:30", None])
    table = pd.DataFrame({"id": pd.Categorical(["=A", ""]), "m": [1 / 3, np.nan], "date": dates}, index=[7, 7])
    plain = csv_table(Sheet("T", table, [Column("m", "km", 1, 0.001)]))
    assert plain.loc[0].to_dict() == {"id": "=A", "m": 0.333333, "date": pd.Timestamp("2021-04-03")}
    assert plain.loc[1].isna().all()


def test_more_rows_than_excel_holds_are_refused(tmp_path):
    with pytest.raises(Refusal, match="limit"):
        write_table(tmp_path / "t.xlsx", Sheet("T", pd.DataFrame({"a": np.zeros(workbook.MOST_ROWS + 1)})), {})


def test_a_workbook_holds_any_text_and_mixed_values_in_every_part_of_a_long_table(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx_rows, "_ROWS_AT_ONCE", 2)
    mixed = [1.5, "x", None, pd.Timestamp("2020-02-29"), True]
    texts = [" <b>&amp;</t> ", "a\x00b", "_x0041_", "é" * 40_000, ""]
    table = pd.DataFrame({"text": texts, "mixed": mixed, "far": [1e-5, np.inf, 1e25, -3, 0]})
    write_table(path := tmp_path / "t.xlsx", Sheet("T", table, title="Title"), {})

    page = openpyxl.load_workbook(path, read_only=True)["T"]
    assert page.calculate_dimension() == "A1:C8"
    text, values, far = zip(*list(page.values)[3:], strict=True)
    assert (text[0], len(text[3]), text[4]) == (texts[0], 32_767, None)
    assert (values, far) == ((1.5, "x", None, 43890, True), (1e-5, None, 1e25, -3, 0))
    page.parent.close()
    with zipfile.ZipFile(path) as parts:
        content = parts.read("xl/worksheets/sheet1.xml")
    assert b">a_x0000_b<" in content
    assert b">_x005F_x0041_<" in content


def test_a_date_before_excels_first_is_kept_as_text(tmp_path):
    table = pd.DataFrame({"built": pd.to_datetime(["1890-07-01", "1990-07-01", None])})
    write_table(tmp_path / "t.xlsx", Sheet("T", table), {})
    rows = list(openpyxl.load_workbook(tmp_path / "t.xlsx").active.values)
    assert rows[1:] == [("1890-07-01",), (pd.Timestamp("1990-07-01"),), (None,)]


def test_a_disk_that_fills_under_a_workbook_gets_a_plain_message(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(xlsx_rows, "_contents", full)
    with pytest.raises(Refusal, match="No space left"):
        write_table(tmp_path / "t.xlsx", Sheet("T", pd.DataFrame({"a": [1]})), {})
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("headings", "tables"), [(["A", "B"], 1), (["A", "a"], 0), (["A", ""], 0)])
def test_a_list_is_an_excel_table_where_excel_allows_one(tmp_path, headings, tables):
    columns = [Column(key, heading) for key, heading in zip("ab", headings, strict=True)]
    write_table(tmp_path / "t.xlsx", Sheet("T", pd.DataFrame({"a": [1], "b": [2]}), columns), {})
    page = openpyxl.load_workbook(tmp_path / "t.xlsx")["T"]
    assert (len(page.tables), page.auto_filter.ref) == (tables, None if tables else "A1:B2")

import pytest

from pavedesk.importing.parsing import cells
from pavedesk.importing.readers.text_file import read
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.progress import SILENT


@pytest.mark.parametrize("ending", ["", "\n", "\r\n"])
@pytest.mark.parametrize(("limit", "edge"), [("MAX_ROWS", 3), ("MAX_CELLS", 6)])
def test_a_file_at_a_limit_is_read_and_one_past_it_refused(tmp_path, monkeypatch, ending, limit, edge):
    (path := tmp_path / "a.csv").write_bytes(f"a,b\n1,2\n3,4{ending}".encode())
    monkeypatch.setattr(cells, limit, edge)
    assert read(path, "", SILENT)[0].rows(2, 3) == [["3", "4"]]
    monkeypatch.setattr(cells, limit, edge - 1)
    with pytest.raises(Refusal, match=f"has {edge} "):
        read(path, "", SILENT)

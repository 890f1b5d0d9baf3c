"""The journal of a project that was killed in a change, and then deleted or replaced."""

import sqlite3
from contextlib import closing

import pytest

from pavedesk.storage.project_file import ProjectFile, Write
from pavedesk.storage.records import encode


def holding(path, key):
    file = ProjectFile(path)
    file.create()
    file.commit("Write", {key: Write(encode(key * 30_000, {}), undoable=True)}, {})
    return file


@pytest.fixture
def killed(tmp_path):
    path, journal = holding(tmp_path / "a.pavedesk", "old").path, tmp_path / "a.pavedesk-journal"
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA cache_size = 1")  # so that the change reaches the disk before it is committed
        db.execute("DELETE FROM current")
        db.execute("UPDATE records SET document = zeroblob(2000000)")
        left = journal.read_bytes()
    journal.write_bytes(left)
    return path


def test_it_is_not_played_into_a_new_project_of_that_name(killed):
    killed.unlink()
    assert list(holding(killed, "new").state().pointers) == ["new"]


def test_it_is_not_played_into_a_copy_that_takes_its_place(killed, tmp_path):
    holding(tmp_path / "b.pavedesk", "new").copy_to(killed)
    assert list(ProjectFile(killed).state().pointers) == ["new"]

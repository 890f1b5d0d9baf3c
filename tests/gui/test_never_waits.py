"""A file that is locked or out of reach holds up a worker, and never the window."""

import errno
import os
import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest
from PySide6.QtCore import QSettings

from pavedesk.gui.widgets.dialogs import last_folder
from pavedesk.runtime.errors import Refusal
from pavedesk.workspace.state.project import Workspace
from pavedesk.workspace.state.slots import LIMITS
from tests.gui.test_jobs import add_rule


@pytest.fixture
def window(open_window, workspace, settle, monkeypatch):
    workspace.apply(add_rule(workspace.snapshot).change("Add"))
    settle(window := open_window(Workspace.open(workspace.path)))
    monkeypatch.setattr("pavedesk.gui.session.PATIENCE_MS", 1)
    return window


@contextmanager
def locked(window):
    with closing(sqlite3.connect(window.session.workspace.path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        yield


def saved_rules(window):
    return len(Workspace.open(window.session.workspace.path).snapshot.get(LIMITS).rules)


def test_changes_to_a_locked_project_are_saved_in_order_once_it_is_free(window, settle):
    session, done = window.session, []
    with locked(window):
        assert not session.edit("Add", add_rule, lambda: done.append(1))
        session.edit("Add", add_rule, lambda: done.append(2))
        session.run("Add", add_rule, lambda: done.append(3))
        session.catch_up()
        assert len(session.snapshot.get(LIMITS).rules) == 1
    settle(window)
    assert (done, saved_rules(window), window.errors) == ([1, 2, 3], 4, [])


def test_the_window_stays_until_the_last_change_is_saved(window, qtbot):
    with locked(window):
        window.session.edit("Add", add_rule)
        assert not window.close()
    qtbot.waitUntil(window.isHidden, timeout=60_000)
    assert saved_rules(window) == 2


def test_a_change_that_cannot_be_saved_is_told_and_keeps_the_window_open(window, settle, monkeypatch):
    monkeypatch.setattr("pavedesk.storage.project_file._LOCK_SECONDS", 0.3)
    with locked(window):
        window.session.edit("Add", add_rule)
        window.close()
        settle(window)
    assert window.isVisible()
    assert "another window" in str(window.errors[0])
    assert saved_rules(window) == 1


def test_closing_ends_a_wait_to_read(window, monkeypatch):
    monkeypatch.setattr("pavedesk.storage.project_file._LOCK_SECONDS", 1e9)
    with locked(window):
        window.session.catch_up()
        assert window.close()


@contextmanager
def lost_drive(folder, monkeypatch):
    """Whoever asks about anything in it waits until the block has ended, and is then told that the host is down."""
    given_up, asked, stat = threading.Event(), [], os.stat

    def hanging(path, **options):
        if not str(path).startswith(str(folder)):
            return stat(path, **options)
        assert threading.current_thread() is not threading.main_thread()
        asked.append(path)
        given_up.wait()
        raise OSError(errno.EHOSTDOWN, "Host is down")

    monkeypatch.setattr(os, "stat", hanging)
    try:
        yield asked
    finally:
        given_up.set()


def test_a_remembered_folder_that_does_not_answer_is_passed_over_and_asked_once(window, monkeypatch, tmp_path):
    (gone := tmp_path / "share").mkdir()
    QSettings().setValue("folder", str(gone))
    assert last_folder() == gone
    monkeypatch.setattr("pavedesk.gui.widgets.dialogs._SECONDS_FOR_A_FOLDER", 0.01)
    with lost_drive(gone, monkeypatch) as asked:
        assert gone not in (last_folder(), last_folder())
        assert len(asked) <= 1


def test_a_recent_project_on_a_lost_drive_holds_up_no_start_and_is_refused(open_window, settle, monkeypatch, tmp_path):
    QSettings().setValue("recent", str(path := tmp_path / "share" / "roads.pavedesk"))
    with lost_drive(path.parent, monkeypatch):
        window = open_window()
        window.menus.recent.aboutToShow.emit()
        window.menus.recent.actions()[0].trigger()
    settle(window)
    assert [type(error) for error in window.errors] == [Refusal]


def test_a_new_project_replaces_a_file_but_not_the_open_one(window, settle, save_as, tmp_path):
    save_as(window.session.workspace.path)
    window.projects.ask_for_new()
    settle(window)
    assert (saved_rules(window), len(window.errors)) == (1, 1)
    window.session.workspace.save_copy(old := tmp_path / "old.pavedesk")
    save_as(old)
    window.projects.ask_for_new()
    settle(window)
    assert window.session.workspace.path == old
    assert Workspace.open(old).snapshot.find(LIMITS) is None

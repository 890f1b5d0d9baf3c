from pathlib import PureWindowsPath

import pytest

from pavedesk.domain.files import sqlite_uri


@pytest.mark.parametrize(
    ("path", "uri"),
    [(r"C:\Roads #2\a.gpkg", "file:///C:/Roads%20%232/a.gpkg"), (r"\\office\gis\a.gpkg", "file:////office/gis/a.gpkg")],
)
def test_sqlite_is_given_windows_paths_without_a_host(path, uri):
    assert sqlite_uri(PureWindowsPath(path), "ro") == f"{uri}?mode=ro"

"""The installers redistribute every dependency."""

import re
from importlib.metadata import distribution

from build_scripts.installers.licences import licence_text, needed_by


def test_the_notices_hold_the_text_of_qts_licence_on_any_system(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")  # as on Windows, no dpkg
    text = " ".join(licence_text(tmp_path).split())
    assert "GNU LESSER GENERAL PUBLIC LICENSE Version 3, 29 June 2007" in text
    assert "GNU GENERAL PUBLIC LICENSE Version 3, 29 June 2007" in text
    assert "PYTHON SOFTWARE FOUNDATION LICENSE" in text
    # formulaic is needed only by a dependency's dependency.
    for name in ("torch", "lightgbm", "formulaic"):
        assert f"= {name} {distribution(name).version} =" in text


def test_no_dependency_is_under_the_gpl_alone():
    def gpl_alone(package):
        stated = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
        return all(re.search(r"\bA?GPL", choice) for choice in stated.partition("\n")[0].split(" OR "))

    assert gpl_alone(distribution("pyinstaller"))  # whose exception lets its bootloader be shipped
    assert [name for name, package in needed_by("pavedesk", {}).items() if gpl_alone(package)] == []

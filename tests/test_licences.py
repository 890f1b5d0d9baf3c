"""The installers redistribute every dependency."""

import re
from importlib.metadata import distribution

import pytest
from packaging.requirements import Requirement

from build_scripts.installers.licences import LIBRARIES, TEXTS, NoNotice, licence_text


def notices(folder, origins):
    """Of a build with a stand-in for each of these binaries."""
    for name in origins:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(b"\x7fELF")
    return " ".join(licence_text(folder, origins).split())


def installed(package, pattern):
    files = distribution(package).files
    return {file.as_posix(): str(file.locate()) for file in files if re.search(pattern, file.as_posix())}


def test_the_notices_are_those_of_what_the_folder_holds(tmp_path):
    libraries = r"\.(so[\d.]*|dll|pyd)$"
    text = notices(
        tmp_path,
        installed("torch", r"torch_cpu\.(so|dll)")
        | installed("PySide6_Essentials", r"Qt6Core\.(so|dll)")
        | installed("pyproj", libraries)
        | installed("typst", libraries),
    )
    for words in (
        "GNU LESSER GENERAL PUBLIC LICENSE Version 3, 29 June 2007",
        "PYTHON SOFTWARE FOUNDATION LICENSE",
        "Intel Simplified Software License",
        "Daniel Stenberg",  # curl
        "TinyCBOR",  # in Qt
        "SIL OPEN FONT LICENSE",
        "The Rust crates inside typst",
        f"= pillow {distribution('pillow').version} =",  # for the texts that Qt and pyproj share with it
    ):
        assert words in text
    assert "= lightgbm " not in text


def test_python_brings_the_notices_of_what_is_compiled_into_it(tmp_path):
    text = notices(tmp_path, {"python311.dll": "", "libbz2.dll": ""})
    for author in ("Thai Open Source Software Center", "Stefan Krah", "Julian R Seward"):  # expat, libmpdec, bzip2
        assert author in text


def test_a_binary_with_no_notice_fails_the_build(tmp_path):
    (brought_along,) = installed("pyproj", r"/_crs\..*(so|pyd)$").values()
    with pytest.raises(NoNotice, match=r"pyproj\.libs/libnew\.so, stray\.dll$"):
        notices(tmp_path, {"pyproj.libs/libnew.so": brought_along, "stray.dll": str(tmp_path / "stray.dll")})


def test_every_text_that_either_system_needs_is_kept():
    assert [name for each in LIBRARIES for name in each.get("texts", ()) if not (TEXTS / f"{name}.txt").exists()] == []


def needed_by(name, found):
    for requirement in map(Requirement, distribution(name).requires or ()):
        wanted = not requirement.marker or requirement.marker.evaluate({"extra": ""})
        if wanted and (package := distribution(requirement.name)).name not in found:
            found[package.name] = package
            needed_by(package.name, found)
    return found


def test_no_dependency_is_under_the_gpl_alone():
    def gpl_alone(package):
        stated = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
        return all(re.search(r"\bA?GPL", choice) for choice in stated.partition("\n")[0].split(" OR "))

    assert gpl_alone(distribution("pyinstaller"))  # whose exception lets its bootloader be shipped
    assert [name for name, package in needed_by("pavedesk", {}).items() if gpl_alone(package)] == []

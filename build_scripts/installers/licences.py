"""The notices of everything in the folder build. A binary that has none fails the build."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

HERE = Path(__file__).resolve().parent
TEXTS = HERE / "licence_texts"
LIBRARIES = tomllib.loads((HERE / "libraries.toml").read_text("utf-8"))["library"]

_LICENCE_FILE = re.compile(r"(?i)^(licen[cs]e|copying|notice)")
_EXTENSION_MODULE = re.compile(r"(\.cpython-[^.]+\.so|\.abi3\.so|\.pyd)$")
_COMMON_LICENCES = Path("/usr/share/common-licenses")


class NoNotice(Exception):
    pass


def licence_text(folder: Path, origins: Mapping[str, str]) -> str:
    """`origins` gives the file that each path in `folder` came from, and that of each module in the program."""
    owners = {}
    for package in distributions():
        root = os.path.realpath(package.locate_file(""))
        owners |= dict.fromkeys((os.path.normcase(f"{root}/{file}") for file in package.files or ()), package.name)

    def owner_of(origin: str) -> str | None:
        return owners.get(os.path.normcase(os.path.realpath(origin)))

    packages = {"pyinstaller", *filter(None, map(owner_of, origins.values()))} - {"pavedesk"}
    libraries = {each["name"]: each for each in LIBRARIES if each.get("platform") == sys.platform}
    from_system, lacking = {}, []
    for name in _binaries(folder):
        origin = origins.get(name, "")
        entries = [each for each in LIBRARIES if any(fnmatchcase(name.lower(), files) for files in each["files"])]
        libraries |= {each["name"]: each for each in entries if "name" in each}
        if any("name" in each for each in entries):
            continue
        if owner := origin and owner_of(origin):
            # A wheel's licence is that of its own modules. It may say nothing of the libraries that it brings along.
            if not (_licence_files(distribution(owner)) and (entries or _EXTENSION_MODULE.search(name))):
                lacking.append(name)
        elif not _is_pythons(name, origin):
            from_system[name] = _debian_package(origin)
    if lacking := lacking + [name for name, package in from_system.items() if not package]:
        raise NoNotice(f"These have no notice. Leave them out, or add them to libraries.toml: {', '.join(lacking)}")

    packages |= {name for each in libraries.values() for name in each.get("packages", ())}
    texts = {name for each in libraries.values() for name in each.get("texts", ())}
    notices = dict([_python(), *map(_library, libraries.values())])
    for package in map(distribution, sorted(packages, key=str.lower)):
        notices[f"{package.name} {package.version}"] = _package_notice(package)
        if crates := dict(_crates(package)):
            notices[f"The Rust crates inside {package.name}"] = "\n".join(
                f"{c}: {terms}" for c, terms in crates.items()
            )
            words = {word for terms in crates.values() for word in re.findall(r"[\w.-]+", terms)}
            texts |= {f"spdx/{word}" for word in words - {"AND", "OR", "WITH"}}
    notices |= _debian_notices(set(from_system.values()))
    notices |= {f"The text of {Path(name).name}": _text(name) for name in sorted(texts)}
    parts = (f"{'=' * 100}\n{title}\n{'=' * 100}\n{text}\n" for title, text in notices.items())
    return "\n".join(["PaveDesk carries the software below, each under its own licence.\n", *parts])


def _binaries(folder: Path) -> Iterator[str]:
    """Programs and libraries, known by their first bytes."""
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                if file.read(4).startswith((b"\x7fELF", b"MZ")):
                    yield path.relative_to(folder).as_posix()


def _is_pythons(name: str, origin: str) -> bool:
    """One of the standard library's modules."""
    return bool(_EXTENSION_MODULE.search(name)) and Path(sys.base_prefix).resolve() in Path(origin).resolve().parents


def _python() -> tuple[str, str]:
    (own,) = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")).glob("LICENSE*.txt")
    return f"Python {sys.version.split()[0]}", own.read_text("utf-8")


def _library(entry: Mapping[str, str]) -> tuple[str, str]:
    texts = ", ".join(Path(name).name for name in entry.get("texts", ()))
    return entry["name"], f"{entry.get('note', '')}\n{texts and f'See the texts at the end: {texts}.'}".strip()


def _text(name: str) -> str:
    if not (path := TEXTS / f"{name}.txt").exists():
        raise NoNotice(f"A notice needs the text of a licence. Put a verbatim copy in {path}.")
    return path.read_text("utf-8")


def _licence_files(package: Distribution) -> list[str]:
    files = [file for file in package.files or () if "licenses" in file.parts or _LICENCE_FILE.match(file.name)]
    return [file.read_binary().decode(errors="replace") for file in files if file.suffix not in (".py", ".pyc")]


def _package_notice(package: Distribution) -> str:
    stated = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
    return "\n\n".join(dict.fromkeys([stated, *_licence_files(package)]))


def _crates(package: Distribution) -> Iterator[tuple[str, str]]:
    """Each with its authors, and its licence, from the wheel's bill of materials."""
    for file in package.files or ():
        if "sboms" in file.parts and file.name.endswith(".cyclonedx.json"):
            for crate in json.loads(file.read_binary())["components"]:
                authors = f", by {crate['author']}" if crate.get("author") else ""
                terms = " OR ".join(each["expression"] for each in crate["licenses"])
                yield f"{crate['name']} {crate['version']}{authors}", terms


def _debian_package(origin: str) -> str:
    """The one that installed this file, if it has a notice. dpkg may know the file under /lib or under /usr/lib."""
    if not (origin and shutil.which("dpkg-query")):
        return ""
    real = os.path.realpath(origin)
    search = ["dpkg-query", "--search", real, real.removeprefix("/usr")]
    name = subprocess.run(search, capture_output=True, text=True, check=False).stdout.partition(":")[0]
    return name if name and Path("/usr/share/doc", name, "copyright").exists() else ""


def _debian_notices(names: set[str]) -> dict[str, str]:
    """With the common licences that they refer to."""
    notices = {
        f"{n} (Debian)": Path("/usr/share/doc", n, "copyright").read_text("utf-8", "replace") for n in sorted(names)
    }
    cited = set(re.findall(r"common-licenses/([\w.-]*\w)", "".join(notices.values())))
    files = (_COMMON_LICENCES / name for name in sorted(cited))
    return notices | {str(file): file.read_text("utf-8") for file in files if file.exists()}

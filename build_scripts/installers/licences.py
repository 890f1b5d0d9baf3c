"""The licences of everything that the folder build carries."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

_LICENCE_FILE = re.compile(r"(?i)^(licen[cs]e|copying|notice)")

_PREFACE = """PaveDesk carries the software below, each under its own licence.

Qt and PySide6 are used under the GNU Lesser General Public License, version 3. They are separate, unmodified shared
libraries in the folder _internal/PySide6, which you may replace with your own builds. Their source is published by
The Qt Company at https://code.qt.io, with the notices of the libraries that are compiled into Qt, such as FreeType,
HarfBuzz and PCRE2. The licence follows, with the GNU General Public License that it builds on.
"""


def _qt() -> Iterator[tuple[str, str]]:
    """Its wheels name their licence but lack the text, so a verbatim copy is kept here."""
    for name in ("LGPL-3", "GPL-3"):
        yield f"The text of {name}", (Path(__file__).parent / "licence_texts" / f"{name}.txt").read_text("utf-8")


def needed_by(name: str, found: dict[str, Distribution]) -> dict[str, Distribution]:
    for requirement in map(Requirement, distribution(name).requires or ()):
        wanted = not requirement.marker or requirement.marker.evaluate({"extra": ""})
        if wanted and (package := distribution(requirement.name)).name not in found:
            found[package.name] = package
            needed_by(package.name, found)
    return found


def _python_packages() -> Iterator[tuple[str, str]]:
    own = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"), "LICENSE.txt")
    yield f"Python {sys.version.split()[0]}", own.read_text("utf-8")
    packages = needed_by("pavedesk", {"pyinstaller": distribution("pyinstaller")})
    for name, package in sorted(packages.items(), key=lambda item: item[0].lower()):
        files = [f for f in package.files or () if "licenses" in f.parts or _LICENCE_FILE.match(f.name)]
        texts = [f.read_binary().decode(errors="replace") for f in files if f.suffix not in (".py", ".pyc")]
        stated = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
        yield f"{name} {package.version}", "\n\n".join(dict.fromkeys([stated, *texts]))


def _system_libraries(folder: Path) -> Iterator[tuple[str, str]]:
    """Those that PyInstaller copied from a Debian system, and the common licences that their notices refer to."""
    if not shutil.which("dpkg-query"):
        return
    patterns = [f"*/{path.name}" for path in folder.glob("*.so*") if not path.is_symlink()]
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True, check=False).stdout
    for name in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        if (notice := Path("/usr/share/doc", name, "copyright")).exists():
            yield name, notice.read_text("utf-8", "replace")
    for name in ("LGPL-2.1", "Apache-2.0"):
        yield f"The text of {name}", Path("/usr/share/common-licenses", name).read_text("utf-8")


def licence_text(folder: Path) -> str:
    entries = [*_qt(), *_python_packages(), *_system_libraries(folder)]
    return "\n".join([_PREFACE, *(f"{'=' * 100}\n{title}\n{'=' * 100}\n{text}\n" for title, text in entries)])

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
The Qt Company at https://code.qt.io, and the licence at https://www.gnu.org/licenses/lgpl-3.0.html.
"""


def needed_by(name: str, found: dict[str, Distribution]) -> dict[str, Distribution]:
    for requirement in map(Requirement, distribution(name).requires or ()):
        package = (
            distribution(requirement.name)
            if not requirement.marker or requirement.marker.evaluate({"extra": ""})
            else None
        )
        if package and package.name not in found:
            found[package.name] = package
            needed_by(package.name, found)
    return found


def _python_packages() -> Iterator[tuple[str, str]]:
    own = [Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt")]
    yield f"Python {sys.version.split()[0]}", "".join(path.read_text("utf-8") for path in own if path.exists())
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
    for name in ("LGPL-3", "GPL-3", "LGPL-2.1", "Apache-2.0"):
        yield f"The text of {name}", Path("/usr/share/common-licenses", name).read_text("utf-8")


def licence_text(folder: Path) -> str:
    entries = [*_python_packages(), *_system_libraries(folder)]
    return "\n".join([_PREFACE, *(f"{'=' * 100}\n{title}\n{'=' * 100}\n{text}\n" for title, text in entries)])

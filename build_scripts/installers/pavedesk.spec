# PyInstaller's recipe for the folder build. build.py runs it.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_dynamic_libs

here = Path(SPECPATH)
root = here.parents[1]

# Commands, panels and models are imported by name, which the analysis cannot follow.
own_modules = [
    ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
    for path in (root / "pavedesk").rglob("*.py")
]
# Optional extras of the libraries, and readline, which is GPL.
unused_modules = ["hypothesis", "mypy", "pytest", "readline", "tkinter", "pyarrow.flight", "pyarrow.substrait", "hf_xet"]
unused_files = (
    "torch/include/",
    "torch/share/",
    "torch/test/",
    "torch/bin/protoc",
    "torch/bin/test",
    "pyarrow/include/",
    "pyarrow/src/",
    "pyarrow/tests/",
    "arrow_flight",
    "arrow_python_flight",
    "PySide6/Qt/translations/",
    "PySide6/translations/",
    "opengl32sw",
    "torch/lib/libjitbackend_test",
    "torch/lib/libtorchbind_test",
    # Qt's GTK theme, with what only it needs. Qt draws its own dialogs without it.
    "libqgtk3",
    "libgtk-3",
    "libgdk",
    "libcairo",
    "libpango",
    "libatk",
    "libatspi",
)

analysis = Analysis(
    [str(here / "launcher.py")],
    pathex=[str(root)],
    binaries=collect_dynamic_libs("lightgbm"),
    datas=[(str(root / name), f"pavedesk/{name}") for name in ("resources", "docs")],
    hiddenimports=own_modules,
    excludes=unused_modules,
)


def used(entries):
    return [entry for entry in entries if not any(part in Path(entry[0]).as_posix() for part in unused_files)]


archive = PYZ(analysis.pure)
# Windows decides by the program file whether a console opens, so it gets one for each face.
faces = {"pavedesk": True, "pavedesk-window": False} if sys.platform == "win32" else {"pavedesk": True}
icon = str(root / "build" / "pavedesk.ico") if sys.platform == "win32" else None
programs = [
    EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)
    for name, console in faces.items()
]
COLLECT(*programs, used(analysis.binaries), used(analysis.datas), name="pavedesk", upx=False)

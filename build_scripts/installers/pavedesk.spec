# PyInstaller's recipe for the folder build. build.py runs it.
import json
import os
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs

here = Path(SPECPATH)
root = here.parents[1]

# Commands, panels and models are imported by name, which the analysis cannot follow.
own_modules = [
    ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
    for path in (root / "pavedesk").rglob("*.py")
]
unused_modules = [
    # Only development needs these, but the libraries import them where they are present.
    *("hypothesis", "mypy", "pytest", "_pytest", "openpyxl", "statsmodels", "huggingface_hub", "rich", "pygments"),
    # Optional extras of the libraries, and readline, which is GPL.
    *("readline", "tkinter", "PIL._avif", "PIL._imagingtk"),
    *(f"pyarrow.{name}" for name in ("flight", "substrait", "_s3fs", "_gcsfs", "_azurefs")),
]
unused_files = (
    "torch/include/",
    "torch/share/",
    "torch/test/",
    "torch/bin/protoc",
    "torch/bin/test",
    "StoreTest",
    "pyarrow/include/",
    "pyarrow/src/",
    "pyarrow/tests/",
    "arrow_flight",
    "arrow_python_flight",
    "arrow_s3",
    "arrow_gcs",
    "arrow_azure",
    "libavif",
    "PySide6/Qt/translations/",
    "PySide6/translations/",
    "opengl32sw",
    "torch/lib/libjitbackend_test",
    "torch/lib/libtorchbind_test",
    "torch/lib/libaoti_custom_ops",
    "torch/lib/libbackend_with_compiler",
    # licences.py gathers these into one file. torch's lie so deep that they come near Windows' limit on a path.
    ".dist-info/licenses/",
    ".dist-info/sboms/",
    # Qt's GTK theme, with what only it needs. Qt draws its own dialogs without it.
    "libqgtk3",
    "libgtk-3",
    "libgdk",
    "libcairo",
    "libpango",
    "libatk",
    "libatspi",
    # Part of Windows itself, which ignores a program's own copy.
    "api-ms-win-",
    "ucrtbase.dll",
)
# For linking against the libraries, not for running them.
unused_suffixes = {".lib", ".h", ".pxd", ".pxi", ".pyx"}

binaries = collect_dynamic_libs("lightgbm")
if sys.platform == "win32":
    system = Path(os.environ["SYSTEMROOT"], "System32")
    # The analysis takes the first DLL of a name on PATH, where other programs keep an old C++ runtime or their own ICU.
    os.environ["PATH"] = os.pathsep.join([sys.base_prefix, str(system)])
    # LightGBM and torch expect these of the system. The machine that builds has them, and a new laptop does not.
    binaries += [(str(system / name), ".") for name in ("msvcp140.dll", "vcomp140.dll")]

analysis = Analysis(
    [str(here / "launcher.py")],
    pathex=[str(root)],
    binaries=binaries,
    datas=[(str(root / name), f"pavedesk/{name}") for name in ("resources", "docs")] + collect_data_files("fudgeo"),
    hiddenimports=own_modules,
    excludes=unused_modules,
)


def used(entries):
    def needless(path):
        return path.suffix in unused_suffixes or any(part in path.as_posix() for part in unused_files)

    return [entry for entry in entries if not needless(Path(entry[0]))]


# licences.py traces each file to the package that brought it.
shipped = [*analysis.pure, *used(analysis.binaries), *used(analysis.datas)]
origins = {Path(name).as_posix(): origin for name, origin, kind in shipped if kind != "SYMLINK"}
(root / "build" / "origins.json").write_text(json.dumps(origins))

archive = PYZ(analysis.pure)
# Windows decides by the program file whether a console opens, so it gets one for each face.
faces = {"pavedesk": True, "pavedesk-window": False} if sys.platform == "win32" else {"pavedesk": True}
icon = str(root / "build" / "pavedesk.ico") if sys.platform == "win32" else None
programs = [
    EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)
    for name, console in faces.items()
]
COLLECT(*programs, used(analysis.binaries), used(analysis.datas), name="pavedesk", upx=False)

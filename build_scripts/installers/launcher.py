"""What the frozen programs start."""

import ctypes
import os
import sys

from pavedesk.cli.main import main


def keep_libraries_from_other_programs() -> None:
    """A spreadsheet or PDF viewer opened from here would inherit the bundle's search paths, and load its libraries."""
    # Qt finds its own by the qt.conf that PyInstaller embeds.
    del os.environ["QT_PLUGIN_PATH"], os.environ["QML2_IMPORT_PATH"]
    if sys.platform == "win32":
        os.add_dll_directory(sys._MEIPASS)  # which, unlike the directory that the bootloader set, is not inherited
        ctypes.windll.kernel32.SetDllDirectoryW(None)
    else:
        # This process's loader has already read it. PaveDesk's own child processes are told to set it again.
        del os.environ["LD_LIBRARY_PATH"]
        if usual := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
            os.environ["LD_LIBRARY_PATH"] = usual
        os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


if __name__ == "__main__":
    keep_libraries_from_other_programs()
    # A Windows program without a console has no streams, and libraries that print would fail.
    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:
            setattr(sys, stream, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
    sys.exit(main())

"""What the frozen programs start."""

import os
import sys

from pavedesk.cli.main import main

if __name__ == "__main__":
    # A Windows program without a console has no streams, and libraries that print would fail.
    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:
            setattr(sys, stream, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
    sys.exit(main())

"""Writing a file so that it is whole or absent."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pavedesk.domain.errors import Refusal


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path to write, which takes the place of `path` once the block has finished."""
    scratch = path.with_name(f".{secrets.token_hex(6)}{path.suffix}")
    try:
        scratch.touch(exist_ok=False)
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())
        scratch.replace(path)
    except PermissionError as error:
        raise Refusal(
            f"{path} cannot be written. If it is open in Excel or another program, close it there; "
            "otherwise choose a folder that you can write to."
        ) from error
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror or error}. Check the folder and the disk.") from error
    finally:
        with suppress(OSError):
            scratch.unlink()

"""PaveDesk: pavement forecasts and maintenance priorities from survey files."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pavedesk.runtime.errors import Refusal

if TYPE_CHECKING:
    from pavedesk.api import Plan, Project
    from pavedesk.referencing.place import Place

__version__ = "0.2.0"
__all__ = ["Place", "Plan", "Project", "Refusal"]


def __getattr__(name: str) -> Any:
    """The Python face loads on first use, so that the window and each command do not wait for it."""
    if name in __all__:
        return getattr(import_module("pavedesk.api"), name)
    raise AttributeError(f"module 'pavedesk' has no attribute {name!r}")

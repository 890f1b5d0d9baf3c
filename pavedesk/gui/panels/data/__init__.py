"""What the project holds."""

from pavedesk.gui.panels.data.panel import DataPanel

__all__ = ["DataPanel"]

"""Recorded and inferred works."""

from pavedesk.gui.panels.works.panel import WorksPanel

__all__ = ["WorksPanel"]

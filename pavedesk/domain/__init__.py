"""Indicators, units, sections, works, limits and forecasts."""

"""PaveDesk: pavement forecasts and maintenance priorities from survey files."""

__version__ = "0.1.0"

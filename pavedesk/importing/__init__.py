"""Vendor files to checked readings."""

"""Plots, shared by the window and the PDF."""

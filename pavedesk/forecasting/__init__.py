"""Splits, backtests, calibration and the choice among models."""

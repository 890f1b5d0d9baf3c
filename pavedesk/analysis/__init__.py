"""What follows from the forecasts."""

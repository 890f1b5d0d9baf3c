"""Studies of method: regressors on any table, and how much history a forecast needs."""

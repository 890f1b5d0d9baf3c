"""The dynamic Bayesian network of one indicator, after Philip and AlJassmi. See docs/scenarios.md."""

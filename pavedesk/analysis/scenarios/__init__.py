"""What happens to these roads if: questions put to a Bayesian network. See docs/scenarios.md."""

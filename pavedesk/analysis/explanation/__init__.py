"""What a forecast rests on: Shapley values, in the engineer's names and units."""

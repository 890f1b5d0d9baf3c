"""From deliveries to one aligned network: linear referencing, joins, works and the engineer's edits."""

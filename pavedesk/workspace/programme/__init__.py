"""The maintenance programme: its inputs, making it, approving it and exporting it."""

"""The open project: every use case, its state, undo, and what is out of date."""

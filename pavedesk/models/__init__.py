"""One file per model, behind one protocol."""

"""The maintenance programme: what to do, where, in which year and for how much. See docs/programme.md."""

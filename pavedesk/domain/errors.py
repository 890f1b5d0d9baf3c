"""The one error that users are meant to see."""


class Refusal(Exception):
    """Work that was not done, with its cause and its remedy in the engineer's words. The project is unchanged."""

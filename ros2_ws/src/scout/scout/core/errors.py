"""Errors whose message is fit to show to a user."""


class ScoutError(Exception):
    """Base of every error that SCOUT raises on purpose."""


class InputError(ScoutError):
    """A file, option or sentence is missing, malformed or past a stated limit."""


class SetupError(ScoutError):
    """Something that this machine needs is not installed or not working."""

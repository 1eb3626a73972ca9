"""Failures that a person can act on. Commands print them and routes turn them into problem documents."""

from collections.abc import Sequence


class VenuerecError(Exception):
    """Says what went wrong and what to do about it, and never holds a secret."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause} {remedy}".strip())
        self.cause = cause
        self.remedy = remedy


class InputError(VenuerecError):
    """A file, option or request cannot be used as given."""


class OptionNeededError(InputError):
    """One of the `choices` for an option would settle it. Only the remedy is worded for the command line."""

    def __init__(self, cause: str, remedy: str = "", option: str = "", choices: Sequence[str] = ()) -> None:
        super().__init__(cause, remedy)
        self.option = option
        self.choices = list(choices)


class NotFoundError(VenuerecError):
    """The user, venue or other thing asked for does not exist."""


class ConflictError(VenuerecError):
    """The request is sound, but what is stored does not allow it."""


class UnavailableError(VenuerecError):
    """Neo4j is down, overloaded or refusing us; the same call may work later."""

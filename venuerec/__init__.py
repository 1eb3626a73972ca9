"""Venue recommendations from check-ins, answered live from Neo4j.

with venuerec.open(dataset="trial") as db:
    db.load(checkins, venues=venues)
    db.recommend("007", n=5, category="Food")
"""

from typing import TYPE_CHECKING, Any

from venuerec.domain.errors import ConflictError, InputError, NotFoundError, UnavailableError, VenuerecError

if TYPE_CHECKING:
    from venuerec.library import Database

__all__ = ["ConflictError", "InputError", "NotFoundError", "UnavailableError", "VenuerecError", "open"]


def open(dataset: str | None = None, *, progress: bool = False, **settings: Any) -> "Database":
    """The database that the command would use, with any of its settings given by name.

    The local Neo4j is started if need be, and then stopped on closing. `progress` shows long work as it goes.
    """
    from venuerec.library import Database  # the command imports this package too, and must start quickly

    return Database(dataset, progress, settings)

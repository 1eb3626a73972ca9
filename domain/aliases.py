"""An alias is the id of a user or a venue that was merged into another, for which it now stands."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

Update = TypeVar("Update")


@dataclass(frozen=True)
class Aliases:
    """Each leads straight to an id that is no alias."""

    users: dict[str, str] = field(default_factory=dict)
    venues: dict[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.users or self.venues)

    def user(self, id_: str) -> str:
        return self.users.get(id_, id_)

    def venue(self, id_: str) -> str:
        return self.venues.get(id_, id_)

    def renamed(
        self, updates: Mapping[str, Mapping[str, Update]], join: Callable[[Update, Update], Update]
    ) -> dict[str, dict[str, Update]]:
        """Takes and gives updates by user, then by venue. Those that come to share a pair are joined."""
        found: dict[str, dict[str, Update]] = {}
        for user, by_venue in updates.items():
            own = found.setdefault(self.user(user), {})
            for stated, update in by_venue.items():
                venue = self.venue(stated)
                own[venue] = join(own[venue], update) if venue in own else update
        return found

"""Facts as a file or a request states them. None or empty means "not stated", and erases nothing."""

from dataclasses import dataclass, field
from enum import IntEnum

from venuerec.domain.values import Attribute


class Origin(IntEnum):
    """What told us of a venue, and so whether it outlasts a sync, or the erasure of its last visit."""

    CHECKINS = 0
    CATALOGUE = 1
    UNKNOWN = 2  # it was stored in format 1
    PUT = 3  # and no catalogue
    DROPPED = 4  # a catalogue, until a sync found it missing and closed it


@dataclass(frozen=True, slots=True)
class VenueFacts:
    id: str
    name: str | None = None
    categories: tuple[str, ...] = ()  # names; the first is the venue's `category`
    category_ids: tuple[str, ...] = ()
    location: tuple[float, float] | None = None  # latitude, longitude
    travel: bool | None = None  # overrides whatever the categories say
    hidden: bool | None = None
    closed: bool | None = None  # for good
    everyday: bool | None = None  # overrides the categories, as `travel` does
    attributes: dict[str, Attribute] = field(default_factory=dict)
    hours: str | None = None  # in OpenStreetMap's syntax


def title_of(name: str | None, category: str | None, venue_id: str) -> str:
    return name or category or venue_id


@dataclass(frozen=True, slots=True)
class UserFacts:
    id: str
    home: tuple[float, float] | None = None  # latitude, longitude
    located_by_ip: bool = False  # then the centre of the user's check-ins is trusted more than `home`


@dataclass(frozen=True, slots=True)
class Category:
    """One entry of a taxonomy."""

    id: str | None
    name: str
    ancestors: tuple[str, ...] = ()  # names, from the root down

"""The parts that a column can play, and the headings that usually mean each."""

import re
from enum import StrEnum


class FileKind(StrEnum):
    ACTIVITY = "check-ins"
    VENUES = "venues"
    USERS = "users"
    TAXONOMY = "categories"


class Role(StrEnum):
    USER = "user"
    VENUE = "venue"
    CHECKIN_ID = "checkin_id"
    TIME = "time"
    DATE = "date"
    COUNT = "count"
    RATING = "rating"
    EVENT = "event"
    VALUE = "event_value"
    LABEL = "label"
    SOURCE = "source"
    NAME = "name"
    CATEGORY = "category"
    CATEGORY_ID = "category_id"
    LATITUDE = "latitude"
    LONGITUDE = "longitude"
    POINT = "point"
    TRAVEL = "travel"
    EVERYDAY = "everyday"
    HIDDEN = "hidden"
    CLOSED = "closed"
    HOURS = "hours"
    IP = "ip"
    PARENT = "parent"
    PATH = "path"


_PERSON = "(user|customer|member|visitor|person|client|guest|reviewer|author)"
_PLACE = "(venue|poi|place|business|item|spot|location|loc|restaurant|store|shop|merchant|gmap|fsq|fsqplace)"
_VISIT = "(checkin|visit|event|review|interaction|created|creation)"
_CATEGORY = f"{_PLACE}?(main|primary)?(cat|category|categories)"
_WHEN = "(time|timestamp|datetime|ts)"
_START = "(visit)?(start|started|begin|arrival|arrived|entry|entered)"
_DEED = (
    "(taken|photo|post|posted|tweet|rating|rated|unixreview|order|purchase|transaction|reservation|booking)"
)
# These mean the time of a visit only if no other column does, and their cells agree.
WEAK_TIMES = [
    f"{_START}({_WHEN}|date|at)?|({_WHEN}|date)(of)?({_START}|visit|visited|checkin)",
    f"{_DEED}({_WHEN}|date|at|on)|({_WHEN}|date)(of)?({_DEED}|created)",
]
WEAK_EVENT = "kind|type|feedback|interaction|behaviou?r|activity|reaction"  # if the cells name events
USER_ID = re.compile(f"{_PERSON}(id|key|no|uuid)|user|uid")

# For each role, patterns from the surest to the weakest. Two headings that fit the same one are a doubt.
_PLACE_FACTS = {
    Role.CATEGORY: [
        f"{_CATEGORY}(names?)?",
        f"{_CATEGORY}labels?|{_PLACE}types?",
        f"{_PLACE}(theme|kind|class)",
    ],
    Role.CATEGORY_ID: [f"{_CATEGORY}ids?"],
    Role.LATITUDE: [
        f"{_PLACE}(location)?(lat|latitude)",
        "(geo|gps|coordinates|(geometry)?location)?(lat|latitude)",
    ],
    Role.LONGITUDE: [
        f"{_PLACE}(location)?(lon|lng|long|longitude)",
        "(geo|gps|coordinates|(geometry)?location)?(lon|lng|long|longitude)",
    ],
    Role.POINT: ["latlon|latlng|latlong|coordinates|coords|point|geometry|geom|wkt", "location"],
    Role.HOURS: ["(opening|open|business|operating|working)(hours|times)", f"{_PLACE}(opening)?hours"],
    Role.TRAVEL: ["(is)?travel"],
    Role.EVERYDAY: ["(is)?everyday"],
    Role.HIDDEN: ["(is)?hidden"],
    Role.CLOSED: ["(is)?(permanently)?closed"],
}
HEADINGS: dict[FileKind, dict[Role, list[str]]] = {
    FileKind.ACTIVITY: {
        Role.USER: [USER_ID.pattern, f"{_PERSON}|accountid", "username|screenname"],
        Role.VENUE: [f"{_PLACE}(id|key|no|uuid)|vid|iid|lid", "venue|poi|place|business|item|spot", _PLACE],
        Role.CHECKIN_ID: ["checkin(id|uuid)", "(visit|review|interaction|feedback|rating)id", "id|uuid"],
        Role.TIME: [
            f"utc({_WHEN}|date)?|({_WHEN}|date)utc",
            f"{_VISIT}?{_WHEN}(ms|s)?|(unix|epoch){_WHEN}?(ms|s)?|(checkedin|checkin|visited)(at|on)|when",
            "(created|occurred|recorded)(at|on)?",
            f"local{_WHEN}|{_WHEN}local",
            *WEAK_TIMES,
        ],
        Role.DATE: [f"{_VISIT}?date", "localdate|day"],
        Role.EVENT: ["event|action|(event|action|feedback|interaction|behaviou?r)type|eventname", WEAK_EVENT],
        Role.COUNT: [
            "count|(visit|checkin)count|(n|num|numberof)(visits|checkins)|freq|frequency",
            "visits|cnt|value|pref|preference|weight",
            "checkins|total|times|n",
        ],
        Role.RATING: ["(user|review)?(rating|stars)", "starrating|ratingvalue|overall(rating)?", "score"],
        Role.VALUE: ["eventvalue", "value"],
        Role.LABEL: ["label"],
        Role.SOURCE: ["source"],
        Role.NAME: [f"{_PLACE}(name|title)", "name", _PLACE],
        **_PLACE_FACTS,
        Role.HIDDEN: [f"{_PLACE}(is)?hidden"],  # a plain "hidden" is about the check-in
        Role.CLOSED: [f"{_PLACE}(is)?closed|(is)?permanentlyclosed"],
    },
    FileKind.VENUES: {
        Role.VENUE: [
            "venueid",
            f"{_PLACE}(id|key|no|uuid)|vid|iid|lid",
            "id",
            "venue|poi|place|business|item|spot",
            "osmid",
        ],
        Role.NAME: ["name", f"{_PLACE}(name|title)", "title|venue|place"],
        # Our own exports use the roles' names, beside attributes that may be called anything.
        **{role: [role.replace("_", ""), *patterns] for role, patterns in _PLACE_FACTS.items()},
        Role.CATEGORY: ["category", *_PLACE_FACTS[Role.CATEGORY], "types?", "amenity"],
    },
    FileKind.USERS: {
        Role.USER: [USER_ID.pattern, "id", _PERSON, "username"],
        Role.LATITUDE: ["home(location)?(lat|latitude)", "(user|location)?(lat|latitude)"],
        Role.LONGITUDE: [
            "home(location)?(lon|lng|long|longitude)",
            "(user|location)?(lon|lng|long|longitude)",
        ],
        Role.POINT: ["home|homelocation", *_PLACE_FACTS[Role.POINT]],
        Role.IP: ["(user|client|last|remote)?ip(addr|address|v4|v6)?|remoteaddr"],
    },
    FileKind.TAXONOMY: {
        Role.CATEGORY_ID: ["(cat|category)id", "id|alias"],
        Role.PATH: ["(category)?(label|path|hierarchy)"],
        Role.PARENT: ["parent(category)?id", "parents?(category)?(name|alias|aliases)?"],
        Role.NAME: ["(cat|category)name", "name|title|category"],
    },
}

REQUIRED = {
    FileKind.ACTIVITY: [Role.USER, Role.VENUE],
    FileKind.VENUES: [Role.VENUE],
    FileKind.USERS: [Role.USER],
    FileKind.TAXONOMY: [],
}

# Beside a time, such a column is more likely a bill, or the venue's overall number of check-ins.
WEAK_COUNT = re.compile(HEADINGS[FileKind.ACTIVITY][Role.COUNT][-1])
# In a file of check-ins, the only further columns that are kept with the venue.
VENUE_ATTRIBUTE = re.compile(f"{_PLACE}?(city|country|neighbou?rhood|district|borough)|venue.+")
# Stands before the name of an attribute that would pass for one of the table's own columns.
ATTRIBUTE_HEADING = "attributes."
# Follows the name of an attribute whose labels would pass for numbers, booleans or tags.
LABEL_HEADING = ":text"

_ANY_HEADING = re.compile("|".join(p for roles in HEADINGS.values() for ps in roles.values() for p in ps))
# As RecBole and neo4j-admin write them. Any other ending, as in `name:en`, makes another heading.
_TYPE = r"(?<=\w):((token|float)(_seq)?|(start_|end_)?id|int|long|double|string|boolean|(local)?date(time)?)$"


def plain(heading: str) -> str:
    """`User ID`, `user_id:token` and `USER-ID (text)` are all `userid`."""
    return re.sub(rf"{_TYPE}|(?<=.)\(.*\)$|[\W_]", "", heading.casefold())


def is_known_heading(cell: str) -> bool:
    return len(cell) < 100 and not cell[:1].isdigit() and bool(_ANY_HEADING.fullmatch(plain(cell)))


def role_named(name: str) -> Role | None:
    """A role by its own name, or by a usual heading such as `user_id` or `lng`."""
    own = (role for role in Role if plain(role) == plain(name))
    usual = HEADINGS[FileKind.ACTIVITY].items()
    alike = (role for role, patterns in usual if re.fullmatch("|".join(patterns), plain(name)))
    return next(own, None) or next(alike, None)

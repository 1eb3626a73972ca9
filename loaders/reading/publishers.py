"""What is known of each well-known source of files, as one table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from venuerec.domain import feedback
from venuerec.domain.feedback import DISLIKE, LIKE, RATING, SAVE, SHOWN, VIEW, Scale
from venuerec.loaders.reading.derived import SAME, First, Join, Pick, Recipe
from venuerec.loaders.reading.roles import FileKind, Role, plain

CHECKIN, SKIP = "checkin", "skip"  # what an event may be, besides a kind of feedback
EVENTS = {  # patterns of their usual names, without case or punctuation
    CHECKIN: "check(ed)?ins?|visit(s|ed)?|purchased?|order(ed)?|buy|bought|transaction|attend(ed)?",
    RATING: "rated?|ratings?|review(s|ed)?",
    LIKE: "like[ds]?|loved?|thumbs?up|upvoted?|fav(ou?rited?)?",
    DISLIKE: "dislike[ds]?|hated?|thumbs?down|downvoted?",
    SAVE: "save[ds]?|bookmark(ed)?|(addto)?(wishlist|cart)|wanttogo",
    VIEW: "(page|detail|item|venue)?view(s|ed)?|pv",
    SHOWN: "shown?|impressions?|displayed",
    "click": "click(s|ed)?",
    "booking": "book(ed|ings?)?|reserved?|reservation",
}
# Unless the data set weighs them itself, a click is worth a view, and a booking a check-in.
FURTHER_KINDS = {
    "click": feedback.Kind(feedback.Strengths().view),
    "booking": feedback.Kind(1, been=True),
}


@dataclass(frozen=True)
class Publisher:
    """One kind of file. What its entry leaves open, the usual headings settle."""

    name: str
    kind: FileKind | None = None  # None: whatever the columns suggest
    refusal: str = ""  # why such a file cannot be loaded

    # A file with a header. Each of these is a pattern for whole headings, in any case.
    marks: str = ""  # apart by spaces: each fits some heading, or none if it starts with "!"
    trim: str = ""  # is cut out of the headings, before the following apply
    roles: Mapping[Role, Recipe] = field(default_factory=dict)
    ignored: str = ""  # columns that are no attributes, and play no part but what `roles` gives them

    # A file with no header.
    positions: Sequence[Role | None] = ()
    shapes: Sequence[Sequence[str]] = ()  # patterns of a row's cells
    separator: str | None = None
    file_name: str = ""  # a pattern, where the content alone would pass for another layout

    scale: Scale | None = None  # of its ratings
    events: Mapping[str, str] = field(default_factory=EVENTS.copy)
    counts_may_rate: bool = False  # so one below `--min-rating` is a dislike
    last_row_holds: bool = False  # of those that give a pair a total
    venue_optional: bool = False  # a row with none is passed over

    def kind_of(self, event: str) -> str:
        """An event that is not known keeps its name, as the data set may have such a kind."""
        return next((kind for kind, names in self.events.items() if re.fullmatch(names, plain(event))), event)


NUMBER = r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?"
_WRITTEN_TIME = r".*\d:\d\d.*|\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}"
TIME = rf"{_WRITTEN_TIME}|\d{{9,19}}(\.\d+)?"
_DECIMAL = r"[-+−]?\d{1,3}[.,]\d+([eE][-+]?\d+)?"
_DEGREES = f"{_DECIMAL}|0|"
_ID = rf"(?!(?:{_WRITTEN_TIME}|-?\d+[.,]\d+)$).+"
_LOCATED = [_ID, _DECIMAL, _DECIMAL]
_PAIR, _PLACE = [Role.USER, Role.VENUE], [Role.LATITUDE, Role.LONGITUDE]

_YELP_CLOSED = Pick("is_open|open", {r"0(\.0)?|false": "true", r"1(\.0)?|true": "false"})
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
# Over the years, a day has been "Monday": "8:0-18:30", an object with `open` and `close`, and a list's item.
_YELP_HOURS = First(
    Join(
        ", ",
        *(
            Join(
                "-",
                Pick(rf"hours\.{day}(\.open)?", edits={"^(.+)": rf"{day} \1"}),
                Pick(rf"hours\.{day}\.close"),
            )
            for day in _DAYS
        ),
    ),
    Pick("hours", edits={r"^None$|[][{}'\"]": "", r"\|": ", "}),
)

# A place may have several of these keys. The last few also describe what a shop or a café is housed in.
_OSM_KEYS = "amenity|shop|tourism|leisure|office|craft|healthcare|historic|railway|aeroway|public_transport"
_OSM_LESSER_KEYS = "fclass|club|highway|aerialway|natural|man_made|place|building|landuse"
_OSM_FORMER_KEYS = f"(disused|abandoned|was|closed|demolished|razed|removed|destroyed):({_OSM_KEYS})"
_OSM_VALUE = {r"yes|no|true|false|[\d.]+": "", ".+": SAME}
_OSM_ROLES: dict[Role, Recipe] = {
    Role.VENUE: Join("/", Pick("@type", {"node|way|relation": SAME}), Pick("@id")),
    Role.NAME: Pick("name"),
    Role.HOURS: Pick("opening_hours"),
    Role.CATEGORY: First(
        Join(
            "|",
            *(Pick(key, _OSM_VALUE, split=";") for key in _OSM_KEYS.split("|")),
            *(Pick(key, {"no": "", ".+": key}) for key in ("shop", "office")),
        ),
        *(Pick(key, _OSM_VALUE, split=";") for key in [_OSM_FORMER_KEYS, *_OSM_LESSER_KEYS.split("|")]),
    ),
    Role.CLOSED: First(
        Pick("disused|abandoned", {"yes": "true"}),
        Pick(_OSM_KEYS, {"vacant|disused|abandoned|no": "", ".+": "false"}),
        Pick(_OSM_KEYS, {"vacant|disused|abandoned": "true"}),
        Pick(_OSM_FORMER_KEYS, {".+": "true"}),
    ),
}
_OSM_EDITS = "@(user|uid|timestamp|version|changeset)"  # who last changed the map, and when

# The first that fits a file is taken.
PUBLISHERS = [
    # Its attributes may bear any of the headings below.
    Publisher("venuerec", FileKind.VENUES, marks="venue_id name category category_id latitude travel hidden"),
    Publisher(
        "venuerec", FileKind.ACTIVITY, marks="user_id venue_id kind value feedback_id", events={},
        roles={Role.EVENT: Pick("kind"), Role.VALUE: Pick("value")},
    ),
    Publisher(
        "RecBole", marks=r"\w+:token", trim=r":(token|float)(_seq)?$",
        roles={
            Role.COUNT: Pick("click_times|num_repeat|interactions"),
            Role.NAME: Pick("movie_title"),
            Role.CATEGORY: Pick("class|genre", split=" "),
            Role.CLOSED: _YELP_CLOSED,
        },
        ignored="class|genre",
    ),
    Publisher(
        "Yelp", marks="business_id is_open|open", roles={Role.CLOSED: _YELP_CLOSED, Role.HOURS: _YELP_HOURS}
    ),
    Publisher(
        "Yelp", FileKind.ACTIVITY, marks="review_id business_id stars useful|votes.*", scale=Scale(1, 5),
    ),
    Publisher("Yelp", marks="business_id date !(?!(business_id|date)$).*", refusal="names no users"),
    Publisher(
        "Foursquare Places", FileKind.VENUES, marks="fsq_(place_)?id date_closed",
        roles={Role.CLOSED: Pick("date_closed", {r".*\d.*": "true", ".*": "false"})},
        ignored=r"geom|bbox(\..*)?",
    ),
    Publisher(
        "Swarm", FileKind.ACTIVITY, marks=r"createdAt timeZoneOffset venue\.id",
        trim=r"(?<=venue\.)location\.",
        roles={Role.HIDDEN: Pick(r"venue\.private")},
        ignored=r"type|event(\..*)?|venue\.(?!(id|name|categories|lat|lng|closed|city|country|neighborhood)$).*",
        venue_optional=True,
    ),
    Publisher(
        "Overture", FileKind.VENUES, marks=r"names\.primary",
        roles={
            Role.NAME: Pick(r"names\.primary"),
            Role.CATEGORY: Join(
                "|",
                Pick(r"taxonomy\.primary"), Pick(r"categories\.(primary|main)"), Pick("basic_category"),
                Pick(r"taxonomy\.hierarchy"), Pick(r"taxonomy\.alternates"), Pick(r"categories\.alternate"),
            ),
            Role.CLOSED: First(
                Pick("operating_status", {"permanently_closed": "true", "open|temporarily_closed": "false"}),
                Pick("confidence", {r"0(\.0*)?": "true"}),
            ),
        },
        ignored=r"(names|categories|taxonomy|sources|bbox)(\..*)?|basic_category|version|theme|type",
    ),
    Publisher(
        "OpenStreetMap", FileKind.VENUES, marks="@id !@context", roles=_OSM_ROLES,
        ignored=f"@?(id|type)|@relations.*|@geometry|{_OSM_EDITS}",
    ),
    Publisher(
        "OpenStreetMap", FileKind.VENUES, trim=r"^tags\.", roles=_OSM_ROLES, ignored=_OSM_EDITS,
        marks=r"(tags\.)?(amenity|tourism|leisure|railway|aeroway)|osm_?id !.*categor(y|ies).*",
    ),
    Publisher("UCI", FileKind.ACTIVITY, marks="placeID food_rating service_rating", scale=Scale(0, 2)),
    # The name is the reviewer's.
    Publisher("Google Local", FileKind.ACTIVITY, marks="gmap_id user_id", ignored="name", scale=Scale(1, 5)),
    Publisher(
        "Google Local", FileKind.VENUES, marks="gmap_id state",
        roles={Role.CLOSED: Pick("state", {"permanently closed": "true", ".*(open|close).*": "false"})},
    ),
    Publisher(
        "Google Places", FileKind.VENUES, marks="business_?status",
        roles={
            Role.CLOSED: Pick(
                "business_?status", {"closed_permanently": "true", "operational|closed_temporarily": "false"}
            )
        },
    ),
    Publisher(
        "Gorse", FileKind.ACTIVITY, marks="feedback_?type user_?id item_?id", ignored="value|time_?stamp",
        events=EVENTS | {LIKE: f"{EVENTS[LIKE]}|star", VIEW: f"{EVENTS[VIEW]}|read"},
        roles={  # Go writes a zero for what was never set
            Role.VALUE: Pick("value", {r"0([.,]0*)?": "", ".+": SAME}),
            Role.TIME: Pick("time_?stamp", {"0001-01-01.*": "", ".+": SAME}),
        },
    ),
    Publisher("Gorse", FileKind.VENUES, marks="item_?id is_?hidden labels"),
    Publisher(
        "Personalize", FileKind.ACTIVITY, marks="user_id item_id event_value|(?-i:EVENT_TYPE)",
        events=EVENTS | {VIEW: f"{EVENTS[VIEW]}|watch"},
        roles={Role.VALUE: Pick("event_value")},
    ),
    Publisher(
        "Personalize", FileKind.VENUES, marks="(?-i:ITEM_ID) category_l1|genres|creation_timestamp !category",
        roles={Role.CATEGORY: Join("|", *map(Pick, ["category_l3", "category_l2", "category_l1", "genres"]))},
    ),
    Publisher(
        "MovieLens", marks="movieId|tagId tag|imdbId|relevance !rating|title", refusal="holds tags or links"
    ),
    Publisher(
        "MovieLens", marks="movieId", roles={
            Role.VENUE: Pick("movieId"),
            Role.CATEGORY: Pick("genres", {r"\(no genres listed\)": "", ".+": SAME}),
        },
        ignored="genres",
    ),
    Publisher(
        "MovieLens", FileKind.ACTIVITY, separator="::", positions=[*_PAIR, Role.RATING, Role.TIME],
        shapes=[[_ID, _ID, r"\d\d?(\.\d)?"], [_ID, _ID, r"\d\d?(\.\d)?", TIME]],
    ),
    Publisher(
        "MovieLens", FileKind.ACTIVITY, separator="\t", positions=[*_PAIR, Role.RATING, Role.TIME],
        shapes=[[_ID, _ID, "[1-5]", TIME]], scale=Scale(1, 5),
        file_name=r"\bu(\.data|[1-5ab]\.(base|test))\b",
    ),
    Publisher(
        "MovieLens", FileKind.VENUES, separator="|", positions=[Role.VENUE, Role.NAME],
        shapes=[[_ID, r".*\(\d{4}\)", ".*", ".*", ".*", *["[01]"] * 19]],
    ),
    Publisher(
        "MovieLens", FileKind.VENUES, separator="::", positions=[Role.VENUE, Role.NAME, Role.CATEGORY],
        shapes=[[_ID, r".*\(\d{4}\)", ".*"]],
    ),
    Publisher(
        "MovieLens", separator="::", refusal="holds tags, or users with no location",
        shapes=[[_ID, "[FM]", ".*", ".*", ".*"], [_ID, _ID, r".*[^\d.].*", TIME]],
    ),
    Publisher(
        "TSMC2014", FileKind.ACTIVITY,
        positions=[*_PAIR, Role.CATEGORY_ID, Role.CATEGORY, *_PLACE, None, Role.TIME],
        shapes=[[_ID, _ID, ".*", ".*", _DEGREES, _DEGREES, r"[-+]?\d+", TIME]],
    ),
    Publisher(
        "SNAP", FileKind.ACTIVITY, positions=[Role.USER, Role.TIME, *_PLACE, Role.VENUE],
        shapes=[[_ID, TIME, _DEGREES, _DEGREES, _ID]],
    ),
    Publisher(
        "", FileKind.ACTIVITY, positions=[*_PAIR, Role.TIME],
        shapes=[[_ID, _ID, TIME], [_ID, _ID, _WRITTEN_TIME, r"[-+]?\d+"]],  # the last is an offset from UTC
    ),
    Publisher(
        "Mahout", FileKind.ACTIVITY, positions=[*_PAIR, Role.COUNT, Role.TIME], last_row_holds=True,
        counts_may_rate=True,
        shapes=[[_ID, _ID], [_ID, _ID, f"{NUMBER}|"], [_ID, _ID, f"{NUMBER}|", rf"{TIME}|\d*"]],
    ),
    Publisher("LightGCN", FileKind.ACTIVITY, positions=_PAIR),
    # Homes must not be taken for venues.
    Publisher("", FileKind.ACTIVITY, shapes=[_LOCATED], refusal="lists places, for --venues or --users"),
    Publisher("", FileKind.USERS, positions=[Role.USER, *_PLACE], shapes=[_LOCATED]),
    Publisher(  # with the last two, it is Foursquare's worldwide data: a category and a country
        "", FileKind.VENUES, positions=[Role.VENUE, *_PLACE, Role.CATEGORY],
        shapes=[_LOCATED, [*_LOCATED, r".*[^\d.].*"], [*_LOCATED, r".*[^\d.].*", "[A-Z]{2}"]],
    ),
]  # fmt: skip

UNKNOWN = Publisher("")
LAYOUTS = {  # as `--layout` names them
    option: next(each for each in PUBLISHERS if each.name.lower().startswith(option))
    for option in ("tsmc", "snap", "mahout", "lightgcn")
}

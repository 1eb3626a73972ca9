"""Users and venues as a backup states them: source facts only, with empty fields left out."""

from dataclasses import fields
from typing import Any

from venuerec.cypher.scan import Properties, StoredUser
from venuerec.cypher.venue_state import VenueState
from venuerec.domain.counting import PairHistory, PairUpdate
from venuerec.domain.edits import Edits
from venuerec.domain.feedback import Feedback
from venuerec.domain.privacy import Withheld
from venuerec.domain.records import Origin, UserFacts, VenueFacts
from venuerec.loaders.backup.archive import Record

_VISIT_DEFAULTS = {field.name: getattr(PairHistory(), field.name) for field in fields(PairHistory)}
_VENUE_DEFAULTS = {field.name: getattr(VenueFacts(""), field.name) for field in fields(VenueFacts)}


def user_record(user: StoredUser) -> Record:
    record: Record = {"id": user.id} | _present(Edits.from_properties(user.properties).properties())
    if home := user.properties.get("home"):
        record |= {"home": [home.latitude, home.longitude], "located_by_ip": user.properties["located_by_ip"]}
    if "dismissed" in user.properties:
        record["dismissed"] = user.properties["dismissed"]
    if user.returned:
        record["returned"] = True
    visits = {
        venue: _stated(PairHistory.from_properties(pair), _VISIT_DEFAULTS) for venue, _, pair in user.visits
    }
    if feedback := user.all_feedback():
        record["feedback"] = {
            venue: [{"kind": one.kind} | _stated(one, Feedback._field_defaults) for one in history]
            for venue, history in feedback.items()
        }
    return record | {"visits": visits}


def venue_record(stored: Properties) -> Record:
    venue = VenueState.from_properties(stored)
    return _stated(venue.facts, _VENUE_DEFAULTS) | _present(venue.memory())


def _present(properties: Properties) -> Record:
    return {name: value for name, value in properties.items() if value is not None}


def venue_of_format_1(record: Record) -> Record:
    withheld = Withheld.REGULAR_GONE if record.get("withheld") else Withheld.NO
    return record | {"withheld": withheld, "origin": Origin.UNKNOWN}


def _stated(facts: object, defaults: dict[str, Any]) -> Record:
    return {name: value for name, default in defaults.items() if (value := getattr(facts, name)) != default}


def user_facts(record: Record) -> UserFacts:
    return UserFacts(record["id"], tuple(record.get("home", ())) or None, record.get("located_by_ip", False))


def venue_state(record: Record) -> VenueState:
    stated = {name: record[name] for name in _VENUE_DEFAULTS if name in record}
    tuples: Record = {name: tuple(value) for name, value in stated.items() if isinstance(value, list)}
    origin, withheld = Origin(record.get("origin", 0)), Withheld(record.get("withheld", 0))
    return VenueState(VenueFacts(**stated | tuples), Edits.from_properties(record), origin, withheld)


def update(visit: Record) -> PairUpdate:
    return PairHistory(**visit).restated()


def user_feedback(record: Record) -> dict[str, tuple[Feedback, ...]]:
    stated = record.get("feedback", {})
    return {venue: tuple(Feedback(**one) for one in history) for venue, history in stated.items()}

"""Users and venues as a backup states them: source facts only, with empty fields left out."""

from dataclasses import fields
from typing import Any

from venuerec.cypher.scan import Properties, StoredUser
from venuerec.cypher.venue_properties import REMEMBERED, from_properties
from venuerec.domain.counting import PairUpdate, Visit
from venuerec.domain.privacy import Withheld
from venuerec.domain.records import Origin, UserFacts, VenueFacts
from venuerec.loaders.backup.archive import Record

_VISIT_DEFAULTS = {field.name: getattr(Visit(), field.name) for field in fields(Visit)}
_VENUE_DEFAULTS = {field.name: getattr(VenueFacts(""), field.name) for field in fields(VenueFacts)}


def user_record(user: StoredUser) -> Record:
    record: Record = {"id": user.id}
    if home := user.properties.get("home"):
        record |= {"home": [home.latitude, home.longitude], "located_by_ip": user.properties["located_by_ip"]}
    if "dismissed" in user.properties:
        record["dismissed"] = user.properties["dismissed"]
    if user.returned:
        record["returned"] = True
    visits = {venue: _stated(Visit.from_properties(pair), _VISIT_DEFAULTS) for venue, _, pair in user.visits}
    return record | {"visits": visits}


def venue_record(stored: Properties) -> Record:
    return _stated(from_properties(stored), _VENUE_DEFAULTS) | venue_memory(stored)


def venue_memory(record: Record) -> Record:
    return {name: record[name] for name in ("id", *REMEMBERED) if name in record}


def venue_of_format_1(record: Record) -> Record:
    withheld = {"withheld": Withheld.REGULAR_GONE.value} if record.get("withheld") else {}
    return record | withheld | {"origin": Origin.UNKNOWN.value}


def _stated(facts: object, defaults: dict[str, Any]) -> Record:
    return {name: value for name, default in defaults.items() if (value := getattr(facts, name)) != default}


def user_facts(record: Record) -> UserFacts:
    return UserFacts(record["id"], record.get("home"), record.get("located_by_ip", False))


def venue_facts(record: Record) -> VenueFacts:
    stated = {name: record[name] for name in _VENUE_DEFAULTS if name in record}
    tuples: Record = {name: tuple(value) for name, value in stated.items() if isinstance(value, list)}
    return VenueFacts(**stated | tuples)


def update(visit: Record) -> PairUpdate:
    return Visit(**visit).restated()

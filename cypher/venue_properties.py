"""How a venue's facts, and what follows from them, are laid out on its node."""

from dataclasses import replace
from typing import Any

from venuerec.domain.categories import Meaning, category_key
from venuerec.domain.records import VenueFacts, title_of

ATTRIBUTE_PREFIX = "attr_"


def merged(stored: VenueFacts, news: VenueFacts) -> VenueFacts:
    """A missing or empty value never erases a stored one."""
    categories, category_ids = news.categories, news.category_ids
    # Names and ids describe the same thing, so one of them survives only while the other is unchanged.
    if _agrees(categories, stored.categories) and _agrees(category_ids, stored.category_ids):
        categories = categories or stored.categories
        category_ids = category_ids or stored.category_ids
    attributes = {key: value for key, value in news.attributes.items() if value not in ("", [])}
    return replace(
        stored,
        name=news.name or stored.name,
        hours=news.hours or stored.hours,
        categories=categories,
        category_ids=category_ids,
        location=news.location or stored.location,
        travel=stored.travel if news.travel is None else news.travel,
        everyday=stored.everyday if news.everyday is None else news.everyday,
        hidden=stored.hidden if news.hidden is None else news.hidden,
        closed=stored.closed if news.closed is None else news.closed,
        attributes=stored.attributes | attributes,
    )


def _agrees(stated: tuple[str, ...], stored: tuple[str, ...]) -> bool:
    return not stated or not stored or stated == stored


def from_properties(stored: dict[str, Any]) -> VenueFacts:
    location = stored.get("location")
    return VenueFacts(
        id=stored["id"],
        name=stored.get("name"),
        hours=stored.get("hours"),
        categories=tuple(stored.get("categories", ())),
        category_ids=tuple(stored.get("category_ids", ())),
        location=location and (location.latitude, location.longitude),
        travel=stored.get("travel_override"),
        everyday=stored.get("everyday_override"),
        hidden=stored.get("hidden"),
        closed=stored.get("closed"),
        attributes={
            key.removeprefix(ATTRIBUTE_PREFIX): value
            for key, value in sorted(stored.items())
            if key.startswith(ATTRIBUTE_PREFIX)
        },
    )


def to_properties(facts: VenueFacts, meaning: Meaning) -> dict[str, Any]:
    """All but the location. None stands for a property that must be absent."""
    everyday = meaning.everyday if facts.everyday is None else facts.everyday
    return {
        "title": title_of(facts.name, meaning.category, facts.id),  # what Neo4j Browser shows
        "travel": meaning.travel if facts.travel is None else facts.travel,
        "name": facts.name,
        "hours": facts.hours,
        "category": meaning.category,
        "kinds": meaning.kinds or None,
        "everyday": everyday or None,
        "everyday_kinds": (everyday and _everyday_kinds(facts, meaning)) or None,
        "residence": meaning.residence or None,
        "hidden": facts.hidden or None,
        "closed": facts.closed or None,
        "categories": list(facts.categories) or None,
        "category_ids": list(facts.category_ids) or None,
        "travel_override": facts.travel,
        "everyday_override": facts.everyday,
    } | {ATTRIBUTE_PREFIX + key: value for key, value in facts.attributes.items()}


def _everyday_kinds(facts: VenueFacts, meaning: Meaning) -> list[str]:
    """A request that names one of these gets the venue all the same: its own categories, and their parents
    as far up as they are everyday."""
    own = filter(None, (*facts.categories, meaning.category))
    return sorted({*meaning.everyday_kinds, *map(category_key, own)})

"""A venue's facts with what it remembers, and what an edit, a load or its removal does to both."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Self

from venuerec.cypher.venue_properties import ATTRIBUTE_PREFIX, from_properties, merged
from venuerec.domain.edits import CATEGORY, Edits, tied
from venuerec.domain.privacy import Withheld
from venuerec.domain.records import Origin, VenueFacts

_UNSTATED: dict[str, Any] = {
    name: getattr(VenueFacts(""), name)
    for name in VenueFacts.__match_args__
    if name not in ("id", "attributes")
}
_OFF = {"hidden": False, "closed": False}  # stored as absent, so a file may well have said so
_FIRMEST_LAST = (Origin.CHECKINS, Origin.UNKNOWN, Origin.PUT, Origin.CATALOGUE, Origin.DROPPED)


@dataclass(slots=True)
class VenueState:
    facts: VenueFacts
    edits: Edits
    origin: Origin
    withheld: Withheld

    @classmethod
    def from_properties(cls, stored: dict[str, Any]) -> Self:
        origin, withheld = Origin(stored.get("origin", 0)), Withheld(stored.get("withheld", 0))
        return cls(from_properties(stored), Edits.from_properties(stored), origin, withheld)

    def memory(self) -> dict[str, Any]:
        """The properties that are neither stated nor derived. None stands for one that must be absent."""
        return {"origin": self.origin.value or None, "withheld": self.withheld.value or None} | (
            self.edits.properties()
        )

    @property
    def described(self) -> bool:
        return bool(_values(self.facts))

    def edit(self, change: Callable[[VenueFacts], VenueFacts], *, put: bool) -> None:
        facts = change(self.facts)
        self.edits.note_edit(_OFF | _values(self.facts), _OFF | _values(facts))
        # To confirm that it is open, or closed, changes nothing, but must hold against a sync too.
        if change(replace(self.facts, closed=None)).closed is not None:
            self.edits.edited.add("closed")
        if self.origin is Origin.DROPPED and "closed" in self.edits.edited:
            self.origin = Origin.CATALOGUE
        if put and self.origin in (Origin.CHECKINS, Origin.UNKNOWN):
            self.origin = Origin.PUT
        self.facts = facts

    def drop(self) -> None:
        """A sync found it missing."""
        if self.origin is Origin.CATALOGUE and not self.facts.closed and "closed" not in self.edits.edited:
            self.facts, self.origin = replace(self.facts, closed=True), Origin.DROPPED

    def take_back(self) -> None:
        """A sync found it listed."""
        if self.origin is Origin.DROPPED:
            self.facts, self.origin = replace(self.facts, closed=None), Origin.CATALOGUE

    def load(self, mentioned: Sequence[VenueFacts], catalogued: Sequence[VenueFacts]) -> int:
        """Takes what files of check-ins, then catalogues, say. Returns how many values were held back."""
        said = [*mentioned, *catalogued]
        news, before = reduce(merged, said), _values(self.facts)
        # An old catalogue does not undo a sync merely by listing the venue. Check-ins are older still.
        if self.origin is Origin.DROPPED and all(facts.closed is None for facts in catalogued):
            news = replace(news, closed=None)
        elif catalogued:
            self.origin = Origin.CATALOGUE
        if not before and len(said) == 1 and not self.edits.superseded and not self.edits.edited:
            self.facts = merged(self.facts, news)
            return 0
        stated = _values(news)
        # A catalogue may go back to an earlier value. Check-ins may not: they are history, and repeat it.
        # Nor do they give back its name or place to a private venue that was removed.
        guarded = {*before, *_OFF, *(stated.keys() - CATEGORY if self.withheld else ())}
        guarded.difference_update(*map(_values, catalogued))
        held = self.edits.held_back(_OFF | before, stated, guarded)
        self.facts = merged(self.facts, _without(news, held) if held else news)
        taken = {name: value for name, value in stated.items() if name not in held}
        self.edits.note_load(before, _OFF | _values(self.facts), taken, map(_values, said))
        return len(held - {"category_ids"})

    def load_alias(self, mentioned: Sequence[VenueFacts], catalogued: Sequence[VenueFacts]) -> None:
        """What files say of a duplicate only fills in."""
        for facts in (*catalogued, *(() if self.withheld else mentioned)):
            self._fill_in(facts)
        if catalogued and self.origin is not Origin.DROPPED:
            self.origin = Origin.CATALOGUE

    def inherit(self, old: "VenueState", *, facts: bool) -> None:
        """From a duplicate. What it was rid of, or must not give away, no file fills in later either."""
        barred = old.edits.edited if facts else {*old.edits.edited, *_values(old.facts)}
        barred = barred - _values(self.facts).keys() - _OFF.keys()
        if facts:
            self._fill_in(old.facts)
        self.edits.edited |= barred
        self.withheld = min(self.withheld or old.withheld, old.withheld or self.withheld)  # the stricter
        theirs = Origin.PUT if old.origin is Origin.DROPPED else old.origin
        self.origin = max(self.origin, theirs, key=_FIRMEST_LAST.index)

    def _fill_in(self, news: VenueFacts) -> None:
        """A duplicate is often hidden or closed for being one, so those two are never taken."""
        settled = tied({*_values(self.facts), *self.edits.edited, *_OFF})
        self.facts = merged(self.facts, _without(news, settled))

    def legacy(self, *, private: bool, erased: bool) -> dict[str, Any]:
        """What its tombstone hands on if the venue comes back. An erasure undoes no edit; a deletion does."""
        self.edits.supersede(_values(self.facts))
        return self.edits.properties() | {
            "withheld": Withheld.REGULAR_GONE.value if private else None,
            "hidden": (erased and self.facts.hidden) or None,
            **({} if erased else {"edited": None}),
        }


def _values(facts: VenueFacts) -> dict[str, object]:
    values = {name: getattr(facts, name) for name in _UNSTATED}
    values |= {ATTRIBUTE_PREFIX + key: value for key, value in facts.attributes.items()}
    return {name: value for name, value in values.items() if value not in (None, "", (), [])}


def _without(facts: VenueFacts, names: set[str]) -> VenueFacts:
    attributes = {
        key: value for key, value in facts.attributes.items() if ATTRIBUTE_PREFIX + key not in names
    }
    return replace(
        facts, attributes=attributes, **{name: _UNSTATED[name] for name in names & _UNSTATED.keys()}
    )

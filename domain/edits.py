"""What keeps a file that is loaded again from undoing what was done since.

A venue or a user remembers which fields were edited through the API, and hashes of the values that files
gave and that no longer stand. Both are empty until there is an edit, or files disagree.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from venuerec.domain.counting import plain_number
from venuerec.domain.tombstones import fingerprint

VALUES_KEPT = 20  # for each field
CATEGORY = frozenset({"categories", "category_ids"})  # they describe one thing, so they stand or fall as one

Values = Mapping[str, object]  # by field, for those that have one


@dataclass(slots=True)
class Edits:
    owner: str
    edited: set[str] = field(default_factory=set)
    superseded: list[str] = field(default_factory=list)  # a hash, a space and the field; the oldest first

    @classmethod
    def from_properties(cls, stored: Mapping[str, Any]) -> Self:
        return cls(stored["id"], set(stored.get("edited", ())), list(stored.get("superseded", ())))

    def properties(self) -> dict[str, Any]:
        return {"edited": sorted(self.edited) or None, "superseded": self.superseded or None}

    def note_edit(self, before: Values, after: Values) -> None:
        changed = tied(name for name in {*before, *after} if before.get(name) != after.get(name))
        self.supersede({name: value for name, value in before.items() if name in changed})
        self.edited |= changed

    def supersede(self, stored: Values) -> None:
        """For values that are about to go. An edited one did not come from a file."""
        for name, value in stored.items():
            if name not in self.edited:
                self._remember(name, value)

    def held_back(self, stored: Values, stated: Values, guarded: Collection[str] = ()) -> set[str]:
        """The edited or `guarded` fields for which a file only repeats a value that no longer stands."""
        return tied(
            name
            for name, value in stated.items()
            if (name in self.edited or name in guarded)
            and value != stored.get(name)
            and self._key(name, value) in self.superseded
        )

    def note_load(self, before: Values, after: Values, taken: Values, said: Iterable[Values]) -> None:
        """`said` has what each file stated, and `taken` what was neither overruled nor held back."""
        self.supersede({name: value for name, value in before.items() if after.get(name) != value})
        self.edited -= tied(
            name for name in self.edited & taken.keys() if self._key(name, taken[name]) not in self.superseded
        )
        for values in said:
            for name, value in values.items():
                if after.get(name) != value:
                    self._remember(name, value)

    def _remember(self, name: str, value: object) -> None:
        if (key := self._key(name, value)) not in self.superseded:
            same_field = [other for other in self.superseded if other.partition(" ")[2] == name]
            if len(same_field) >= VALUES_KEPT:
                self.superseded.remove(same_field[0])
            self.superseded.append(key)

    def _key(self, name: str, value: object) -> str:
        parts = value if isinstance(value, list | tuple) else [value]
        plain = (plain_number(float(part)) if isinstance(part, float) else part for part in parts)
        return f"{fingerprint(self.owner, name, *plain)[:12]} {name}"


def tied(names: Iterable[str]) -> set[str]:
    found = set(names)
    return found | CATEGORY if found & CATEGORY else found

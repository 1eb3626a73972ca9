"""Which venues are branches of one chain, as far as their names tell."""

import re
from collections.abc import Iterable
from functools import lru_cache

from venuerec.domain.categories import fold
from venuerec.domain.values import Attribute

_BRANCH = re.compile(r" [-–—|@] | ?\(| #\d")  # as in "Crunch - 19th Street" and "Starbucks #7302"
_TRADES = ("coffee", "donuts", "restaurant", "company", "co")  # "Starbucks Coffee" is "Starbucks"
_COMMON_OPENINGS = {"cafe", "bar", "la", "le", "el", "il", "los", "new", "old", "little", "big", "st"}


def chain_of(name: str | None, attributes: Iterable[tuple[str, Attribute]] = ()) -> str:
    """The same for all branches: from the attribute `chain` or `brand`, or else from the name."""
    for key, value in attributes:
        if isinstance(value, str) and key.lower() in ("chain", "brand"):
            return _stem(value)
    return _stem(name) if name else ""


@lru_cache(50_000)
def namesakes_of(name: str | None, category: str) -> str:
    """The first word, unless it is a common one. In one category, `AMC Empire 25` and `AMC Village 7` are
    likely branches, though `Joe's Pizza` and `Joe's Slice` may well not be."""
    first = next(iter(_words(name or "")), "")
    return "" if first in _COMMON_OPENINGS or first in _words(category) else first


@lru_cache(50_000)
def _stem(name: str) -> str:
    words = _words(_BRANCH.split(name)[0]) or _words(name)
    while len(words) > 1 and words[-1] in _TRADES:
        words.pop()
    return "".join(words).removesuffix("s") or name


def _words(name: str) -> list[str]:
    words = re.findall(r"\w+", re.sub("['’]", "", fold(name).replace("&", " and ")))
    return words[1:] if words[:1] == ["the"] else words

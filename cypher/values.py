"""Limits and conventions of stored values, shared by files and routes."""

MAX_ID_LENGTH = 512  # characters; at four bytes each, well inside Neo4j's limit on index keys
MAX_TEXT_LENGTH = 10_000

# Times are microseconds since 1970 UTC. A stored list cannot hold null, so this stands for "not known".
# It is also how pandas holds NaT, so a column of times needs no conversion.
NO_TIME = -(2**63)

Attribute = str | int | float | bool | list[str]

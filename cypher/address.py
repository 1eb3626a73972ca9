"""Where a Neo4j server is and how to sign in. Kept apart from the driver, which is slow to import."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Address:
    uri: str
    username: str
    password: str = field(repr=False)
    database: str | None = "neo4j"  # None for the user's home database, whatever its name
    start_command: str | None = field(default=None, compare=False)  # of a server that we run ourselves


def server_of(uri: str) -> str:
    """Host and port, without any password that was written into the URI."""
    return uri.rpartition("@")[2].rpartition("//")[2].partition("/")[0]

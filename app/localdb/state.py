"""What a local server keeps between starts: its password, its ports and its last process."""

import random
import secrets
import socket
from pathlib import Path
from typing import Self
from urllib.parse import urlencode

from pydantic import BaseModel, Field, ValidationError

from venuerec.cypher.address import Address
from venuerec.domain.errors import UnavailableError
from venuerec.loaders.atomic import replacing

HOST = "127.0.0.1"
USERNAME = "neo4j"
# Below the ports that systems hand to outgoing connections, so that ours stay free between starts.
PORTS = range(20_000, 32_000)


def _is_free(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True


def _free_port() -> int:
    for port in random.SystemRandom().sample(PORTS, 100):
        if _is_free(port):
            return port
    raise UnavailableError(
        f"No port on {HOST} can be opened for Neo4j.",
        "Allow listening on loopback, or name a server in NEO4J_URI.",
    )


class ServerState(BaseModel):
    password: str = Field(default_factory=lambda: secrets.token_hex(16), repr=False)
    bolt_port: int = Field(default_factory=_free_port)
    http_port: int = Field(default_factory=_free_port)
    pid: int | None = None
    ready: bool = False  # that process has been seen to finish starting
    unfinished: list[str] = []  # the databases it was still to create

    @classmethod
    def read(cls, path: Path) -> Self | None:
        try:
            return cls.model_validate_json(path.read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def write(self, path: Path) -> None:
        with replacing(path, 0o600) as file:
            file.write(self.model_dump_json(indent=2).encode())

    def leave_busy_ports(self) -> None:
        if not _is_free(self.bolt_port):
            self.bolt_port = _free_port()
        while self.http_port == self.bolt_port or not _is_free(self.http_port):
            self.http_port = _free_port()

    @property
    def address(self) -> Address:
        return Address(f"bolt://{HOST}:{self.bolt_port}", USERNAME, self.password)

    @property
    def browser_url(self) -> str:
        """Neo4j Browser, with all but the password filled in."""
        query = urlencode({"dbms": f"bolt://{USERNAME}@{HOST}:{self.bolt_port}"})
        return f"http://{HOST}:{self.http_port}/browser/?{query}"

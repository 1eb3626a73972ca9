"""A bare HTTP client. A library's would spend more on a request than the service does, on the same cores."""

import json
import re
import selectors
import socket
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


def request(path: str, body: object = None, method: str | None = None) -> bytes:
    payload = b"" if body is None else json.dumps(body).encode()
    head = f"{method or ('POST' if payload else 'GET')} {path} HTTP/1.1\r\nHost: localhost\r\n"
    if payload:
        head += f"Content-Type: application/json\r\nContent-Length: {len(payload)}\r\n"
    return head.encode() + b"\r\n" + payload


class RefusedError(RuntimeError):
    """A 503."""


class Connection:
    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.socket.close()

    def ask(self, message: bytes) -> bytes:
        self.socket.sendall(message)
        return self.answer()

    def answer(self) -> bytes:
        """The body. Anything but success is an error, so that no failure is timed as an answer."""
        received = self._more()
        while b"\r\n\r\n" not in received:
            received += self._more()
        head, _, body = received.partition(b"\r\n\r\n")
        length = int(found[1]) if (found := _LENGTH.search(head)) else 0
        while len(body) < length:
            body += self._more()
        if not head.startswith(b"HTTP/1.1 2"):
            kind = RefusedError if head.startswith(b"HTTP/1.1 503") else RuntimeError
            raise kind(f"{head[:12].decode()} {body.decode()}")
        return body

    def _more(self) -> bytes:
        if data := self.socket.recv(1 << 18):
            return data
        raise ConnectionResetError


def timings(port: int, requests: Sequence[bytes]) -> list[float]:
    with Connection(port) as connection:
        return [timed(connection.ask, message) for message in requests]


def timed(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def in_turns(*timed_jobs: tuple[Callable[[Any], list[float]], Sequence[Any]], turn: int = 25) -> list[float]:
    """Each one's median. They take short turns, so that a drift in the machine's speed falls on all alike."""
    seconds: list[list[float]] = [[] for _ in timed_jobs]
    for start in range(0, len(timed_jobs[0][1]), turn):
        for own, (time_each, jobs) in zip(seconds, timed_jobs, strict=True):
            own += time_each(jobs[start : start + turn])
    return [float(np.median(own)) for own in seconds]


def medians(*services: tuple[int, Sequence[bytes]]) -> list[float]:
    return in_turns(*((partial(timings, port), requests) for port, requests in services))


class Flood(NamedTuple):
    successes: float  # a second
    refusals: float
    refused_writes: int
    slowest: float  # seconds
    slowest_write: float


def flood(port: int, requests: Iterator[bytes], seconds: float, connections: int) -> Flood:
    """Each connection sends its next request as soon as it has an answer."""
    sent: dict[Connection, tuple[float, bool]] = {}
    successes = refusals = refused_writes = 0
    slowest = {False: 0.0, True: 0.0}

    def send(client: Connection) -> None:
        message = next(requests)
        sent[client] = time.perf_counter(), message.startswith(b"POST")
        client.socket.sendall(message)

    with selectors.DefaultSelector() as selector, ExitStack() as clients:
        for _ in range(connections):
            client = clients.enter_context(Connection(port))
            selector.register(client.socket, selectors.EVENT_READ, client)
            send(client)
        end = time.perf_counter() + seconds
        while sent:
            for key, _ in selector.select():
                (began, is_write), now = sent.pop(key.data), time.perf_counter()
                slowest[is_write] = max(slowest[is_write], now - began)
                try:
                    key.data.answer()
                    successes += now < end
                except RefusedError:
                    refusals, refused_writes = refusals + 1, refused_writes + is_write
                if now < end:
                    send(key.data)
    return Flood(
        successes / seconds, refusals / seconds, refused_writes, max(slowest.values()), slowest[True]
    )


def throughput(port: int, requests: Iterator[bytes], seconds: float) -> float:
    """Successes a second, over eight connections."""
    return flood(port, requests, seconds, 8).successes

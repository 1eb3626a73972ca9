"""How long work says what it is doing. Nothing is shown unless a command or a caller asks for it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Protocol

Advance = Callable[[float], None]


class Reporter(Protocol):
    def note(self, message: str) -> None: ...

    def progress(self, description: str, total: float | None = None) -> AbstractContextManager[Advance]: ...


_reporter: ContextVar[Reporter | None] = ContextVar("reporter", default=None)


@contextmanager
def reporting_to(reporter: Reporter | None) -> Iterator[None]:
    token = _reporter.set(reporter)
    try:
        yield
    finally:
        _reporter.reset(token)


def note(message: str) -> None:
    if reporter := _reporter.get():
        reporter.note(message)


def task(description: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """Yields a function to call with each amount of `total` that is done."""
    reporter = _reporter.get()
    return reporter.progress(description, total) if reporter else nullcontext(lambda _: None)

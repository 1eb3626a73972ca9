"""The log: lines of JSON on standard error."""

import asyncio
import logging
import sys
from datetime import UTC, datetime

import orjson

FLUSH_SECONDS = 0.2
MOST_LINES = 12  # so few fit in one atomic write to a pipe, and several workers' lines cannot mix


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info).encode(errors="replace").decode()
        return orjson.dumps(line, option=orjson.OPT_UTC_Z).decode()


LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": f"{__name__}.JsonLines"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"venuerec": {"level": "INFO"}, "neo4j": {"level": "CRITICAL"}},
}


class AccessLog:
    """Writes several lines at a time. Through `logging`, each would cost a third of a cached answer."""

    def __init__(self) -> None:
        self._lines: list[bytes] = []

    def add(self, request: dict[str, object]) -> None:
        line = {"time": datetime.now(UTC), "level": "info", "message": "request", **request}
        self._lines.append(orjson.dumps(line, option=orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE))
        if len(self._lines) == 1:
            asyncio.get_running_loop().call_later(FLUSH_SECONDS, self.flush)
        elif len(self._lines) == MOST_LINES:
            self.flush()

    def flush(self) -> None:
        if self._lines:
            lines, self._lines = self._lines, []
            sys.stderr.write(b"".join(lines).decode())

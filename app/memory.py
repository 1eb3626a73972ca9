"""How much memory this machine, or the container that we run in, has."""

from pathlib import Path

import psutil

MEGABYTE = 2**20
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def machine_bytes() -> int:
    total = psutil.virtual_memory().total
    return min(total, _container_bytes() or total)


def free_bytes() -> int:
    """What could be taken now. Cached files give way, and so count as free."""
    free = psutil.virtual_memory().available
    if not (limit := _container_bytes()):
        return free
    used = int(CONTAINER_LIMIT.with_name("memory.current").read_text())
    parts = dict(line.split() for line in CONTAINER_LIMIT.with_name("memory.stat").read_text().splitlines())
    return min(free, limit - used + int(parts["inactive_file"]) + int(parts["active_file"]))


def _container_bytes() -> int | None:
    limit = CONTAINER_LIMIT.read_text().strip() if CONTAINER_LIMIT.exists() else ""
    return int(limit) if limit.isdigit() else None

"""How much memory this machine, or the container that we run in, has."""

from pathlib import Path

import psutil

MEGABYTE = 2**20
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def machine_bytes() -> int:
    total = psutil.virtual_memory().total
    limit = CONTAINER_LIMIT.read_text().strip() if CONTAINER_LIMIT.exists() else ""
    return min(total, int(limit)) if limit.isdigit() else total

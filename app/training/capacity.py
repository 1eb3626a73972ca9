"""Whether a training fits in the memory that is free, told before it starts."""

from venuerec.app.memory import MEGABYTE, free_bytes
from venuerec.cypher.index import GraphSize

# At the peak of training every model in turn, with default settings.
BASE_BYTES, USER_BYTES, VENUE_BYTES, VISIT_BYTES = 300 * MEGABYTE, 7000, 8000, 200
# The ranker's examples grow with the visits, up to a limit.
EXAMPLE_BYTES_A_VISIT, MOST_EXAMPLE_BYTES = 8000, 700 * MEGABYTE
RESERVE = 100 * MEGABYTE  # left to the service


def training_bytes(size: GraphSize) -> int:
    examples = min(size.visits * EXAMPLE_BYTES_A_VISIT, MOST_EXAMPLE_BYTES)
    graph = size.users * USER_BYTES + size.venues * VENUE_BYTES + size.visits * VISIT_BYTES
    return BASE_BYTES + examples + graph


def memory_shortage(size: GraphSize) -> str | None:
    needed = training_bytes(size) + RESERVE
    if needed <= free_bytes():
        return None
    return f"Training needs about {needed // MEGABYTE:,} MB of free memory, and there is less."


def memory_is_running_out() -> bool:
    return free_bytes() < RESERVE

"""Whether a training fits in the memory that is free, told before it starts."""

from venuerec.app.memory import MEGABYTE, free_bytes
from venuerec.cypher.index import GraphSize

# At the peak of training every model in turn, with default settings.
BASE_BYTES, USER_BYTES, VENUE_BYTES, VISIT_BYTES = 350 * MEGABYTE, 1000, 4000, 200
# These two grow with the graph only up to a limit: the ranker's examples, and finding the singular vectors.
EXAMPLE_BYTES_A_VISIT, MOST_EXAMPLE_BYTES = 16_000, 1000 * MEGABYTE
VECTOR_BYTES_A_ROW, MOST_VECTOR_BYTES = 9500, 950 * MEGABYTE
RESERVE = 100 * MEGABYTE  # left to the service


def training_bytes(size: GraphSize) -> int:
    examples = min(size.visits * EXAMPLE_BYTES_A_VISIT, MOST_EXAMPLE_BYTES)
    vectors = min(max(size.users, size.venues) * VECTOR_BYTES_A_ROW, MOST_VECTOR_BYTES)
    graph = size.users * USER_BYTES + size.venues * VENUE_BYTES + size.visits * VISIT_BYTES
    return BASE_BYTES + examples + vectors + graph


def memory_shortage(size: GraphSize) -> str | None:
    needed = training_bytes(size) + RESERVE
    if needed <= free_bytes():
        return None
    return f"Training needs about {needed // MEGABYTE:,} MB of free memory, and there is less."


def memory_is_running_out() -> bool:
    return free_bytes() < RESERVE

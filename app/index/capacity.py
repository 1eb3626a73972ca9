"""Whether an index fits in memory, told before any of it is read."""

from venuerec.app.memory import MEGABYTE, machine_bytes
from venuerec.cypher.index import GraphSize
from venuerec.domain.errors import ConflictError

# At the peak, while the visits are being compacted.
USER_BYTES, VENUE_BYTES, VISIT_BYTES = 300, 1500, 130
SHARE_OF_MACHINE = 0.75
MOST_VISITS = 2_000_000_000  # an entry's position is a 32-bit number


def check_capacity(size: GraphSize, workers: int = 1) -> None:
    if size.visits > MOST_VISITS:
        raise ConflictError(
            f"The graph has {size.visits:,} visits, and an index holds at most {MOST_VISITS:,}.",
            "Divide the data among several databases, by region for example.",
        )
    needed = size.users * USER_BYTES + size.venues * VENUE_BYTES + size.visits * VISIT_BYTES
    if workers * needed > SHARE_OF_MACHINE * machine_bytes():
        raise ConflictError(
            f"An index of {size.users:,} users, {size.venues:,} venues and {size.visits:,} visits needs "
            f"{needed // MEGABYTE:,} MB in each of {workers} worker(s), and this machine has "
            f"{machine_bytes() // MEGABYTE:,} MB, of which indexes may take {SHARE_OF_MACHINE:.0%}.",
            "Run fewer workers, or give the machine more memory.",
        )

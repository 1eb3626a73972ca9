"""Writers of a user's data first take that user's lock, always in ascending order.

The locks are a fixed set of nodes with no relationships. Locking the `User` itself would be exact too,
but deadlocks with Neo4j's own locks on the ends of a new relationship.
"""

from zlib import crc32

from venuerec.cypher.graph import Transaction

STRIPES = 64  # part of the stored format
RANGE = 2**40  # lock n numbers its writes from (n + 1) × RANGE, so no two writes have the same number


def stripe_of(user: str) -> int:
    return crc32(user.encode()) % STRIPES


def lock_everyone(transaction: Transaction) -> None:
    """For changes to venues, which bear on any user's norms."""
    transaction.run("store/lock_all")

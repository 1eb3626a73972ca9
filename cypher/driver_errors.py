"""The driver's errors, in words that a person can act on."""

from neo4j import exceptions as driver_errors

from venuerec.cypher.address import Address, server_of
from venuerec.domain.errors import InputError, UnavailableError, VenuerecError

# The driver calls these the client's errors, but they come of a server that stops or was replaced.
_NOT_OUR_FAULT = (".Terminated", ".LockClientStopped", ".InvalidBookmark")


def explain(error: Exception, address: Address) -> VenuerecError | None:
    """None for a fault in one of our own queries, which deserves its traceback."""
    server = server_of(address.uri)
    code = code_of(error)
    if code.startswith("Neo.ClientError.Security."):
        return UnavailableError(
            f"Neo4j at {server} refused the user {address.username!r} ({code.rpartition('.')[2]}).",
            "Check NEO4J_USERNAME and NEO4J_PASSWORD.",
        )
    if code.endswith("DatabaseNotFound"):
        return UnavailableError(
            f"Neo4j at {server} has no database named {address.database!r}.", "Check NEO4J_DATABASE."
        )
    if "TransactionTimedOut" in code:
        return UnavailableError("The query ran out of time.", "Ask for less, or try again later.")
    if isinstance(error, driver_errors.IncompleteCommit):
        return UnavailableError(
            f"The connection to Neo4j at {server} was lost during a commit, which may have taken effect.",
            "Try again: a file, or a check-in with an id or a time, is never counted twice.",
        )
    if code.endswith(_NOT_OUR_FAULT) or isinstance(
        error, driver_errors.TransientError | driver_errors.DatabaseError
    ):
        return UnavailableError(
            f"Neo4j at {server} could not finish the work ({code.rpartition('.')[2]}).",
            "Try again; if it goes on, check the server's memory, disk and log, and restart it.",
        )
    if lost_connection(error) or isinstance(error, driver_errors.ConnectionAcquisitionTimeoutError):
        return UnavailableError(
            f"Neo4j at {server} does not answer.",
            "Start it, or correct NEO4J_URI; with NEO4J_URI unset, venuerec runs a server of its own.",
        )
    return None


def lost_connection(error: BaseException | None) -> bool:
    return isinstance(error, driver_errors.ServiceUnavailable | driver_errors.SessionExpired)


def code_of(error: Exception) -> str:
    return getattr(error, "code", None) or ""


def bad_uri() -> InputError:
    return InputError(
        "NEO4J_URI is not the address of a Neo4j server.",
        "Write it like bolt://localhost:7687 or neo4j+s://example.org, with no user, password or path.",
    )

"""The driver's errors, in words that a person can act on."""

from textwrap import shorten

from neo4j import exceptions as driver_errors

from venuerec.cypher.address import Address, server_of
from venuerec.domain.errors import ConflictError, InputError, UnavailableError, VenuerecError

# The driver calls these the client's errors, but they come of a server that stops or was replaced.
_NOT_OUR_FAULT = (".Terminated", ".LockClientStopped", ".InvalidBookmark")


def explain(error: Exception, address: Address) -> VenuerecError | None:
    """None for a misuse of the driver, which deserves its traceback."""
    server = server_of(address.uri)
    code = code_of(error)
    if code.endswith(".Security.Forbidden"):
        return UnavailableError(
            f"Neo4j at {server} does not allow this: {_said(error)}.",
            f"Give the user {address.username!r} the right to write and to create indexes and constraints.",
        )
    if code.startswith("Neo.ClientError.Security."):
        return UnavailableError(
            f"Neo4j at {server} refused the user {address.username!r} ({code.rpartition('.')[2]}).",
            "Check NEO4J_USERNAME and NEO4J_PASSWORD.",
        )
    if code.endswith("DatabaseNotFound"):
        missing = f"database named {address.database!r}" if address.database else "home database"
        return UnavailableError(f"Neo4j at {server} has no {missing}.", "Check NEO4J_DATABASE.")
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
            f"Neo4j at {server} could not finish the work: {_said(error)}.",
            "Try again; if it goes on, check the server's memory, disk and log, and restart it.",
        )
    if lost_connection(error) or isinstance(error, driver_errors.ConnectionAcquisitionTimeoutError):
        return UnavailableError(
            f"Neo4j at {server} does not answer.",
            f"Run `{address.start_command}`."
            if address.start_command
            else "Start it, or correct NEO4J_URI; with NEO4J_URI unset, venuerec runs a server of its own.",
        )
    if isinstance(error, driver_errors.Neo4jError):
        return ConflictError(
            f"Neo4j at {server} refused the work: {_said(error)}.",
            "If the database is full, move to a larger plan; a load can then be run again."
            if code.endswith(".TransactionHookFailed")  # how Aura enforces its limits on size
            else "Lift the limit, constraint or setting that it names. Otherwise, report this as a bug.",
        )
    return None


def _said(error: Exception) -> str:
    """The server's own words, without the query that may follow them."""
    message = shorten((getattr(error, "message", None) or "").partition("\n")[0], 400).rstrip(".")
    return f"{message} ({code_of(error).rpartition('.')[2]})"


def lost_connection(error: BaseException | None) -> bool:
    return isinstance(error, driver_errors.ServiceUnavailable | driver_errors.SessionExpired)


def code_of(error: BaseException | None) -> str:
    return getattr(error, "code", None) or ""


def bad_uri() -> InputError:
    return InputError(
        "NEO4J_URI is not the address of a Neo4j server.",
        "Write it like bolt://localhost:7687 or neo4j+s://example.org, with no user, password or path.",
    )

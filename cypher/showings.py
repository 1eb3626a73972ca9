"""What a user has been shown. The index does not hold it."""

from venuerec.cypher.graph import Graph
from venuerec.domain.values import NO_TIME


def read_showings(graph: Graph, user: str, least: int, span: int) -> list[tuple[str, list[int]]]:
    """Each venue with so many unanswered showings in the span before the user's latest, and their times."""
    ask = {"user": user, "least": least, "span": span, "no_time": NO_TIME}
    return list(map(tuple, graph.run_on_leader("feedback/showings", ask=ask)[0]["venues"]))

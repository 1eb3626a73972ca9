"""Where people have been lately."""

from venuerec.cypher.graph import Graph
from venuerec.domain.values import now

DAY = 24 * 3600 * 1_000_000


def recent_visitors(graph: Graph, days: float) -> tuple[list[str], list[int]]:
    """Venue ids, not yet filtered, and their visitors in the last `days` of the data; the most first."""
    ((venues, visitors),) = graph.stream("recommend/trending", now=now(), window=int(days * DAY))
    return venues, visitors

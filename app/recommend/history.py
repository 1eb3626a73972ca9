"""A history that comes with the request, and is not stored."""

from collections.abc import Mapping, Sequence

from more_itertools import map_reduce

from venuerec.app.index.profile import PostedHistory
from venuerec.cypher.feedback_rules import read_feedback_rules
from venuerec.cypher.graph import Graph
from venuerec.domain.feedback import Feedback


def posted_history(
    graph: Graph, counts: Mapping[str, float], feedback: Sequence[tuple[str, Feedback]]
) -> PostedHistory:
    """Counts and feedback are by venue id. Feedback, oldest first, is weighed as if it were stored."""
    visited = {venue: count for venue, count in counts.items() if count}
    if not feedback:
        return visited
    rules = graph.write(read_feedback_rules)
    for _, one in feedback:
        rules.check(one.kind, one.value)
    by_venue = map_reduce(feedback, lambda said: said[0], lambda said: said[1])
    return visited | {venue: rules.opinion(counts.get(venue, 0), said) for venue, said in by_venue.items()}

"""Reads the index, and has Neo4j plan and compile the hot queries, before the first request must wait."""

import time
from contextlib import suppress

from threadpoolctl import threadpool_limits

from venuerec.app.index.usual_hours import usual_hours
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.recommend.recommender import Recommender
from venuerec.cypher.pairs import plan_write_queries
from venuerec.domain.errors import ConflictError

SAMPLE = 500
LONGEST_SECONDS = 2.0


def warm_up(recommender: Recommender) -> None:
    threadpool_limits(1, "blas")  # requests run side by side already, and its threads would wait on them
    index = recommender.index.current()
    recommender.graph.write(plan_write_queries)
    recommender.index.catch_up()
    usual_hours(index)
    deadline = time.monotonic() + LONGEST_SECONDS
    with suppress(ConflictError):  # the default strategy may not be trained yet
        for user in index.users.names[:SAMPLE]:
            if time.monotonic() < deadline:
                recommender.recommend(user, RecommendationOptions())

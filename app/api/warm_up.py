"""Has Neo4j plan and compile the hot queries before the first request must wait for that."""

import time
from contextlib import suppress

from venuerec.app.api.service import Service
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.cypher.pairs import rehearse_write
from venuerec.cypher.users import search_users
from venuerec.cypher.versions import read_user_versions
from venuerec.domain.errors import ConflictError

SAMPLE = 200
LONGEST_SECONDS = 3.0


def warm_up(service: Service) -> None:
    graph, recommender = service.graph, service.recommender
    graph.write(rehearse_write)
    read_user_versions(graph, [""])
    recommender.recommend({"": 1}, RecommendationOptions(strategy="cosine"))
    users = [user for user, _ in search_users(graph, "", 0, SAMPLE)]
    deadline = time.monotonic() + LONGEST_SECONDS
    with suppress(ConflictError):  # the default strategy may not be trained yet
        for user in users * 3:
            if time.monotonic() < deadline:
                recommender.recommend(user, RecommendationOptions())

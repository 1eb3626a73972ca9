"""Long jobs, such as loads, whose derived values are right only once they end.

A job shows itself by a transaction that it leaves open, so one that is killed is seen no more.
"""

from contextlib import AbstractContextManager

from venuerec.cypher.graph import Graph


def running_job(graph: Graph) -> AbstractContextManager[None]:
    return graph.idle_transaction(venuerec_job=_database(graph))


def job_is_running(graph: Graph) -> bool:
    return bool(graph.run_on_leader("store/running_jobs", store=_database(graph))[0]["running"])


def _database(graph: Graph) -> str:
    return (graph.address.database or "").lower()

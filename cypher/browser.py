"""A query for a link to Neo4j Browser. A link carries one command, so the parameter has to be written in."""

import json

from cypher.graph import query_text


def visits_query(user: str) -> str:
    # A JSON string is also a Cypher string.
    return query_text("users/visits_graph").replace("$user", json.dumps(user, ensure_ascii=False)).strip()

"""A query for a link to Neo4j Browser. A link carries one command, so the parameter has to be written in."""

import json
import re

from venuerec.cypher.graph import query_text

_SPECIAL_IN_LINKS = re.compile(r"[&#%+]")  # Browser decodes a link before it splits it, and so would cut here


def visits_query(user: str) -> str:
    literal = json.dumps(user, ensure_ascii=False)  # a JSON string is also a Cypher string
    literal = _SPECIAL_IN_LINKS.sub(lambda match: f"\\u{ord(match[0]):04x}", literal)
    return query_text("users/visits_graph").replace("$user", literal).strip()

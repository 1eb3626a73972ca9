"""A link that opens a user's visits in Neo4j Browser."""

from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from venuerec.app.database import local_server
from venuerec.app.settings import Settings
from venuerec.cypher.browser import visits_query


def browser_link(settings: Settings, user: str) -> str | None:
    """None for a server whose Browser we have not been told about."""
    state = None if settings.neo4j_uri else local_server(settings).saved_state()
    address = settings.browser_url or (state.browser_url if state else None)
    if not address:
        return None
    url = urlsplit(address)
    query = [*parse_qsl(url.query), ("cmd", "edit"), ("arg", visits_query(user))]
    return url._replace(query=urlencode(query, quote_via=quote)).geturl()

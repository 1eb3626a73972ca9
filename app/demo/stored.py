"""The demo's database, apart from what the city's files load into it."""

from venuerec.app.demo.city import City
from venuerec.app.promotions.definition import Promotion
from venuerec.cypher.graph import Graph
from venuerec.cypher.index import read_venue_rows
from venuerec.cypher.promotions import list_promotions, save_promotion

PROMOTION = Promotion(pin=4, where=["tags:terrace"])


def holds_earlier_city(graph: Graph, city: City) -> bool:
    """The city of 0.2.0 has the same ids for other venues, so the two must not mix. It had no festival."""
    venue, category = city.venues.loc[0, ["venue_id", "category"]]
    return any(row.category != category for row in read_venue_rows(graph, [str(venue)]))


def add_promotion(graph: Graph) -> None:
    """Unless someone has made rules of their own."""
    if not list_promotions(graph):
        save_promotion(graph, PROMOTION.as_stored("terraces"))

"""A promotion as its author sees it, with what it comes to now."""

from pydantic import Field

from venuerec.app.index.index import Index
from venuerec.app.promotions.definition import Promotion, PromotionState
from venuerec.app.settings import Settings
from venuerec.cypher.graph import Graph
from venuerec.cypher.promotions import StoredPromotion, list_promotions, unknown_promotion
from venuerec.domain.values import now


class DescribedPromotion(Promotion):
    name: str
    state: PromotionState
    venues: int = Field(description="How many it names, of those that are not private, hidden or closed.")
    message: str | None = Field(description="Says if a filter names what no venue has.")


def describe_promotion(stored: StoredPromotion, index: Index, settings: Settings) -> DescribedPromotion:
    promotion = Promotion.from_stored(stored)
    return DescribedPromotion(
        **promotion.model_dump(),
        name=stored.name,
        state=promotion.state_at(now()),
        venues=int((~index.private[promotion.named_in(index, settings)]).sum()),
        message=promotion.venue_filters().message(index, settings),
    )


def describe_promotions(graph: Graph, settings: Settings, index: Index) -> list[DescribedPromotion]:
    return [describe_promotion(one, index, settings) for one in list_promotions(graph)]


def find_promotion(graph: Graph, settings: Settings, name: str, index: Index) -> DescribedPromotion:
    for one in list_promotions(graph):
        if one.name == name:
            return describe_promotion(one, index, settings)
    raise unknown_promotion(name)

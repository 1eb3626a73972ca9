"""Rules that boost or pin venues in the feed."""

from functools import partial

from fastapi import APIRouter, Request, Response
from typing_extensions import TypedDict

from venuerec.app.api.responses import json_response
from venuerec.app.api.service import service_of
from venuerec.app.promotions.definition import Promotion
from venuerec.app.promotions.describing import DescribedPromotion, describe_promotions, find_promotion
from venuerec.app.settings import Name
from venuerec.cypher.promotions import delete_promotion, save_promotion

RULE = "/v1/rules/{name:id}"

router = APIRouter(tags=["rules"])


class DescribedPromotions(TypedDict):
    items: list[DescribedPromotion]


@router.get("/v1/rules", responses={200: {"model": DescribedPromotions}})
async def get_rules(request: Request) -> Response:
    """Every rule, by name."""
    service = service_of(request)
    found = await service.read(partial(describe_promotions, service.graph, service.settings), long=True)
    return json_response({"items": [one.model_dump() for one in found]})


@router.get(RULE, responses={200: {"model": DescribedPromotion}})
async def get_rule(request: Request, name: Name) -> Response:
    """The rule, whether it holds now, and how many venues it names."""
    service = service_of(request)
    found = await service.read(partial(find_promotion, service.graph, service.settings, name))
    return json_response(found.model_dump())


@router.put(RULE, responses={200: {"model": DescribedPromotion}})
async def put_rule(request: Request, name: Name, promotion: Promotion) -> Response:
    """Creates or replaces it, for the very next feed. No rule lifts privacy, a dislike or a filter."""
    service = service_of(request)
    await service.write(save_promotion, service.graph, promotion.as_stored(name))
    return await get_rule(request, name)


@router.delete(RULE, status_code=204)
async def delete_rule(request: Request, name: Name) -> None:
    """The very next feed is without it."""
    service = service_of(request)
    await service.write(delete_promotion, service.graph, name)

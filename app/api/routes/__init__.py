"""The routes, a file for each subject. They check a request, and call what the commands call."""

from fastapi.routing import APIRoute

from venuerec.app.api.routes import (
    checkins,
    experiments,
    explorer,
    feed,
    feedback,
    groups,
    merges,
    operations,
    promotions,
    recommendations,
    similarity,
    strategies,
    users,
    venues,
    where_next,
)

ROUTERS = [
    feed.router,
    recommendations.router,
    groups.router,
    where_next.router,
    checkins.router,
    feedback.router,
    users.router,
    venues.router,
    merges.router,
    similarity.router,
    strategies.router,
    promotions.router,
    experiments.router,
    explorer.router,
    operations.router,
]
_ENDPOINTS = recommendations.recommend, feed.get_feed, where_next.foresee_next_checkin
BUSIEST = [
    route
    for router in ROUTERS
    for route in router.routes
    if isinstance(route, APIRoute) and route.endpoint in _ENDPOINTS
]

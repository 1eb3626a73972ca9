"""A model put to one request: the user's live history, the request's filters, and today's users."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from venuerec.app.models.als import Als
from venuerec.app.models.arrays import Floats, Mask
from venuerec.app.models.base import Model
from venuerec.app.models.neighbours import NeighbourModel, Neighbours, NeighbourVotes
from venuerec.app.models.snapshot import History
from venuerec.app.recommend.strategy import Ask, Ranking, SimilarUser
from venuerec.app.training.folder import Release
from venuerec.cypher.cosine import Contribution
from venuerec.cypher.eligibility import Filters, most_visited
from venuerec.cypher.snapshot import count_in_common, erased_since
from venuerec.domain.geography import EARTH_RADIUS_KM, distance_km
from venuerec.domain.tombstones import fingerprint
from venuerec.domain.values import to_seconds

LEAST_DEPTH = 100  # a deep list costs less than scoring twice
NARROW_DEPTH = 2000
POOL = 300  # a filter that no more venues pass is applied exactly, before ranking


@dataclass(frozen=True, eq=False)
class ServedModel:
    release: Release
    model: Model

    def rank(self, ask: Ask, depth: int) -> Ranking:
        history = self._history(ask)
        # Far from a user's venues, their factors' scores are noise. Their taste in categories says more.
        if not (len(history.venues) or history.location) or (ask.away and isinstance(self.model, Als)):
            return Ranking([], [])
        allowed = self._allowed(ask)
        if not ask.options.include_visited:
            allowed[history.venues] = False
        model = self.model
        if isinstance(model, NeighbourModel):
            wanted = ask.options.neighbours or model.settings.neighbours
            count = len(model.catalogue.user_ids) if wanted == "all" else wanted
            model = NeighbourVotes.of(model, self._neighbours(ask, history, count))
        depth = max(depth, NARROW_DEPTH if ask.filters.narrow else LEAST_DEPTH)
        columns, scores = model.rank(history, allowed, depth)
        ids = model.catalogue.venue_ids
        scored = dict(zip([ids[column] for column in columns.tolist()], scores.tolist(), strict=True))
        reasons = partial(_contributions, model, ask, history, scored)
        return Ranking(list(scored), list(scored.values()), len(scored) < depth, reasons)

    def similar_users(self, ask: Ask, limit: int) -> list[SimilarUser]:
        history = self._history(ask)
        if isinstance(ask.options.neighbours, int):
            limit = min(limit, ask.options.neighbours)
        rows, similarities = self._neighbours(ask, history, limit)
        users = [self.model.catalogue.user_ids[row] for row in rows]
        own = [venue.venue_id for venue in ask.subject.profile.history if not venue.travel]
        common = count_in_common(ask.graph, users, own)
        return [
            SimilarUser(user, round(similarity, 9), common[user])
            for user, similarity in zip(users, similarities.tolist(), strict=True)
            if user in common
        ]

    def _history(self, ask: Ask) -> History:
        subject, profile = ask.subject, ask.subject.profile
        given, guessed = (None, profile.home) if profile.located_by_ip else (profile.home, None)
        visits = [(venue.venue_id, venue.checkins, to_seconds(venue.last)) for venue in profile.history]
        return self.model.catalogue.history(visits, subject.user_id, given, subject.ip_place or guessed)

    def _allowed(self, ask: Ask) -> Mask:
        """Where the model should look. The step after this one has the last word on every venue."""
        catalogue = self.model.catalogue
        inside = _within(catalogue.coordinates, ask.filters)
        if not ask.filters.narrow:
            return inside
        # A large area is slow to read from the graph, and few of its venues will have moved.
        if not replace(ask.filters, circles=(), box=None).narrow and inside.sum() > POOL:
            return inside
        limit = max(POOL, len(ask.filters.candidates or ()) + 1)
        passing = [venue.venue_id for venue in most_visited(ask.graph, ask.filters, limit)]
        allowed = inside & (len(passing) == limit)
        allowed[[catalogue.venue_columns[id_] for id_ in passing if id_ in catalogue.venue_columns]] = True
        return allowed

    def _neighbours(self, ask: Ask, history: History, limit: int) -> Neighbours:
        """Leaves erased users out. A visitor's neighbours must know both the area and one of their venues."""
        model = self.model
        assert isinstance(model, NeighbourModel)
        among = np.ones(len(model.catalogue.user_ids), dtype=np.bool_)
        for erased in erased_since(ask.graph, self.release.erasures):
            if erased in self._rows_by_fingerprint:
                among[self._rows_by_fingerprint[erased]] = False
        if ask.away:
            there = _within(model.catalogue.coordinates, Filters(circles=[ask.away]))
            at_home = np.isin(np.arange(len(there)), history.venues)
            among &= (model.weights @ there > 0) & (model.weights @ at_home > 0)
        return model.similar_users(history, limit, among)

    @cached_property
    def _rows_by_fingerprint(self) -> dict[str, int]:
        return {fingerprint(user): row for row, user in enumerate(self.model.catalogue.user_ids)}


def _within(coordinates: Floats, filters: Filters) -> Mask:
    latitudes, longitudes = coordinates.T
    inside = np.ones(len(coordinates), dtype=np.bool_)
    for centre, km in filters.circles:
        inside &= abs(latitudes - centre[0]) <= np.degrees(km / EARTH_RADIUS_KM)  # spares most of the sines
        inside[inside] = distance_km(*centre, latitudes[inside], longitudes[inside]) <= km
    if box := filters.box:
        east_of, west_of = longitudes >= box.west, longitudes <= box.east
        inside &= east_of & west_of if box.west <= box.east else east_of | west_of
        inside &= (latitudes >= box.south) & (latitudes <= box.north)
    return inside


def _contributions(
    model: Model, ask: Ask, history: History, scores: dict[str, float], venues: Sequence[str]
) -> list[list[Contribution]]:
    """Scaled to add up to the score, which those of a model that is not linear would not."""
    catalogue = model.catalogue
    by_id = {venue.venue_id: venue for venue in ask.subject.profile.history}
    own = [by_id[catalogue.venue_ids[column]] for column in history.venues.tolist()]
    if not own:
        return [[] for _ in venues]
    parts = model.reasons(history, np.array([catalogue.venue_columns[venue] for venue in venues]))
    return [
        [
            Contribution(source.venue_id, source.name, source.hidden, amount * scores[venue] / whole)
            for source, amount in zip(own, amounts, strict=True)
            if amount and whole > 0
        ]
        for venue, amounts, whole in zip(venues, parts.tolist(), parts.sum(axis=1).tolist(), strict=True)
    ]

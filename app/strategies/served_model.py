"""A trained model put to a request: the user's live history, and today's venues and users."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from venuerec.app.index.eligibility import eligible
from venuerec.app.index.index import Index
from venuerec.app.models.als import Als
from venuerec.app.models.base import Model
from venuerec.app.models.neighbours import NeighbourModel, Neighbours, NeighbourVotes
from venuerec.app.models.snapshot import History
from venuerec.app.strategies.base import ListRequest, Ranking, SimilarUser
from venuerec.app.training.loaded import LoadedModel
from venuerec.app.training.snapshot import to_seconds
from venuerec.cypher.graph import Graph
from venuerec.cypher.snapshot import erased_since
from venuerec.domain.arrays import TIE_DECIMALS, Floats, Mask, Positions
from venuerec.domain.tombstones import fingerprint


class ServedModel:
    """A model numbers venues and users as they were at its training. This relates it to an index."""

    def __init__(self, loaded: LoadedModel, index: Index, graph: Graph) -> None:
        assert isinstance(loaded.model, Model)
        self._loaded, self._model = loaded, loaded.model
        self._ids, self._catalogue_token = index.venues.ids, index.cursor.catalogue
        self._positions = self._ids.locate(self._model.catalogue.venue_ids)  # by column; -1 if deleted
        self._columns = np.full(len(self._ids), -1)  # by position; -1 if newer than the model
        self._columns[self._positions[self._positions >= 0]] = (self._positions >= 0).nonzero()[0]
        self._present = self._positions >= 0
        self._unerased = np.ones(len(self._model.catalogue.user_ids), np.bool_)
        if isinstance(self._model, NeighbourModel) and (
            erased := set(erased_since(graph, loaded.release.erasures))
        ):
            self._unerased[:] = [fingerprint(user) not in erased for user in self._model.catalogue.user_ids]

    def suits(self, loaded: LoadedModel, index: Index) -> bool:
        same_venues = self._ids is index.venues.ids and self._catalogue_token == index.cursor.catalogue
        return same_venues and self._loaded is loaded

    def rankings(self, request: ListRequest) -> Iterator[Ranking]:
        history, model = self._history(request), self._model
        # Far from a user's venues, their factors' scores are noise. Their taste in categories says more.
        if not (len(history.venues) or history.location) or (request.away and isinstance(model, Als)):
            return
        if isinstance(model, NeighbourModel):
            wanted = request.options.neighbours or model.settings.neighbours
            count = len(model.catalogue.user_ids) if wanted == "all" else wanted
            model = NeighbourVotes.of(model, self._neighbours(request, history, count))
        for columns, scores in model.rankings(history, self._allowed(request)):
            ranking = Ranking(self._positions[columns], np.asarray(scores, np.float64))
            yield ranking._replace(
                contributions=partial(self._contributions, model, request, history, ranking)
            )

    def rough_scores(self, request: ListRequest) -> Floats | None:
        scores = self._model.rough_scores(self._history(request))
        return None if scores is None else np.where(self._columns >= 0, scores[self._columns], 0)

    def similar_users(self, request: ListRequest, limit: int) -> list[SimilarUser]:
        if isinstance(request.options.neighbours, int):
            limit = min(limit, request.options.neighbours)
        index, own = request.index, request.profile.venues[request.weights() > 0]
        rows, similarities = self._neighbours(request, self._history(request), limit)
        found = []
        for row, similarity in zip(rows.tolist(), similarities.tolist(), strict=True):
            user = self._model.catalogue.user_ids[row]
            if (position := index.users.positions.get(user)) is not None:
                theirs = index.visits.columns.at(index.visits.of_user(position))
                common = np.isin(theirs.venues[theirs.strengths > 0], own).sum()
                found.append(SimilarUser(user, round(similarity, TIE_DECIMALS), int(common)))
        return found

    def _history(self, request: ListRequest) -> History:
        profile, (home, by_ip, _) = request.profile, request.profile.details
        columns = self._columns[profile.venues]
        known = ((columns >= 0) & (profile.strengths > 0)).nonzero()[0]
        known = known[columns[known].argsort()]
        visits = columns[known], profile.strengths[known], to_seconds(profile.last_times[known])
        given, guessed = (None, home) if by_ip else (home, None)
        return self._model.catalogue.history_of(*visits, profile.user_id, given, request.ip_place or guessed)

    def _allowed(self, request: ListRequest) -> Mask:
        """Where the model should look. Venues that lists leave out stay, as they did when it learned."""
        filters = request.filters._replace(
            include_travel=True,
            include_everyday=True,
            include_dormant=True,
            include_private=True,
            not_only_disliked=True,
        )
        return self._present & eligible(request.index, filters, self._positions)

    def _neighbours(self, request: ListRequest, history: History, limit: int) -> Neighbours:
        """Leaves erased users out. A visitor's neighbours must know both the area and one of their venues."""
        model, among = self._model, self._unerased
        assert isinstance(model, NeighbourModel)
        if request.away:
            there = request.away.holds(request.index.venues.columns.points)[self._positions]
            at_home = np.isin(np.arange(len(there)), history.venues)
            among = among & (model.weights @ (there & self._present) > 0) & (model.weights @ at_home > 0)
        return model.similar_users(history, limit, among)

    def _contributions(
        self, model: Model, request: ListRequest, history: History, ranking: Ranking, venues: Positions
    ) -> Floats:
        """Scaled to add up to the score, which those of a model that is not linear would not."""
        own = np.where(request.profile.strengths > 0, self._columns[request.profile.venues], -1)
        amounts = np.zeros((len(venues), len(own)))
        if len(history.venues):
            parts = model.reasons(history, self._columns[venues]).astype(np.float64)
            by_venue = ranking.venues.argsort()
            scores = ranking.scores[by_venue[ranking.venues.searchsorted(venues, sorter=by_venue)]]
            wholes = parts.sum(axis=1)
            parts *= np.divide(scores, wholes, out=np.zeros(len(venues)), where=wholes > 0)[:, None]
            amounts[:, own >= 0] = parts[:, history.venues.searchsorted(own[own >= 0])]
        return amounts

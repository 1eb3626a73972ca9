"""Lists for requests that may name an experiment."""

from functools import partial
from typing import TypeVar, cast

from venuerec.app.experiments.assignment import Assignment, assignment_for
from venuerec.app.index.index import Index
from venuerec.app.recommend.answers import Recommendations
from venuerec.app.recommend.explanation import Explanation
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.recommend.pipeline import select
from venuerec.app.recommend.recommender import Recommender, Who
from venuerec.app.screens.feed.answer import Feed, answer_for, feed, feed_request
from venuerec.app.screens.feed.options import FeedOptions
from venuerec.app.screens.feed.scoring import Scored
from venuerec.domain.errors import InputError

Answer = TypeVar("Answer", Recommendations, Feed)


class RecommenderWithExperiments(Recommender):
    """For routes, commands and Python. A variant can be either screen, so this stands above both."""

    def recommend(
        self,
        who: Who,
        options: RecommendationOptions,
        index: Index | None = None,
        *,
        reasons: bool = True,
        from_memory: bool = False,
    ) -> Recommendations:
        if not options.experiment:
            return super().recommend(who, options, index, reasons=reasons, from_memory=from_memory)
        index = index or self.index.current()
        if not (assigned := self._assignment(who, options, index)):
            return super().recommend(who, options, index, reasons=reasons)
        if assigned.variant.screen == "feed":
            # A feed has all the fields of a plain list.
            answer = cast(Recommendations, feed(self, who, assigned.options(options, FeedOptions), index))
        else:
            asked = assigned.options(options, RecommendationOptions)
            answer = super().recommend(who, asked, index, reasons=reasons)
        return self._recorded(assigned, answer)

    def feed(self, who: Who, options: FeedOptions, index: Index | None = None) -> Feed:
        index = index or self.index.current()
        if not (assigned := self._assignment(who, options, index)):
            return feed(self, who, options, index)
        make = self._plain_list if assigned.variant.screen == "recommendations" else partial(feed, self)
        return self._recorded(assigned, make(who, assigned.options(options, FeedOptions), index))

    def explain(
        self, user: str, venue: str, options: RecommendationOptions, index: Index | None = None
    ) -> Explanation:
        index = index or self.index.current()
        if assigned := self._assignment(user, options, index):
            if assigned.variant.screen == "feed":
                raise InputError("This user's variant is a feed.", "Its items carry their own reasons.")
            options = assigned.options(options, RecommendationOptions)
        return super().explain(user, venue, options, index)

    def _plain_list(self, who: Who, options: FeedOptions, index: Index) -> Feed:
        """The list of `/recommendations` in the shape of a feed, so that an app shows both alike."""
        options = options.model_copy(update={"strategy": self.strategy(options.strategy)[0]})
        request = feed_request(self, who, options, index)
        picks = select(request.name, request.strategy, request.base, options)[options.offset :]
        return answer_for(request, [Scored(pick, pick.score) for pick in picks])

    def _assignment(self, who: Who, options: RecommendationOptions, index: Index) -> Assignment | None:
        return assignment_for(self.graph, index.aliases.user(who) if isinstance(who, str) else None, options)

    def _recorded(self, assigned: Assignment, answer: Answer) -> Answer:
        assigned.record(self.graph, [item["venue_id"] for item in answer["items"]])
        answer["variant"] = assigned.variant.title
        return answer

"""The service, set up on the training part alone, and the visits that it should predict."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from venuerec.app import progress
from venuerec.app.evaluation.configurations import Configuration
from venuerec.app.evaluation.design import EvaluationDesign
from venuerec.app.evaluation.report import SplitSizes
from venuerec.app.evaluation.source import SourceData
from venuerec.app.evaluation.splitting import Split
from venuerec.app.index.eligibility import all_eligible
from venuerec.app.index.profile import Profile, profile_of
from venuerec.app.localdb.scratch import scratch_server
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.settings import Settings
from venuerec.app.training import TRAINED
from venuerec.app.training.snapshot import take_snapshot
from venuerec.app.training.trainer import train_models
from venuerec.cypher.graph import Graph
from venuerec.cypher.store import open_store
from venuerec.cypher.venues import change_rules
from venuerec.domain.errors import InputError
from venuerec.loaders.writing.load import write_load
from venuerec.loaders.writing.plan import plan_load

Truth = dict[str, dict[str, float]]  # strengths by user, then by venue


@contextmanager
def scratch_holdout(settings: Settings, split: Split, design: EvaluationDesign) -> Iterator["Holdout"]:
    with (
        scratch_server(settings) as server,
        open_store(server.address) as graph,
        open_holdout(graph, settings, split, design, within=server.home) as holdout,
    ):
        yield holdout


@contextmanager
def open_holdout(
    empty: Graph, settings: Settings, split: Split, design: EvaluationDesign, within: Path | None = None
) -> Iterator["Holdout"]:
    research = design.protocol == "research"
    with open_training_part(empty, settings, split.train, within, research=research) as recommender:
        yield Holdout(recommender, split, design)


@contextmanager
def open_training_part(
    empty: Graph, settings: Settings, train: SourceData, within: Path | None = None, *, research: bool = False
) -> Iterator[Recommender]:
    """Loads it into an empty graph. Models go to a temporary folder `within` another; a scratch server's
    is cleared away even if we are killed."""
    load_training_part(empty, _without_travel(train) if research else train)
    lifted = {"exclude_categories": [], "named_only": False} if research else {}
    with TemporaryDirectory(prefix="venuerec-models-", dir=within) as folder:
        settings = settings.model_copy(update={"models": Path(folder), "answer_cache_mb": 0, **lifted})
        yield Recommender(empty, settings, research=research)


class Holdout:
    def __init__(self, recommender: Recommender, split: Split, design: EvaluationDesign) -> None:
        self.recommender = recommender
        self.split = split
        self.design = design
        index = self._index = recommender.index.current()
        self.past = take_snapshot(index)
        asked = RecommendationOptions(**design.stated_filters())
        if message := asked.message(index, recommender.settings):
            progress.note(message)
        listable = all_eligible(index, recommender.filters(asked))
        self.refused = index.venues.ids.positions.keys() - index.venues.ids.at(listable)
        truth, dropped = self._findable()
        if not truth:
            raise InputError(
                "No user with a history went to a new venue that could be recommended in the test part, "
                "and liked it.",
                "Use more data, fewer filters, or another --split, --test-share or --protocol.",
            )
        users = sorted(truth)
        drawn = np.random.default_rng(design.seed).permutation(len(users))[: design.sample]
        self.truth: Truth = {users[position]: truth[users[position]] for position in np.sort(drawn)}
        self.sizes = SplitSizes(
            train_users=self.past.counts.shape[0],
            train_visits=self.past.counts.nnz,
            test_users=len(truth),
            test_visits=sum(map(len, truth.values())),
            dropped_visits=dropped,
            new_users=len({user for user, _ in split.test.index} - self.past.catalogue.user_rows.keys()),
            evaluated_users=len(self.truth),
        )

    def profile(self, user: str) -> Profile:
        return profile_of(self._index, user)

    def visited(self, user: str) -> set[str]:
        return set(self._index.venues.ids.at(self.profile(user).visited))

    def prepare(self, configuration: Configuration) -> RecommendationOptions:
        """Trains it if need be, and returns the request that asks for it."""
        strategy, values = configuration
        if strategy in TRAINED:
            train_models(self.recommender.graph, self.recommender.settings, {strategy: values})
        asked = self.design.stated_filters() | ({} if strategy in TRAINED else values)
        return RecommendationOptions(strategy=strategy, n=self.design.k, **asked)

    def _findable(self) -> tuple[Truth, int]:
        """Papers count a venue that nobody had visited yet as a miss; no service could have known of it,
        nor of whether it passes a filter."""
        later: Truth = defaultdict(dict)
        for (user, venue), count in zip(self.split.test.index, self.split.test.tolist(), strict=True):
            later[user][venue] = count
        known = self.past.catalogue.venue_columns
        research = self.design.protocol == "research" and not self.design.stated_filters()
        truth, dropped = {}, 0
        for user in later.keys() & self.past.catalogue.user_rows.keys():
            new = later[user].keys() - self.visited(user)
            findable = [venue for venue in sorted(new - self.refused) if research or venue in known]
            dropped += len(new) - len(findable)
            if findable:
                truth[user] = {venue: later[user][venue] for venue in findable}
        return truth, dropped


def _without_travel(source: SourceData) -> SourceData:
    venues = [replace(venue, travel=False) for venue in source.dataset.venues]
    return replace(source, dataset=replace(source.dataset, venues=venues))


def load_training_part(graph: Graph, source: SourceData) -> None:
    """Only the users and venues in its rows: that another exists may be news from the test period."""
    dataset = source.dataset
    visits = [activity.rows[activity.rows["total"] != 0] for activity in dataset.activities]
    visits += [table.rows for table in dataset.feedback]
    users, venues = (
        {id_ for rows in visits for id_ in rows[ids].unique()} for ids in ("user_id", "venue_id")
    )
    described = [venue for venue in dataset.venues if venue.id in venues]
    dataset = replace(
        dataset,
        users=[user for user in dataset.users if user.id in users],
        venues=described,
        mentioned=described,  # these two are loaded in place of `venues`
        catalogued=[],
    )
    change_rules(graph, lambda _: source.rules)
    plan = plan_load(graph, dataset, "add" if len(dataset.activities) > 1 else None)
    with progress.task("Loading the training part", plan.pairs or None) as advance:
        write_load(graph, dataset, plan, advance)

"""What `venuerec.open` gives: the commands as methods, with DataFrames in and out."""

import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, Self

import pandas as pd

from venuerec.app import progress
from venuerec.app.cli import terminal
from venuerec.app.database import local_server, reach_database
from venuerec.app.evaluation.configurations import STRATEGIES, choose_configurations
from venuerec.app.evaluation.design import EvaluationDesign, Task
from venuerec.app.evaluation.holdout import scratch_holdout
from venuerec.app.evaluation.measuring import measure
from venuerec.app.evaluation.next_checkin import by_time, evaluate_next, next_settings
from venuerec.app.evaluation.report import keep_report
from venuerec.app.evaluation.source import copy_graph
from venuerec.app.evaluation.splitting import split_data
from venuerec.app.evaluation.summary import summarise
from venuerec.app.experiments.conversions import Conversion, Period, conversions
from venuerec.app.experiments.definition import Definition, start_experiment
from venuerec.app.experiments.report import report_on
from venuerec.app.experiments.serving import RecommenderWithExperiments
from venuerec.app.fields import Count
from venuerec.app.listing import Page
from venuerec.app.loading import LoadReport, require_whole_catalogue, run_load
from venuerec.app.promotions.definition import Promotion
from venuerec.app.promotions.describing import DescribedPromotion, describe_promotion, describe_promotions
from venuerec.app.recommend.answers import Recommendation
from venuerec.app.recommend.history import posted_history
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.recommend.recommender import Who
from venuerec.app.screens.audience import AudienceMember, audience
from venuerec.app.screens.favourites import Favourite, favourite_venues
from venuerec.app.screens.feed.options import FeedOptions
from venuerec.app.screens.feed.reasons import FeedItem
from venuerec.app.screens.group import GroupOptions, group_list
from venuerec.app.screens.next_checkin import NextOptions, next_checkins
from venuerec.app.screens.onward import OnwardVenue, onward_venues
from venuerec.app.screens.timely import TimelyOptions
from venuerec.app.settings import Name, load_settings
from venuerec.app.similarity.answers import SimilarVenue
from venuerec.app.similarity.options import SimilarOptions
from venuerec.app.similarity.similar import similar_venues
from venuerec.app.training import MODEL_NAMES
from venuerec.app.training.choices import choose_settings
from venuerec.app.training.trainer import train_models
from venuerec.arguments import (
    Tables,
    id_of,
    ids_of,
    options_of,
    read_options_of,
    require_feedback,
    sources_of,
    validated,
)
from venuerec.cypher.experiments import Experiment, delete_experiment, read_experiment, stop_experiment
from venuerec.cypher.graph import Graph
from venuerec.cypher.promotions import delete_promotion, save_promotion
from venuerec.cypher.store import open_store
from venuerec.domain.errors import ConflictError, InputError
from venuerec.domain.feedback import RATING, Feedback
from venuerec.loaders.reading.dataset import read_dataset
from venuerec.loaders.writing.plan import Choice


class Database:
    """Use it in a `with` block, or call `close`. Options are as for the command or route of that name."""

    def __init__(self, dataset: str | None, show_progress: bool, settings: Mapping[str, Any]) -> None:
        self.settings = load_settings(**settings).for_dataset(dataset)
        self._reporter = terminal if show_progress else None
        self._connection = ExitStack()
        with progress.reporting_to(self._reporter), ExitStack() as opening:
            self._address = opening.enter_context(reach_database(self.settings, stop_if_started=True))
            opening.push(self._connection)
            self._connect()
            self._close = weakref.finalize(self, opening.pop_all().close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._close()

    def load(
        self,
        checkins: Tables | None = None,
        *,
        feedback: Tables | None = None,
        venues: Tables | None = None,
        users: Tables | None = None,
        categories: Tables | None = None,
        tallies: Choice | None = None,
        sync: bool = False,
        yes: bool = False,
        **options: Any,
    ) -> LoadReport:
        """Each is a DataFrame, a path, or a list of them. `tallies` is "replace" or "add", as those flags."""
        given = {"venues": venues, "users": users, "categories": categories}
        described = {name: sources_of(tables, name) for name, tables in given.items()}
        opinions = sources_of(feedback, "feedback")
        files = sources_of(checkins, "check-ins") + opinions
        choice = validated(Choice | None, tallies)
        if not (files or any(described.values())):
            raise InputError("There is nothing to load.", "Give a DataFrame or a path.")
        with self._working():
            reading = read_dataset(
                files, **described, options=read_options_of({"geoip": self.settings.geoip} | options)
            )
            progress.note("\n".join(reading.notes))
            require_feedback(reading.dataset, opinions)
            if sync:
                require_whole_catalogue(reading)
            self._connection.close()  # a large first load restarts the local server, unless it is in use
            try:
                return run_load(self.settings, self._address, reading.dataset, choice, sync=sync, yes=yes)
            finally:
                self._connect()

    def recommend(
        self,
        user: str | int | Mapping[Any, float],
        *,
        feedback: Mapping[Any, str | float] | None = None,
        **options: Any,
    ) -> pd.DataFrame:
        """For a user's id, or for a history such as `{"v02": 3}`, to which `feedback` adds kinds or ratings,
        as in `{"v03": "dislike", "v04": 5}`. The answer's other fields are in `attrs`."""
        asked = options_of(RecommendationOptions, options)
        with self._working():
            who = _who(self._recommender.graph, user, feedback or {})
            return _frame(self._recommender.recommend(who, asked), Recommendation, asked.near)

    def feed(
        self,
        user: str | int | Mapping[Any, float] | None = None,
        *,
        feedback: Mapping[Any, str | float] | None = None,
        **options: Any,
    ) -> pd.DataFrame:
        """What to show here and now, to a user or a history as in `recommend`, or else to a newcomer."""
        asked = options_of(FeedOptions, options)
        with self._working():
            who = _who(self._recommender.graph, {} if user is None else user, feedback or {})
            frame = _frame(self._recommender.feed(who, asked), FeedItem, asked.near)
        frame["promoted"] = frame["promoted"].notna()
        return frame

    def next(self, user: str | int, **options: Any) -> pd.DataFrame:
        """Where the user will check in next, own venues included."""
        return self._screen(next_checkins, user, options_of(NextOptions, options), Recommendation)

    def favourites(self, user: str | int, **options: Any) -> pd.DataFrame:
        """The user's own venues to go to again at this hour."""
        return self._screen(favourite_venues, user, options_of(TimelyOptions, options), Favourite)

    def next_after(self, venue: str | int, **options: Any) -> pd.DataFrame:
        """Where people go after this venue."""
        return self._screen(onward_venues, venue, options_of(TimelyOptions, options), OnwardVenue)

    def similar(self, venue: str | int, **options: Any) -> pd.DataFrame:
        asked = options_of(SimilarOptions, options)
        with self._working():
            answer = similar_venues(self._recommender.index.current(), self.settings, id_of(venue), asked)
        return _frame(answer, SimilarVenue, True)

    def group(self, users: Iterable[str | int], **options: Any) -> pd.DataFrame:
        """One list for all these users."""
        asked = options_of(GroupOptions, options)
        with self._working():
            return _frame(group_list(self._recommender, ids_of(users), asked), Recommendation, asked.near)

    def audience(self, venue: str | int, **options: Any) -> pd.DataFrame:
        page = options_of(Page, options)
        with self._working():
            answer = audience(id_of(venue), page, self._recommender.index.current())
        return _frame(answer, AudienceMember, False)

    def conversions(self, **options: Any) -> pd.DataFrame:
        """A row for each day and source. The totals, and those by source, are in `attrs`."""
        period = options_of(Period, options)
        with self._working():
            report = conversions(self._recommender.graph, self.settings, period)
        rows = [
            {"day": day.day, "final": day.final, **dict(one)} for day in report.days for one in day.sources
        ]
        frame = pd.DataFrame(rows, columns=["day", "source", *Conversion.model_fields, "final"])
        frame.attrs.update(report.model_dump(exclude={"days"}).items())
        return frame

    def start_experiment(self, name: str, *variants: str | Mapping[str, Any]) -> pd.DataFrame:
        """Each variant is a strategy's name, or a dict as in the route's body. The first is the control."""
        stated = [{"strategy": one} if isinstance(one, str) else one for one in variants]
        definition, ready = validated(Definition, {"variants": stated}), self._recommender.require_ready
        return self._report(partial(start_experiment, definition=definition, require_ready=ready), name)

    def experiment(self, name: str) -> pd.DataFrame:
        """A row for each variant. The `summary` is in `attrs`."""
        return self._report(read_experiment, name)

    def stop_experiment(self, name: str) -> pd.DataFrame:
        return self._report(stop_experiment, name)

    def delete_experiment(self, name: str) -> None:
        with self._working():
            delete_experiment(self._recommender.graph, validated(Name, name))

    def set_rule(self, name: str, **terms: Any) -> dict[str, Any]:
        """A `boost` or a `pin` in the feed, as in `set_rule("fair", pin=3, venue_ids="v10")`."""
        if "venue_ids" in terms:
            terms["venue_ids"] = ids_of(terms["venue_ids"])
        name, promotion = validated(Name, name), options_of(Promotion, terms)
        with self._working():
            graph = self._recommender.graph
            saved = save_promotion(graph, promotion.as_stored(name))
            return describe_promotion(saved, self._recommender.index.current(), self.settings).model_dump()

    def rules(self) -> pd.DataFrame:
        with self._working():
            found = describe_promotions(
                self._recommender.graph, self.settings, self._recommender.index.current()
            )
        rows = [one.model_dump() for one in found]
        return pd.DataFrame(rows, columns=list(DescribedPromotion.model_fields)).set_index("name")

    def delete_rule(self, name: str) -> None:
        with self._working():
            delete_promotion(self._recommender.graph, validated(Name, name))

    def train(self, *strategies: str, **settings: float) -> pd.DataFrame:
        """All models, unless some are named. A setting applies to each of them that has it."""
        choices = choose_settings(self.settings, _among(strategies, MODEL_NAMES), _assignments(settings))
        with self._working():
            releases = train_models(self._recommender.graph, self.settings, choices)
        columns = ["strategy", "version", "trained_at", "users", "venues", "visits"]
        return pd.DataFrame([release.model_dump() for release in releases])[columns].set_index("strategy")

    def evaluate(
        self,
        *strategies: str,
        task: Task = "recommend",
        settings: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> pd.DataFrame:
        """Each strategy's metrics on hidden visits. The report, with intervals, is `attrs["report"]`."""
        if validated(Task, task) == "next":
            if strategies:
                raise InputError('The task "next" compares strategies of its own.', "Name none.")
            return self._evaluate_next(options_of(EvaluationDesign, options), _assignments(settings or {}))
        design, names = options_of(EvaluationDesign, options), ["popular", *_among(strategies, STRATEGIES)]
        configurations = choose_configurations(
            self.settings, names, design.seed, _assignments(settings or {})
        )
        with self._working():
            split = split_data(copy_graph(self._recommender.graph, lambda _: None), design)
            with scratch_holdout(self.settings, split, design) as holdout:
                report = summarise(holdout, [measure(holdout, one) for one in configurations])
            keep_report(self._recommender.models.folder, report)
        metrics = {
            result.strategy: {name: found and found.value for name, found in result.metrics.items()}
            for result in report.results
        }
        frame = pd.DataFrame.from_dict(metrics, orient="index", dtype=float).rename_axis("strategy")
        frame.attrs["report"] = report.model_dump(mode="json")
        return frame

    def _report(self, find: Callable[[Graph, str], Experiment], name: str) -> pd.DataFrame:
        with self._working():
            graph = self._recommender.graph
            report = report_on(graph, find(graph, validated(Name, name))).model_dump()
        frame = pd.DataFrame(report.pop("variants")).set_index("name")
        frame.attrs.update(report.items())
        return frame

    def _evaluate_next(self, design: EvaluationDesign, assignments: list[str]) -> pd.DataFrame:
        values = next_settings(self.settings, design, assignments)
        with self._working():
            split = split_data(copy_graph(self._recommender.graph, lambda _: None), by_time(design))
            report = evaluate_next(self.settings, split, design, values)
        rows = [
            {"cases": one.cases, "strategy": one.strategy}
            | {name: x.value for name, x in one.metrics.items()}
            for one in report.results
        ]
        frame = pd.DataFrame(rows).set_index(["cases", "strategy"])
        frame.attrs["report"] = report.model_dump(mode="json")
        return frame

    def _screen(
        self, screen: Callable[..., Any], id_: str | int, options: TimelyOptions, item: Callable[..., Any]
    ) -> pd.DataFrame:
        with self._working():
            answer = screen(self._recommender, id_of(id_), options, self._recommender.index.current())
        return _frame(answer, item, options.near)

    def _connect(self) -> None:
        if not self.settings.neo4j_uri:
            self._address = local_server(self.settings).address
        self._recommender = RecommenderWithExperiments(
            self._connection.enter_context(open_store(self._address)), self.settings
        )

    @contextmanager
    def _working(self) -> Iterator[None]:
        if not self._close.alive:
            raise ConflictError("The database has been closed.", "Call venuerec.open again.")
        try:
            with progress.reporting_to(self._reporter):
                yield
        except OSError as error:
            raise InputError(f"{error.filename or 'A file'}: {error.strerror or error}.") from error


def _who(graph: Graph, user: str | int | Mapping[Any, float], feedback: Mapping[Any, str | float]) -> Who:
    if not isinstance(user, Mapping):
        if feedback:
            raise InputError("`feedback` goes with a history, not with a user's id.", "Store it with `load`.")
        return id_of(user)
    counts = {id_of(venue): validated(Count, count) for venue, count in user.items()}
    return posted_history(
        graph, counts, [(id_of(venue), _feedback(said)) for venue, said in feedback.items()]
    )


def _feedback(said: str | float) -> Feedback:
    return Feedback(said.lower()) if isinstance(said, str) else Feedback(RATING, value=validated(float, said))


def _among(names: Sequence[str], known: Sequence[str]) -> Sequence[str]:
    for name in sorted(set(names).difference(known)):
        raise InputError(f"There is no strategy {name!r} for this.", f"Choose from {', '.join(known)}.")
    return names or known


def _assignments(settings: Mapping[str, Any]) -> list[str]:
    return [f"{name}={value}" for name, value in settings.items()]


def _frame(answer: Mapping[str, Any], item: Callable[..., Any], measured: object) -> pd.DataFrame:
    """An empty list has its columns too."""
    columns = [name for name in item.__annotations__ if measured or name != "distance_km"]
    frame = pd.DataFrame(answer["items"], columns=columns)
    frame.attrs = {name: value for name, value in answer.items() if name != "items"}
    return frame

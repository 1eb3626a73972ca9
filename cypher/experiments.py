"""A/B experiments and the lists shown under them. Times are microseconds since 1970."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from more_itertools import chunked

from venuerec.cypher.graph import Graph, Row, Transaction
from venuerec.domain.errors import NotFoundError
from venuerec.domain.tombstones import fingerprint
from venuerec.domain.values import now

BATCH = 2000


class Experiment(NamedTuple):
    """The lists run side by side, and their first entry is the control."""

    name: str
    variants: list[str]
    strategies: list[str]  # "" for the default
    weights: list[int]
    started: int
    stopped: int | None = None
    requests: list[str] | None = None  # JSON of each one's screen and options, if any has some


class Exposure(NamedTuple):
    experiment: str
    variant: str
    user: str
    time: int
    venues: list[str]


class UserOutcome(NamedTuple):
    variant: str
    lists: int
    shown: int  # distinct venues
    credited: int


def save_experiment(graph: Graph, experiment: Experiment) -> Experiment:
    """Returns what is stored, which is the earlier one if the name was taken."""
    rows = graph.write(lambda tx: tx.run("experiments/create", experiment=experiment._asdict()))
    return _only(experiment.name, rows)


def read_experiment(graph: Graph, name: str) -> Experiment:
    return _only(name, graph.read("experiments/read", name=name))


def list_experiments(graph: Graph) -> list[Experiment]:
    return [_from_properties(row["experiment"]) for row in graph.read("experiments/list")]


def stop_experiment(graph: Graph, name: str) -> Experiment:
    return _only(name, graph.write(lambda tx: tx.run("experiments/stop", name=name, now=now())))


def delete_experiment(graph: Graph, name: str) -> None:
    """Its exposures go first, so that a killed deletion can be run again."""
    stop_experiment(graph, name)
    graph.run_on_leader("experiments/delete_exposures", name=name)
    graph.write(lambda tx: tx.run("experiments/delete", name=name))


def save_exposures(graph: Graph, exposures: Iterable[Exposure]) -> None:
    """Keeps those whose experiment and user are stored already. Saving one twice stores it once."""
    for some in chunked(exposures, BATCH):
        graph.write(partial(put_exposures, exposures=some))


def stream_exposures(graph: Graph) -> Iterator[Exposure]:
    """Of all experiments, in no set order."""
    return map(Exposure._make, graph.stream("experiments/exposures"))


def read_outcomes(graph: Graph, name: str, window: int) -> list[UserOutcome]:
    return list(map(UserOutcome._make, graph.stream("experiments/outcomes", name=name, window=window)))


def put_exposures(transaction: Transaction, exposures: Iterable[Exposure]) -> None:
    rows = [{"id": fingerprint(*one[:-1], *one.venues), **one._asdict()} for one in exposures]
    transaction.run("experiments/expose", batch={"exposures": rows})


def _only(name: str, rows: list[Row]) -> Experiment:
    if not rows:
        raise NotFoundError(f"There is no experiment {name!r}.", "`venuerec experiment list` names them.")
    return _from_properties(rows[0]["experiment"])


def _from_properties(stored: dict[str, Any]) -> Experiment:
    return Experiment(stored.pop("id"), **stored)

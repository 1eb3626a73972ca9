"""Training from start to end: one snapshot, then each model fitted and published."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from venuerec.app import progress
from venuerec.app.index.reading import read_index
from venuerec.app.models import Fitted, fit, format_of, save
from venuerec.app.models.als_cluster import AlsCluster, Regions
from venuerec.app.models.base import Progress
from venuerec.app.models.snapshot import Snapshot
from venuerec.app.settings import Settings
from venuerec.app.training.checkins import take_checkins
from venuerec.app.training.choices import Choices
from venuerec.app.training.folder import Cluster, ModelFolder, Release, TrainingRecord
from venuerec.app.training.snapshot import take_snapshot
from venuerec.cypher.graph import Graph
from venuerec.cypher.snapshot import GraphState, read_state
from venuerec.domain.geography import distance_km

SMALLEST_SHOWN = 5  # the centre of fewer users would give their homes away


def train_models(graph: Graph, settings: Settings, choices: Choices) -> list[Release]:
    """A model that fails does not keep the others from being published. Its error is raised at the end."""
    folder = ModelFolder(graph, settings)
    with folder.writing():
        state = read_state(graph)  # first, so that a change made during the snapshot counts as later
        with progress.task("Reading the graph"):
            snapshot = _read(graph, with_checkins="next" in choices)
        releases, failures = [], []
        for strategy, values in choices.items():
            try:
                releases.append(_train(folder, strategy, values, snapshot, state))
            except Exception as error:
                failures.append(error)
        if failures:
            raise failures[0]
        return releases


def _train(
    folder: ModelFolder, strategy: str, values: dict[str, Any], snapshot: Snapshot, state: GraphState
) -> Release:
    with progress.task(f"Training {strategy}", 1) as advance:
        model = fit(strategy, snapshot, values, _as_steps(advance))
    return folder.publish(_origin(strategy, model, snapshot, state), partial(save, model))


def _read(graph: Graph, *, with_checkins: bool) -> Snapshot:
    index = read_index(graph)
    snapshot = take_snapshot(index)
    if with_checkins:
        return replace(snapshot, checkins=take_checkins(graph, index, snapshot.catalogue))
    return snapshot


def _as_steps(advance: Callable[[float], None]) -> Progress:
    done = 0.0

    def report(_stage: str, share: float) -> None:
        nonlocal done
        advance(share - done)
        done = share

    return report


def _origin(strategy: str, model: Fitted, snapshot: Snapshot, state: GraphState) -> TrainingRecord:
    users, venues = snapshot.counts.shape
    return TrainingRecord(
        strategy=strategy,
        settings=model.settings.model_dump(),
        users=users,
        venues=venues,
        visits=snapshot.counts.nnz,
        erasures=state.erasures,
        format=format_of(strategy),
        head=state.head,
        size=state.size,
        clusters=_clusters(model.regions, snapshot) if isinstance(model, AlsCluster) else [],
    )


def _clusters(regions: Regions, snapshot: Snapshot) -> list[Cluster]:
    """Counts the users who have a location. Centres are rounded to about a kilometre."""
    clusters = []
    for region, (latitude, longitude) in enumerate(regions.centres.round(2).tolist()):
        km = distance_km(latitude, longitude, *snapshot.user_locations[regions.of_user == region].T)
        km = km[np.isfinite(km)]
        if len(km) >= SMALLEST_SHOWN:
            radius = round(float(np.median(km)), 1)
            clusters.append(Cluster(latitude=latitude, longitude=longitude, users=len(km), radius_km=radius))
    return clusters

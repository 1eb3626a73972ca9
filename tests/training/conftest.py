import pytest

from tests.recommend.town import load_town
from tests.support import served, train

SMALL = {
    "als": {"factors": 8, "iterations": 3},
    "als-geo": {"factors": 8, "neighbours": 20},
    "als-cluster": {"factors": 8, "clusters": 3, "min_cluster_users": 5},
    "blend": {"rehearsals": 0},
}


@pytest.fixture
def town(graph):
    load_town(graph)
    return graph


@pytest.fixture
def trainer(town, tmp_path):
    return lambda strategy, *assignments: train(
        town, [strategy], *assignments, models=tmp_path, training=SMALL
    )[0]


@pytest.fixture
def worker(town, tmp_path):
    """A running service whose models are those of `trainer`."""
    with served(town.address, models=tmp_path) as client:
        yield client

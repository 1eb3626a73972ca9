"""Invented check-ins with times, and ways to evaluate them on the suite's own database."""

import random
from contextlib import contextmanager

from venuerec.app.evaluation.design import EvaluationDesign
from venuerec.app.evaluation.holdout import open_holdout
from venuerec.app.evaluation.source import SourceData
from venuerec.app.settings import Settings
from venuerec.cypher.reset import reset_store
from venuerec.loaders.reading.dataset import read_dataset
from venuerec.loaders.reading.sources import Upload

HEADER = "user_id,venue_id,time,category,latitude,longitude"


def row(user, venue, day, category="Bar"):
    return f"{user},{venue},2024-01-{day:02}T12:00:00Z,{category},{50 + len(venue) / 100},8"


def two_crowds(days, seed=0):
    """Each day, each of 24 users goes to one of their crowd's 15 venues."""
    draw = random.Random(seed)
    return [
        row(f"{crowd}-fan{user}", f"{crowd}{draw.randrange(15)}", day)
        for day in days
        for crowd in ("jazz", "sport")
        for user in range(12)
    ]


def source(rows, header=HEADER):
    return SourceData(read_dataset([Upload("rows.csv", "\n".join([header, *rows]).encode())]).dataset)


@contextmanager
def holdout_of(graph, split, **design):
    reset_store(graph)
    with open_holdout(graph, Settings(), split, EvaluationDesign(**design)) as holdout:
        yield holdout

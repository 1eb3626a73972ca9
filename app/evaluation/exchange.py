"""Files for comparing a model of one's own: the split out, its predictions in, and each user's scores."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from venuerec.app import progress
from venuerec.app.evaluation.holdout import Holdout
from venuerec.app.evaluation.measuring import Lists, ListScores, score_lists
from venuerec.app.models.arrays import Floats
from venuerec.domain.errors import InputError
from venuerec.domain.feedback import DISLIKE
from venuerec.loaders.exporting.contents import checkins_table, feedback_table, venues_table
from venuerec.loaders.exporting.tables import write_table
from venuerec.loaders.reading.options import ReadOptions
from venuerec.loaders.reading.roles import Role, role_named
from venuerec.loaders.reading.table import Table, read_table

SPLIT_FILES = ("train.csv", "test.csv", "venues.csv", "users.csv", "train-feedback.csv", "test-dislikes.csv")


def save_split(holdout: Holdout, folder: Path) -> None:
    """What the strategies learn from, and what the evaluated users have to find."""
    train, test, venues, users, feedback, dislikes = (folder / name for name in SPLIT_FILES)
    graph, text, number = holdout.recommender.graph, pa.string(), pa.float64()
    write_table(*checkins_table(graph, "csv", lambda _: None), train)
    write_table(*venues_table(graph, "csv", lambda _: None), venues)
    visits = ((user, venue, count) for user, truth in holdout.truth.items() for venue, count in truth.items())
    write_table(pa.schema({"user_id": text, "venue_id": text, "count": number}), visits, test)
    past = holdout.past
    located = filter(None, map(past.located.get, past.catalogue.user_ids))
    if homes := [(user.id, *user.location) for user in located if user.location]:
        write_table(pa.schema({"user_id": text, "latitude": number, "longitude": number}), homes, users)
    if holdout.split.train.dataset.feedback:
        write_table(*feedback_table(graph, "csv", lambda _: None), feedback)
    if disliked := [(*pair, DISLIKE) for pair in sorted(holdout.split.disliked) if pair[0] in holdout.truth]:
        write_table(pa.schema({"user_id": text, "venue_id": text, "kind": text}), disliked, dislikes)


def save_per_user(results: Sequence[ListScores], path: Path) -> None:
    rows = pd.concat({one.name: one.by_user for one in results}, names=["strategy"]).reset_index()
    kinds = {name: pa.string() if name in ("strategy", "user_id") else pa.float64() for name in rows}
    write_table(pa.schema(kinds), rows.astype(object).where(rows.notna(), None).to_numpy(), path)


def read_predictions(path: Path, options: ReadOptions) -> Lists:
    """Each user's venues, best first: by `rank`, else by falling `score`, else in the order of the file."""
    table = read_table(path, replace(options, layout=None, header=None))
    headings = {heading.lower(): heading for heading in table.header}
    order = np.arange(len(table))
    if heading := headings.get("rank") or headings.get("score"):
        order = np.argsort(_numbers(table, heading) * (1 if "rank" in headings else -1), kind="stable")
    else:
        progress.note(f"{table.name} has no rank or score column, so the order of its rows is the ranking.")
    users, venues = (_ids(table, role) for role in (Role.USER, Role.VENUE))
    lists: Lists = {}
    for row in order.tolist():
        lists.setdefault(users[row], []).append(venues[row])
    return lists


def measure_predictions(holdout: Holdout, name: str, predictions: Lists) -> ListScores:
    """Venues that no strategy may list are dropped before the cut. Nothing is filled in."""
    missing = len(holdout.truth.keys() - predictions.keys())
    if missing == len(holdout.truth):
        raise InputError(f"{name} has none of the evaluated users.", "Take their ids from --save-split.")
    if missing:
        progress.note(f"{name} has no list for {missing:,} evaluated users, who score 0.")
    lists = {}
    for user in holdout.truth:
        visited, venues = holdout.visited(user), dict.fromkeys(predictions.get(user, ()))
        lists[user] = [v for v in venues if v not in visited and v not in holdout.refused][: holdout.design.k]
    return score_lists(holdout, name, lists, {})


def _ids(table: Table, role: Role) -> list[str]:
    heading = next((heading for heading in table.header if role_named(heading) is role), None)
    if heading is None:
        raise InputError(
            f"{table.name} has no {role} column.", "Head its columns user_id, venue_id, and rank or score."
        )
    cells = table.cells(heading)
    if "" in cells:
        raise InputError(
            f"{table.name}, line {table.lines[cells.index('')]}: no {role}.", "Correct that line."
        )
    return cells


def _numbers(table: Table, heading: str) -> Floats:
    values = table.values(heading)
    if all(isinstance(value, int | float) for value in values):
        return np.array(values, dtype=np.float64)
    # The table takes a column for text if one cell is no number, but also if it has ranks such as 01.
    plain = pd.to_numeric(pd.Series(table.cells(heading)).str.replace(",", "."), errors="coerce")
    numbers = plain.to_numpy(np.float64)
    if np.isnan(numbers).any():
        line = table.lines[np.isnan(numbers).argmax()]
        raise InputError(f"{table.name}, line {line}: the {heading} is not a number.", "Correct that line.")
    return numbers

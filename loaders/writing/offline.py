"""The files from which `neo4j-admin` builds, far faster, the graph that `load` would write."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from venuerec.cypher.migrations import STEPS
from venuerec.cypher.store import FORMAT
from venuerec.cypher.venue_properties import to_properties
from venuerec.cypher.visits import Outcome
from venuerec.domain.categories import CategoryRules
from venuerec.domain.counting import PairHistory, Source, plain_number
from venuerec.domain.feedback import FeedbackRules
from venuerec.domain.records import VenueFacts
from venuerec.loaders.garbage import rare_garbage_collection
from venuerec.loaders.tables import Dataset
from venuerec.loaders.writing.batches import PairBatch
from venuerec.loaders.writing.plan import LoadPart

BATCH_PAIRS = 100_000
LIST_SEPARATOR = "\x1f"
_TYPES = {pa.bool_(): "boolean", pa.int64(): "long", pa.float64(): "double", pa.string(): "string"}


class UnsuitableError(Exception):
    """The importer's files cannot hold some value; the ordinary way can."""


@dataclass(frozen=True)
class Prepared:
    arguments: list[str]
    outcome: Outcome


@rare_garbage_collection()
def prepare_import(
    folder: Path,
    dataset: Dataset,
    part: LoadPart,
    rules: CategoryRules,
    feedback_rules: FeedbackRules,
    advance: Callable[[float], None],
) -> Prepared:
    """Holds the part's visits and all that derives from them, and of the venues what keeps them off
    lists. The rest of the dataset is written afterwards, the ordinary way."""
    rules = rules.with_taxonomy(dataset.taxonomy)
    # We number the nodes ourselves, users first, which spares the importer two lookups for each pair.
    first_venue = len(part.pairs.user_ids)
    files = _Files(folder, next_node=first_venue + len(part.pairs.venue_ids))
    known = {venue.id: venue for venue in dataset.venues}
    facts = (known.get(id_) or VenueFacts(id_) for id_ in part.pairs.venue_ids)
    meaning = cache(rules.meaning)
    venues = [to_properties(venue, meaning(venue.categories, venue.category_ids)) for venue in facts]
    sums = _Sums(len(part.pairs.user_ids), np.array([venue["travel"] for venue in venues]))
    outcome = Outcome()
    for batch in part.pairs.batches(BATCH_PAIRS):
        outcome += _write_visits(files, batch, part.source, sums, first_venue)
        advance(len(batch.users))

    users, (log, raw, binary) = np.flatnonzero(sums.visits), np.sqrt(sums.squared_norms)
    ids = part.pairs.user_ids
    columns = {"id": ids, "title": ids, "norm_log": log, "norm_raw": raw, "norm_binary": binary}
    table = pa.table(columns | {"version": np.zeros(len(ids), np.int64)}).take(users)
    files.add("nodes=User", table, {":ID": users})

    flags = {
        key: pa.array([venue[key] for venue in venues], pa.bool_())
        for key in ("travel", "everyday", "residence", "hidden", "closed")
    }
    ids, visited = part.pairs.venue_ids, np.flatnonzero(sums.visited)
    table = pa.table({"id": ids, "title": ids} | flags).take(visited)
    files.add("nodes=Venue", table, {":ID": first_venue + visited})

    # With its marker the graph is ours even if we are killed before its indexes are made.
    tokens = {"identity": str(uuid4()), "catalogue": str(uuid4())}
    files.add_node("Venuerec", id="store", format=FORMAT, steps=list(STEPS), **tokens)
    feedback = dict.fromkeys(("feedback", "feedback_applied"), feedback_rules.to_json())
    files.add_node("VenuerecRules", text=rules.to_json(), token=str(uuid4()), **feedback)
    if part.tallied:
        files.add_node("VenuerecFile", id=part.pairs.digest, adds=part.source is Source.LOG, done=True)
    options = [
        "--id-type=actual",
        f"--threads={min(2 * (os.cpu_count() or 1), 8)}",  # one for each core leaves some idle
        f"--array-delimiter=U+{ord(LIST_SEPARATOR):04X}",
        "--read-buffer-size=32m",
    ]
    return Prepared([*options, *files.arguments()], outcome)


class _Sums:
    def __init__(self, users: int, travel: "np.ndarray[Any, Any]") -> None:
        self.travel = travel
        self.visits = np.zeros(users, np.int64)
        self.squared_norms = np.zeros((3, users))  # log, raw, binary
        self.visited = np.zeros(len(travel), np.bool_)

    def add(self, users: Any, venues: Any, counts: Any, weights: Any) -> None:
        counted = ~self.travel[venues]
        np.add.at(self.visits, users, 1)
        for norms, values in zip(self.squared_norms, (weights**2, counts**2, 1.0), strict=True):
            np.add.at(norms, users, values * counted)
        self.visited[venues] = True


def _write_visits(
    files: "_Files", batch: PairBatch, source: Source, sums: _Sums, first_venue: int
) -> Outcome:
    visits = [PairHistory() for _ in batch.updates]
    news = np.array(
        [visit.absorb(update, source) for visit, update in zip(visits, batch.updates, strict=True)]
    )
    rows = np.array([update.rows for update in batch.updates])[batch.update_of]
    kept = np.array([visit.count > 0 for visit in visits])[batch.update_of]
    table = pa.Table.from_struct_array(pa.array([visit.properties() for visit in visits]))
    table = table.take(batch.update_of[kept])
    users, venues = batch.users[kept], batch.venues[kept]
    sums.add(users, venues, table["count"].to_numpy().astype(float), table["weight"].to_numpy())
    ends = {":START_ID": users, ":END_ID": first_venue + venues}
    files.add_by_wholeness("relationships=VISITED", table, "count", ends)
    new = int(news[batch.update_of[kept]].sum())
    return Outcome(new=new, repeated=int(rows[kept].sum()) - new, zero=int(rows[~kept].sum()))


class _Files:
    """CSV files, one for each kind of row and header."""

    def __init__(self, folder: Path, next_node: int) -> None:
        self._folder = folder
        self._node_numbers = count(next_node)
        self._paths: dict[tuple[str, ...], Path] = {}

    def arguments(self) -> list[str]:
        return [f"--{kind}={path}" for (kind, *_), path in self._paths.items()]

    def add_node(self, label: str, **properties: object) -> None:
        self.add(f"nodes={label}", pa.Table.from_pylist([properties]), {":ID": [next(self._node_numbers)]})

    def add_by_wholeness(self, kind: str, table: pa.Table, column: str, keys: dict[str, Any]) -> None:
        """A column has one type, but whole numbers are stored as integers and others are not."""
        numbers = table[column].to_numpy()
        distinct, which = np.unique(numbers, return_inverse=True)
        whole = np.array([isinstance(plain_number(number), int) for number in distinct.tolist()], bool)[which]
        for chosen, kind_of_number in ((whole, np.int64), (~whole, np.float64)):
            if chosen.any():
                part = table.drop_columns(column).filter(chosen)
                part = part.append_column(column, pa.array(numbers[chosen].astype(kind_of_number)))
                self.add(kind, part, {name: values[chosen] for name, values in keys.items()})

    def add(self, kind: str, table: pa.Table, keys: dict[str, Any]) -> None:
        columns = keys | dict(_typed(name, table[name]) for name in sorted(table.column_names))
        path = self._paths.setdefault((kind, *columns), self._folder / f"{len(self._paths)}.csv")
        with path.open("ab") as file:
            options = pyarrow.csv.WriteOptions(include_header=file.tell() == 0)
            pyarrow.csv.write_csv(pa.table(columns), file, options)


def _typed(name: str, column: pa.ChunkedArray) -> tuple[str, pa.ChunkedArray]:
    is_list = pa.types.is_list(column.type)
    values = pc.list_flatten(column) if is_list else column
    if values.type == pa.string():
        awkward = pc.or_(
            pc.match_substring_regex(values, f"[\\x00\\r\\n{LIST_SEPARATOR}]"), pc.equal(values, "")
        )
        if pc.any(awkward).as_py():
            raise UnsuitableError
    if is_list:
        return f"{name}:{_TYPES[values.type]}[]", pc.binary_join(
            column.cast(pa.list_(pa.string())), LIST_SEPARATOR
        )
    return f"{name}:{_TYPES[values.type]}", column

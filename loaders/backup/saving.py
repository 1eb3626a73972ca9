"""Taking a backup while writes go on."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import orjson
from more_itertools import map_reduce

from venuerec.cypher.aliases import aliases_of, all_aliases
from venuerec.cypher.backup import restore_is_unfinished, scan_records
from venuerec.cypher.changes import Cursor, read_changes, read_cursor
from venuerec.cypher.experiments import list_experiments, stream_exposures
from venuerec.cypher.feedback_rules import read_feedback_rules
from venuerec.cypher.graph import Graph
from venuerec.cypher.promotions import list_promotions
from venuerec.cypher.rules import read_rules
from venuerec.cypher.scan import read_users, scan_users, scan_venues
from venuerec.domain.errors import ConflictError
from venuerec.loaders.backup.archive import Manifest, Record, write_archive
from venuerec.loaders.backup.records import user_record, venue_record
from venuerec.loaders.writing.load import Advance


def save_backup(graph: Graph, path: Path, advance: Advance = lambda _: None) -> Manifest:
    """`advance` is told of each user and venue."""
    if restore_is_unfinished(graph):
        raise ConflictError(
            "The database holds only a part of a backup that is being restored.",
            "Let that restore end or, if it was interrupted, run it again.",
        )
    files_before = list(scan_records(graph, "files"))
    # A merge can bring a pair what is older than an erasure of its own, and no restore must refuse that.
    cursor, merged = read_cursor(graph), all_aliases(graph.run_on_leader)
    stones_before = {stone["id"]: stone for stone in scan_records(graph, "tombstones")} if merged else {}

    def tombstones() -> Iterator[Record]:
        for stone in scan_records(graph, "tombstones"):
            yield stone | {"settled": True} if stone == stones_before.get(stone["id"]) else stone

    def counted(records: Iterator[Record]) -> Iterator[Record]:
        for record in records:
            yield record
            advance(1)

    def files() -> Iterator[Record]:
        # Adding cannot be repeated, so the register must match the counts that were read.
        if any(file["adds"] and file not in files_before for file in scan_records(graph, "files")):
            raise ConflictError("A load with --add ran during the backup.", "Back up once it has ended.")
        yield from files_before

    def rules() -> Iterator[Record]:
        feedback = orjson.loads(graph.write(read_feedback_rules).to_json())
        yield orjson.loads(graph.write(read_rules).to_json()) | {"feedback": feedback}

    # Users are read first, so that whatever is deleted meanwhile stays deleted, and the rules fit them.
    parts: dict[str, Iterable[Record]] = {
        "users": counted(map(user_record, scan_users(graph))),
        "venues": counted(map(venue_record, scan_venues(graph))),
        "rules": rules(),
        "experiments": [experiment._asdict() for experiment in list_experiments(graph)],
        "exposures": (exposure._asdict() for exposure in stream_exposures(graph)),
        "promotions": (promotion._asdict() for promotion in list_promotions(graph)),
        "tombstones": tombstones(),
        "merged_users": _merged_since(graph, cursor, set(merged.users)),
        "files": files(),
    }
    return write_archive(path, parts)


def _merged_since(graph: Graph, cursor: Cursor, known: set[str]) -> Iterator[Record]:
    """Users read once more: one who was merged meanwhile may have gone to a user that had been read."""
    while (page := read_changes(graph, cursor, loads=True)) and page.deleted:
        cursor, aliases = page.cursor, aliases_of(graph.run_on_leader, page.users).users
        by_user = map_reduce(aliases, aliases.__getitem__)
        for user in read_users(graph, sorted({aliases[alias] for alias in aliases.keys() - known})):
            yield user_record(user) | {"replaces": [user.id, *by_user[user.id]]}
        known.update(aliases)

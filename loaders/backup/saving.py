"""Taking a backup while writes go on."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import orjson

from venuerec.cypher.backup import restore_is_unfinished, scan_records
from venuerec.cypher.experiments import list_experiments, stream_exposures
from venuerec.cypher.feedback_rules import read_feedback_rules
from venuerec.cypher.graph import Graph
from venuerec.cypher.rules import read_rules
from venuerec.cypher.scan import scan_users, scan_venues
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
        "tombstones": scan_records(graph, "tombstones"),
        "files": files(),
    }
    return write_archive(path, parts)

"""Writing a backup into a database. Every step can be repeated, so running it again finishes it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

import orjson
from more_itertools import chunked, constrained_batches, map_reduce

from venuerec.cypher.aliases import all_aliases
from venuerec.cypher.backup import begin_restore, finish_restore, put_records, scan_records
from venuerec.cypher.experiments import Experiment, Exposure, save_experiment, save_exposures
from venuerec.cypher.feedback import record_feedback
from venuerec.cypher.feedback_rules import change_feedback_rules
from venuerec.cypher.graph import Graph, Transaction
from venuerec.cypher.jobs import running_job
from venuerec.cypher.locks import lock_everyone
from venuerec.cypher.pairs import VenueHandles, read_user_tombstones
from venuerec.cypher.promotions import StoredPromotion, save_promotion
from venuerec.cypher.users import change_dismissals, save_users
from venuerec.cypher.venues import BATCH, change_rules, remove_deserted, restore_venues
from venuerec.cypher.visits import record
from venuerec.domain.aliases import Aliases
from venuerec.domain.categories import CategoryRules
from venuerec.domain.counting import Source
from venuerec.domain.edits import Edits
from venuerec.domain.errors import NotFoundError
from venuerec.domain.feedback import FeedbackRules
from venuerec.domain.tombstones import fingerprint
from venuerec.loaders.backup.archive import Archive, Record
from venuerec.loaders.backup.records import update, user_facts, user_feedback, venue_of_format_1, venue_state
from venuerec.loaders.writing.batches import BATCH_PAIRS, CHECKINS_PER_PAIR, LANES, lane_of
from venuerec.loaders.writing.load import Advance, finish_venues, resolve_venues, side_by_side


def restore_backup(graph: Graph, archive: Archive, advance: Advance = lambda _: None) -> bool:
    """False if it had been restored already. `advance` is told of each batch's users or venues."""
    if not begin_restore(graph, archive.id):
        return False
    with running_job(graph):
        (rules,) = archive.records("rules")
        if feedback_rules := rules.pop("feedback", None):
            change_feedback_rules(
                graph, lambda _: FeedbackRules.from_json(orjson.dumps(feedback_rules).decode())
            )
        saved = CategoryRules.from_json(orjson.dumps(rules).decode())
        change_rules(graph, lambda _: saved.with_built_in())
        # Tombstones come before users, and so keep out whatever was erased while the backup was taken.
        _restore_tombstones(graph, archive, settled=False)
        for records in chunked(archive.records("files"), BATCH):
            put_records(graph, "files", records)
        aliases = all_aliases(graph.run_on_leader)
        handles = resolve_venues(graph, _restore_venues(graph, archive, aliases, advance))
        erased: list[Record] = []
        for users in constrained_batches(_users(archive), LANES * BATCH_PAIRS, get_len=_work, strict=False):
            lanes = map_reduce(users, lambda user: lane_of(user["id"]))
            for some in side_by_side(partial(_restore_users, graph, handles, aliases), lanes.values()):
                erased += some
            advance(len(users))
        for user in erased:
            graph.write(partial(_finish_erasure, user=user))
        finish_venues(graph, handles.by_id, changed=True)
        _restore_experiments(graph, archive)
        _restore_tombstones(graph, archive, settled=True)
        for promotion in archive.records("promotions") if "promotions" in archive.manifest.parts else ():
            save_promotion(graph, StoredPromotion(**promotion), restoring=True)
        if all_aliases(graph.run_on_leader):
            graph.write(lambda transaction: transaction.run("changes/start_again"))
        finish_restore(graph, archive.id)
    return True


def _finish_erasure(transaction: Transaction, user: Record) -> None:
    """Venues that went with an erasure during the backup may have been read before it."""
    lock_everyone(transaction)
    venues = sorted({*user["visits"], *user.get("feedback", ())})
    remove_deserted(transaction, user["id"], venues, visited=user["visits"])


def _restore_tombstones(graph: Graph, archive: Archive, *, settled: bool) -> None:
    """The settled ones did not change while the backup was taken, and so have nothing in it to keep out."""
    stones = (stone for stone in archive.records("tombstones") if stone.pop("settled", False) == settled)
    for records in chunked(stones, BATCH):
        put_records(graph, "tombstones", records)


def _restore_venues(graph: Graph, archive: Archive, aliases: Aliases, advance: Advance) -> list[str]:
    ids = []
    records: Iterable[Record] = (one for one in archive.records("venues") if one["id"] not in aliases.venues)
    if archive.manifest.venuerec_backup == 1:
        records = map(venue_of_format_1, records)
    for venues in chunked(records, BATCH):
        restore_venues(graph, list(map(venue_state, venues)))
        ids += [venue["id"] for venue in venues]
        advance(len(venues))
    return ids


def _users(archive: Archive) -> Iterator[Record]:
    """Each once, as last read."""
    again = list(archive.records("merged_users")) if "merged_users" in archive.manifest.parts else []
    latest = {id_: user for user in again for id_ in user["replaces"]}
    yield from (user for user in archive.records("users") if user["id"] not in latest)
    yield from (user for user in again if latest[user["id"]] is user)


def _work(user: Record) -> int:
    checkins = sum(len(visit.get("times", ())) for visit in user["visits"].values())
    return 1 + len(user["visits"]) + len(user.get("feedback", ())) + checkins // CHECKINS_PER_PAIR


def _restore_users(
    graph: Graph, handles: VenueHandles, aliases: Aliases, users: list[Record]
) -> list[Record]:
    """Returns those who may have lost rows to an erasure."""
    # A venue that the backup lacks was deleted while it was taken, and its visits went with it.
    updates = {
        user["id"]: {
            venue: update(pair)
            for venue, pair in user["visits"].items()
            if aliases.venue(venue) in handles.by_id
        }
        for user in users
    }
    outcome = graph.write(lambda transaction: record(transaction, updates, Source.BACKUP, handles))
    feedback = {
        user["id"]: {
            venue: said
            for venue, said in user_feedback(user).items()
            if aliases.venue(venue) in handles.by_id
        }
        for user in users
        if "feedback" in user
    }
    if feedback:
        outcome += graph.write(
            lambda transaction: record_feedback(transaction, feedback, Source.BACKUP, handles)
        )
    described = [user for user in users if "home" in user or not updates[user["id"]]]
    edits = {user["id"]: Edits.from_properties(user) for user in described}
    for returned in (False, True):
        if facts := [user_facts(user) for user in described if user.get("returned", False) == returned]:
            save_users(graph, facts, unless_erased=not returned, source=Source.BACKUP, restored=edits)
    for user in users:
        if "dismissed" in user:
            with suppress(NotFoundError):  # erased while the backup was taken
                change_dismissals(graph, user["id"], user["dismissed"])
    stones = graph.write(partial(read_user_tombstones, users=updates)) if outcome.erased else {}
    return [user for user in users if user["id"] in stones]


def _restore_experiments(graph: Graph, archive: Archive) -> None:
    for experiment in archive.records("experiments"):
        save_experiment(graph, Experiment(**experiment))
    erased_at = {stone["id"]: stone.get("erased_at") for stone in scan_records(graph, "tombstones")}
    exposures = (Exposure(**exposure) for exposure in archive.records("exposures"))
    save_exposures(
        graph, (one for one in exposures if one.time > (erased_at.get(fingerprint(one.user)) or 0))
    )

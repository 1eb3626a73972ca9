"""A load from start to end: the quickest safe way to write it, with progress, and what came of it."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from venuerec.app import progress
from venuerec.app.database import local_server
from venuerec.app.localdb.bulk_import import ImportRefusedError, bulk_import
from venuerec.app.settings import Settings
from venuerec.cypher.address import Address
from venuerec.cypher.feedback_rules import read_feedback_rules
from venuerec.cypher.graph import Graph
from venuerec.cypher.rules import read_rules
from venuerec.cypher.store import count_nodes, holds_anything, open_store
from venuerec.cypher.sync import SyncPlan, apply_sync, plan_sync
from venuerec.cypher.venues import count_categories
from venuerec.cypher.visits import Outcome
from venuerec.domain.errors import InputError
from venuerec.domain.feedback import KEPT
from venuerec.loaders.reading.dataset import Reading
from venuerec.loaders.tables import Dataset
from venuerec.loaders.writing.load import write_load
from venuerec.loaders.writing.offline import UnsuitableError, prepare_import
from venuerec.loaders.writing.plan import Choice, Plan, plan_load


@dataclass(frozen=True)
class CatalogueReport:
    venues: int  # that it lists
    added: int
    changed: int
    closed: int  # by a sync, or by the catalogue's own column
    reopened: int
    of_unknown_origin: int  # that it lacks, and that a sync left open


@dataclass(frozen=True)
class LoadReport:
    """Rows read = loaded + duplicates + skipped."""

    rows_read: int
    loaded: int
    duplicates: int
    skipped: int
    skipped_by_reason: dict[str, int]
    held_values: int  # that files gave before, and that have been changed since
    held_venues: int  # that files describe, and that stay deleted
    new_users: int
    new_venues: int
    travel_categories: dict[str, int]  # venues in each, in the whole graph
    everyday_categories: dict[str, int]
    venues_without_category: int
    catalogue: CatalogueReport | None


def require_whole_catalogue(reading: Reading) -> None:
    """Before a sync, which closes whatever was not read."""
    if not reading.dataset.catalogued:
        raise InputError("A sync needs a catalogue that lists some venues.", "Give one with --venues.")
    if reading.rejects:
        raise InputError(
            f"A sync cannot skip the {len(reading.rejects):,} bad rows: it might close their venues.",
            "Correct them, or load their file without a sync.",
        )


def run_load(
    settings: Settings,
    address: Address,
    dataset: Dataset,
    choice: Choice | None = None,
    *,
    sync: bool = False,
    yes: bool = False,
) -> LoadReport:
    """A sync that would close most of the catalogue raises `MassClosureError`, unless told `yes`."""
    with open_store(address) as graph:
        before = count_nodes(graph)
        plan = plan_load(graph, dataset, choice)
        if any(table.scale for table in dataset.feedback):
            rules = plan.feedback_rules or graph.write(read_feedback_rules)
            progress.note(f"Ratings are read on the data set's scale, which is {rules.scale}.")
        listed = (plan.aliases.venue(venue.id) for venue in dataset.catalogued)
        closures = plan_sync(graph, set(listed)) if sync else SyncPlan()
        if not yes:
            closures.require_plausible()
        large = plan.parts and len(plan.parts[0].pairs) >= settings.import_from_pairs
        importable = large and not settings.neo4j_uri and not holds_anything(graph)
        if not importable:
            return _finish(graph, dataset, plan, closures, Outcome(), before)
    address, plan, imported = _import_first_part(settings, address, dataset, plan)
    with open_store(address) as graph:
        return _finish(graph, dataset, plan, closures, imported, before)


def _import_first_part(
    settings: Settings, address: Address, dataset: Dataset, plan: Plan
) -> tuple[Address, Plan, Outcome]:
    """Returns the server's address, what is left to write, and what was written."""
    server, (first, *rest) = local_server(settings), plan.parts
    if server.used_by_others():
        return address, plan, Outcome()
    with Graph(address) as graph:
        rules, feedback_rules = graph.write(read_rules), graph.write(read_feedback_rules)
    try:
        with TemporaryDirectory(prefix="venuerec-import-") as folder:
            with progress.task("Preparing a bulk import", len(first.pairs)) as advance:
                prepared = prepare_import(Path(folder), dataset, first, rules, feedback_rules, advance)
            progress.note("Importing with neo4j-admin.")
            address = bulk_import(server, prepared.arguments, _is_empty)
    except (UnsuitableError, ImportRefusedError):
        return address, plan, Outcome()
    return address, replace(plan, parts=rest), prepared.outcome


def _is_empty(address: Address) -> bool:
    with Graph(address) as graph:
        return not holds_anything(graph)


def _finish(
    graph: Graph, dataset: Dataset, plan: Plan, closures: SyncPlan, outcome: Outcome, before: tuple[int, int]
) -> LoadReport:
    with progress.task("Writing", plan.pairs or None) as advance:
        outcome += write_load(graph, dataset, plan, advance)
    closed, reopened = apply_sync(graph, closures)
    outcome.catalogue.update(closed=closed, reopened=reopened)
    skipped = Counter(
        {
            "erased earlier": outcome.erased,
            "at a deleted venue": outcome.deleted,
            "a total of 0": outcome.zero,
            f"older than a pair's latest {KEPT}": outcome.outdated,
        }
    )
    for table in dataset.tables:
        skipped.update(table.skipped)
    users, venues = count_nodes(graph)
    categories = count_categories(graph)
    return LoadReport(
        rows_read=sum(table.rows_read for table in dataset.tables),
        loaded=outcome.new,
        duplicates=outcome.repeated + sum(activity.replaced for activity in dataset.activities),
        skipped=skipped.total(),
        skipped_by_reason=dict(+skipped),
        held_values=outcome.held_values,
        held_venues=outcome.held_venues,
        new_users=users - before[0],
        new_venues=venues - before[1],
        travel_categories=categories.listed["travel"],
        everyday_categories=categories.listed["everyday"],
        venues_without_category=categories.without_category,
        catalogue=_catalogue_report(dataset, closures, outcome.catalogue, first=not before[1]),
    )


def _catalogue_report(
    dataset: Dataset, closures: SyncPlan, effects: Counter[str], *, first: bool
) -> CatalogueReport | None:
    if not (listed := len({venue.id for venue in dataset.catalogued})):
        return None
    return CatalogueReport(
        venues=listed,
        # A bulk import makes the venues before the catalogue describes them.
        added=effects["added"] + effects["changed"] * first,
        changed=effects["changed"] * (not first),
        closed=effects["closed"],
        reopened=effects["reopened"],
        of_unknown_origin=closures.of_unknown_origin,
    )

"""Closing the venues that a whole catalogue no longer lists, and reopening those that it lists again."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial

from more_itertools import chunked

from venuerec.cypher.graph import Graph
from venuerec.cypher.venue_state import VenueState
from venuerec.cypher.venue_writes import change_venues
from venuerec.cypher.venues import BATCH
from venuerec.domain.errors import ConflictError
from venuerec.domain.records import Origin


class MassClosureError(ConflictError):
    """More likely a wrong or cut-off file than the truth."""


@dataclass
class SyncPlan:
    missing: list[str] = field(default_factory=list)
    back: list[str] = field(default_factory=list)
    still_open: int = 0  # of the earlier catalogues' venues
    of_unknown_origin: int = 0  # missing too, but left open

    def require_plausible(self) -> None:
        if len(self.missing) > self.still_open:
            raise MassClosureError(
                f"The sync would close {len(self.missing):,} of the {len(self.missing) + self.still_open:,} "
                "open venues that earlier catalogues had.",
                "Nothing was written. Check that this is the whole catalogue. "
                "If it is, give --yes (in Python, yes=True).",
            )


def plan_sync(graph: Graph, listed: Collection[str]) -> SyncPlan:
    """Writes nothing."""
    plan, origins = SyncPlan(), [Origin.CATALOGUE.value, Origin.DROPPED.value, Origin.UNKNOWN.value]
    for venue, origin, closed, free in graph.run_on_leader("venues/listed", origins=origins):
        if origin == Origin.DROPPED and venue in listed:
            plan.back.append(venue)
        elif closed:
            continue
        elif origin == Origin.UNKNOWN:
            plan.of_unknown_origin += venue not in listed
        elif free and venue not in listed:
            plan.missing.append(venue)
        else:
            plan.still_open += 1
    return plan


def apply_sync(graph: Graph, plan: SyncPlan) -> tuple[int, int]:
    """Returns how many it closed and reopened. Each venue is looked at again, under the locks."""
    closed, reopened = (
        sum(
            graph.write(partial(change_venues, ids=batch, change=change, create=False)).written
            for batch in chunked(ids, BATCH)
        )
        for ids, change in ((plan.missing, VenueState.drop), (plan.back, VenueState.take_back))
    )
    return closed, reopened

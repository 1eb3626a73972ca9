"""What a load will write, and how: settled before anything is written."""

from dataclasses import dataclass, field
from typing import Literal

from venuerec.cypher.aliases import all_aliases
from venuerec.cypher.files import first_stored_pair, look_up_file
from venuerec.cypher.graph import Graph
from venuerec.cypher.store import count_nodes
from venuerec.domain.aliases import Aliases
from venuerec.domain.counting import Source
from venuerec.domain.errors import ConflictError
from venuerec.domain.feedback import FeedbackRules
from venuerec.loaders.tables import Dataset
from venuerec.loaders.writing.aliases import without_aliases
from venuerec.loaders.writing.batches import BATCH_PAIRS, PairRows
from venuerec.loaders.writing.feedback import FeedbackRows, rules_for

Choice = Literal["replace", "add"]


@dataclass(frozen=True)
class LoadPart:
    """Rows that are written together."""

    pairs: PairRows
    source: Source

    @property
    def tallied(self) -> bool:
        return self.source is not Source.FILE


@dataclass
class Plan:
    aliases: Aliases  # the write path meets later ones by itself
    parts: list[LoadPart] = field(default_factory=list)
    loaded_before: list[LoadPart] = field(default_factory=list)
    feedback: FeedbackRows | None = None
    feedback_rules: FeedbackRules | None = None  # if they must change

    @property
    def pairs(self) -> int:
        return sum(len(part.pairs) for part in self.parts) + len(self.feedback or ())


def plan_load(graph: Graph, dataset: Dataset, choice: Choice | None) -> Plan:
    """Check-ins and stated totals go together. Each tallied file follows by itself, then feedback."""
    plan = Plan(all_aliases(graph.run_on_leader))
    if feedback := [without_aliases(table, plan.aliases) for table in dataset.feedback if len(table.rows)]:
        plan.feedback, plan.feedback_rules = FeedbackRows(feedback), rules_for(graph, feedback)
    activities = [activity for activity in dataset.activities if len(activity.rows)]
    if stated := [without_aliases(activity, plan.aliases) for activity in activities if not activity.tallied]:
        plan.parts.append(LoadPart(PairRows(stated), Source.FILE))
    for activity in activities:
        if not activity.tallied:
            continue
        pairs = as_stated = PairRows([activity])
        if (renamed := without_aliases(activity, plan.aliases)) is not activity:
            pairs = PairRows([renamed])
            pairs.digest = as_stated.digest  # a merge makes it no other file
        known = look_up_file(graph, pairs.digest)
        planned = any(part.tallied and part.pairs.digest == pairs.digest for part in plan.parts)
        if planned or (known and known.done and choice != "replace"):
            plan.loaded_before.append(LoadPart(pairs, Source.EXPORT))
        elif known.adds if known and choice != "replace" else choice == "add":
            plan.parts.append(LoadPart(as_stated, Source.LOG))  # no merge may renumber its batches
        elif known or choice:
            plan.parts.append(LoadPart(pairs, Source.EXPORT))
        elif met := _first_pair_met(graph, pairs, plan.parts):
            raise ConflictError(
                f"The rows of {activity.name} are added up into counts, and user {met[0]!r} already has a "
                f"count at venue {met[1]!r}. It could be a new export or another day's log.",
                "Load it with --replace to replace such counts, or with --add to add to them.",
            )
        else:
            plan.parts.append(LoadPart(pairs, Source.EXPORT))
    return plan


def _first_pair_met(graph: Graph, pairs: PairRows, earlier: list[LoadPart]) -> tuple[str, str] | None:
    for part in earlier:
        if met := pairs.first_shared_with(part.pairs):
            return met
    if count_nodes(graph)[0]:
        for batch in pairs.batches(BATCH_PAIRS):
            if met := first_stored_pair(graph, pairs.by_user(batch)):
                return met
    return None

"""`venuerec check`."""

import click

from venuerec.app.cli import terminal
from venuerec.app.cli.options import current_settings, dataset_option, json_option
from venuerec.app.database import open_graph
from venuerec.cypher.backup import restore_is_unfinished
from venuerec.cypher.check import Findings, find_mismatches, repair_mismatches
from venuerec.cypher.graph import Graph
from venuerec.cypher.jobs import job_is_running
from venuerec.cypher.store import count_nodes


@click.command()
@click.option("--repair", is_flag=True, help="Recompute what is wrong, and check again.")
@dataset_option
@json_option
def check(repair: bool, as_json: bool) -> None:
    """Confirm that every count, norm and flag follows from the facts. The service can keep running."""
    with open_graph(current_settings()) as graph:
        if job_is_running(graph):
            terminal.note("A load or another long job is running. The check may wait for its end.")
        elif restore_is_unfinished(graph):
            raise click.ClickException("A restore was interrupted.\nRun it again, or `venuerec reset`.")
        found = left = _check(graph)
        if found and repair:
            with terminal.progress("Repairing"):
                repair_mismatches(graph, found)
            left = _check(graph)
        users, venues = count_nodes(graph)
    if as_json:
        examples = [mismatch._asdict() for mismatch in found.examples]
        summary = {"ok": not left, "users": users, "venues": venues}
        terminal.print_json(
            summary | {"found": found.mismatches, "left": left.mismatches, "examples": examples}
        )
    elif found:
        _print(found)
    if left:
        remedy = "Restore a backup." if repair else "Run `venuerec check --repair`."
        raise click.ClickException(f"Wrong values: {left.mismatches.total():,}.\n{remedy}")
    if not as_json:
        repaired = f"Repaired: {found.mismatches.total():,}. " if found else ""
        terminal.print_text(f"{repaired}All is in order for {users:,} users and {venues:,} venues.")


def _check(graph: Graph) -> Findings:
    with terminal.progress("Checking", sum(count_nodes(graph))) as advance:
        return find_mismatches(graph, advance)


def _print(findings: Findings) -> None:
    terminal.print_table(["user", "venue", "value", "stored", "expected"], findings.examples)
    terminal.print_text(", ".join(f"{kind}: {n:,}" for kind, n in findings.mismatches.most_common()))

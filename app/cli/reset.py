"""`venuerec reset`."""

import click

from venuerec.app.cli import terminal
from venuerec.app.cli.options import current_settings, dataset_option
from venuerec.app.database import describe_target, open_graph, unknown_dataset
from venuerec.app.training.folder import ModelFolder
from venuerec.cypher.jobs import running_job
from venuerec.cypher.reset import reset_store
from venuerec.cypher.store import count_nodes


@click.command()
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@dataset_option
def reset(yes: bool) -> None:
    """Delete all that venuerec has stored. Nodes with other labels stay."""
    settings = current_settings()
    if error := unknown_dataset(settings):  # no failure, as scripts reset before their first load
        terminal.note(f"Nothing was deleted. {error}")
        return
    with open_graph(settings) as graph:
        users, venues = count_nodes(graph)
        doomed = (
            f"{users:,} users and {venues:,} venues, with their histories, from {describe_target(settings)}"
        )
        if not yes:
            terminal.confirm(f"Delete {doomed}?", "Nothing was deleted.")
        with terminal.progress("Deleting"), running_job(graph):
            ModelFolder(graph, settings).withdraw_all()  # they would go on recommending from the old data
            reset_store(graph)
    terminal.print_text(f"Deleted {doomed}.")

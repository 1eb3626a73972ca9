"""`venuerec train`."""

import click

from venuerec.app.cli import terminal
from venuerec.app.cli.options import current_settings, dataset_option, json_option, set_option
from venuerec.app.database import describe_target, open_graph
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.recommend.status import model_statuses
from venuerec.app.training import MODEL_NAMES
from venuerec.app.training.choices import choose_settings
from venuerec.app.training.trainer import train_models


@click.command()
@click.option(
    "--strategy", "strategies", type=click.Choice(MODEL_NAMES), multiple=True, help="[default: all]"
)
@set_option
@dataset_option
@json_option
def train(strategies: tuple[str, ...], assignments: tuple[str, ...], as_json: bool) -> None:
    """Train models on the graph and publish them. Running workers pick them up by themselves."""
    settings = current_settings()
    choices = choose_settings(settings, strategies or MODEL_NAMES, assignments)
    terminal.note(f"Training on {describe_target(settings)}.")
    with open_graph(settings) as graph:
        recommender = Recommender(graph, settings)
        train_models(graph, settings, choices)
        models = model_statuses(recommender)
        folder = recommender.models.folder.path
    trained = [{"strategy": name, **model} for name in choices if (model := models[name])]
    if as_json:
        terminal.print_json({"folder": str(folder), "items": trained})
    else:
        columns = ["strategy", "version", "users", "venues", "visits"]
        terminal.print_table(columns, [[model[column] for column in columns] for model in trained])
        terminal.note(f"Published in {folder}.")
    if stale := [name for name, model in models.items() if model and model["holds_erased_data"]]:
        terminal.note(f"The files of {', '.join(stale)} predate an erasure. Training them removes its data.")

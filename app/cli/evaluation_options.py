"""What `evaluate` and `tune` share: where the data comes from, and how it is divided."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from typing import Any

import click

from venuerec.app.cli import terminal
from venuerec.app.cli.model_options import options_from
from venuerec.app.cli.options import current_settings
from venuerec.app.cli.read_options import read_options, with_settings
from venuerec.app.database import describe_target, open_graph
from venuerec.app.evaluation.design import EvaluationDesign
from venuerec.app.evaluation.source import SourceData, copy_graph
from venuerec.app.evaluation.splitting import Split, given_split, split_data
from venuerec.app.settings import Settings
from venuerec.cypher.store import count_nodes
from venuerec.loaders.reading.dataset import read_dataset
from venuerec.loaders.reading.options import ReadOptions

Command = Callable[..., Any]
Names = tuple[str, ...]


@dataclass(frozen=True)
class Data:
    files: Names
    train: Names
    test: Names
    venues: Names
    users: Names
    categories: Names
    options: ReadOptions

    def __post_init__(self) -> None:
        if (self.files and self.train) or (self.test and not self.train):
            raise click.UsageError("Give FILE... to be split, or --train with --test.")
        if self.loaded and (self.venues or self.users or self.categories):
            raise click.UsageError("--venues, --users and --categories go with files of check-ins.")

    @property
    def loaded(self) -> bool:
        return not (self.files or self.train)

    def split(self, settings: Settings, design: EvaluationDesign) -> Split:
        if self.test:
            return given_split(self.source(settings), self._read(self.test))
        return split_data(self.source(settings), design)

    def source(self, settings: Settings) -> SourceData:
        """All but the test files."""
        if not self.loaded:
            described = {"venues": self.venues, "users": self.users, "categories": self.categories}
            return self._read(self.files or self.train, **described)
        with (
            open_graph(settings) as graph,
            terminal.progress(
                f"Reading {describe_target(settings)}", count_nodes(graph)[0] or None
            ) as advance,
        ):
            return copy_graph(graph, advance)

    def _read(self, files: Names, **described: Names) -> SourceData:
        reading = read_dataset(files, **described, options=with_settings(self.options, current_settings()))
        terminal.note("\n".join(reading.notes))
        return SourceData(reading.dataset)


_FILES = [
    click.argument("files", metavar="[FILE]...", nargs=-1),
    click.option("--train", metavar="FILE", multiple=True, help="Check-ins to learn from."),
    click.option("--test", metavar="FILE", multiple=True, help="Check-ins to predict."),
    click.option("--venues", metavar="FILE", multiple=True, help="A venue catalogue."),
    click.option("--users", metavar="FILE", multiple=True, help="Users' home locations."),
    click.option("--categories", metavar="FILE", multiple=True, help="A taxonomy of categories."),
]  # fmt: skip


def data_options(command: Command) -> Command:
    """Adds the options, and hands them to the command as `data: Data` and `design: EvaluationDesign`."""

    @wraps(command)
    def with_design(options: EvaluationDesign, **given: Any) -> Any:
        return command(design=options, **given)

    designed = options_from(EvaluationDesign)(with_design)

    @wraps(designed)
    def with_data(**given: Any) -> Any:
        data = Data(**{field.name: given.pop(field.name) for field in fields(Data)})
        return designed(data=data, **given)

    decorated = read_options(with_data)
    for option in reversed(_FILES):
        decorated = option(decorated)
    return decorated

"""Options that many commands share."""

from pathlib import Path
from typing import Any

import click
from pydantic import TypeAdapter, ValidationError

from venuerec.app.settings import Name, Settings, load_settings
from venuerec.app.validation import complaint

FILE_PATH = click.Path(dir_okay=False, path_type=Path)


def _note_dataset(context: click.Context, _parameter: click.Parameter, name: str | None) -> None:
    if name is not None:  # a subcommand without the option keeps its group's
        context.meta["dataset"] = name


def _checked_name(_context: click.Context, _parameter: click.Parameter, name: str) -> str:
    try:
        return TypeAdapter(Name).validate_python(name)
    except ValidationError as error:
        raise click.BadParameter(f"{complaint(error.errors()[0])}.") from None


name_argument = click.argument("name", callback=_checked_name)
dataset_option = click.option(
    "--dataset", metavar="NAME", help="Use a separate local database.", expose_value=False,
    callback=_note_dataset,
)  # fmt: skip
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
host_option = click.option("--host", help="Any but loopback needs VENUEREC_API_KEY.  [default: 127.0.0.1]")
port_option = click.option("--port", type=int, help="0 takes any free one.  [default: 8000]")
set_option = click.option(
    "--set", "assignments", metavar="[STRATEGY.]NAME=VALUE", multiple=True,
    help="A model's setting, as in factors=128 or als-geo.distance_strength=0.2.",
)  # fmt: skip


def current_settings(**options: Any) -> Settings:
    """The settings of the running command. `--dataset` may stand before or after the command's name."""
    context = click.get_current_context()
    dataset = context.meta.get("dataset", context.find_root().params.get("dataset"))
    return load_settings(**options).for_dataset(options.get("dataset", dataset))

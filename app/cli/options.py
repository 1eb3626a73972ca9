"""Options that many commands share."""

from typing import Any

import click

from app.settings import Settings, load_settings

dataset_option = click.option(
    "--dataset", metavar="NAME", help="Use a separate local database.", expose_value=False,
    callback=lambda context, _, name: context.meta.update(dataset=name),
)  # fmt: skip
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
host_option = click.option("--host", help="Any but loopback needs VENUEREC_API_KEY.  [default: 127.0.0.1]")
port_option = click.option("--port", type=int, help="0 takes any free one.  [default: 8000]")


def current_settings(**options: Any) -> Settings:
    """The settings of the running command. `--dataset` may stand before or after the command's name."""
    context = click.get_current_context()
    dataset = context.meta.get("dataset") or context.find_root().params.get("dataset")
    return load_settings(**{"dataset": dataset, **options})

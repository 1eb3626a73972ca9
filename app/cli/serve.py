"""`venuerec serve`."""

import click

from venuerec.app.api.server import listening, serve_api
from venuerec.app.cli.options import current_settings, dataset_option, host_option, port_option
from venuerec.app.database import reach_database


@click.command()
@host_option
@port_option
@click.option("--workers", type=int, help="Processes to run.  [default: 1]")
@dataset_option
def serve(host: str | None, port: int | None, workers: int | None) -> None:
    """Serve the API and the explorer until Ctrl-C."""
    settings = current_settings(host=host, port=port, workers=workers)
    with listening(settings) as listener, reach_database(settings, stop_if_started=True) as address:
        serve_api(listener, address, settings)

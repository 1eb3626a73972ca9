"""`venuerec conversions`."""

import click

from venuerec.app.cli import terminal
from venuerec.app.cli.model_options import options_from
from venuerec.app.cli.options import current_settings, dataset_option, json_option
from venuerec.app.database import open_graph
from venuerec.app.experiments import conversions as reports
from venuerec.app.experiments.conversions import Conversion, Period

_COLUMNS = "shown", "visited", "rate", "filling"


@click.command()
@options_from(Period)
@dataset_option
@json_option
def conversions(options: Period, as_json: bool) -> None:
    """Report how many of the venues that the app showed were visited within seven days."""
    settings = current_settings()
    with open_graph(settings) as graph:
        report = reports.conversions(graph, settings, options)
    if as_json:
        terminal.print_json(report.model_dump(mode="json"))
    elif report.shown:
        sources = [(one.source, *_cells(one)) for one in report.sources]
        terminal.print_table(["source", *_COLUMNS], [*sources, ("(all)", *_cells(report))])
        terminal.print_text("")
        days = [(one.day, *_cells(one), "" if one.final else "so far") for one in report.days if one.shown]
        terminal.print_table(["day", *_COLUMNS, ""], days)
    else:
        terminal.note(
            f"Nothing was shown from {report.since} to {report.until}. "
            "Post what your app displays as feedback of the kind `shown`."
        )


def _cells(one: Conversion) -> tuple[str, ...]:
    return f"{one.shown:,}", f"{one.visited:,}", f"{one.rate:.2%}", f"{one.filling_share:.0%}"

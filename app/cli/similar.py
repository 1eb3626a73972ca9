"""`venuerec similar`."""

import click

from venuerec.app.cli import terminal
from venuerec.app.cli.model_options import options_from
from venuerec.app.cli.options import current_settings, dataset_option, json_option
from venuerec.app.database import open_graph
from venuerec.app.fields import checked_id
from venuerec.app.index.reading import read_index
from venuerec.app.listing import in_format
from venuerec.app.similarity.options import SimilarOptions
from venuerec.app.similarity.similar import similar_venues


@click.command()
@click.argument("venue")
@options_from(SimilarOptions)
@dataset_option
@json_option
def similar(venue: str, options: SimilarOptions, as_json: bool) -> None:
    """List the venues most like the one whose id is VENUE. The options are those of the route."""
    settings = current_settings()
    with open_graph(settings) as graph:
        answer = similar_venues(read_index(graph), settings, checked_id(venue), options)
    if as_json or options.format == "geojson":
        terminal.print_json(in_format(answer, options))
        return
    if answer["message"]:
        terminal.note(answer["message"].replace("min_", "--min-"))
    rows = [
        (
            rank,
            item["venue_id"],
            item["name"],
            item["category"],
            f"{item['similarity']:.3f}",
            item["common"],
            item["distance_km"],
        )
        for rank, item in enumerate(answer["items"], options.offset + 1)
    ]
    if rows:
        terminal.print_table(["#", "id", "name", "category", answer["measure"], "in common", "km"], rows)

"""`venuerec rule`."""

import click

from venuerec.app.cli import terminal
from venuerec.app.cli.model_options import options_from
from venuerec.app.cli.options import current_settings, dataset_option, json_option, name_argument
from venuerec.app.database import open_graph
from venuerec.app.fields import checked, checked_id
from venuerec.app.index.reading import read_index
from venuerec.app.promotions.definition import Promotion, PromotionTerms
from venuerec.app.promotions.describing import DescribedPromotion, describe_promotion, describe_promotions
from venuerec.cypher.promotions import delete_promotion, save_promotion


@click.group()
@dataset_option
def rule() -> None:
    """Boost or pin venues in the feed."""


@rule.command("set")
@name_argument
@click.argument("venues", metavar="[VENUE]...", nargs=-1)
@options_from(PromotionTerms)
@dataset_option
@json_option
def put(name: str, venues: tuple[str, ...], options: PromotionTerms, as_json: bool) -> None:
    """Create or replace a rule, as in `set fair v10 --pin 3` or `set pubs --category Pub --boost 2`."""
    promotion = checked(
        Promotion, options.model_dump() | {"venue_ids": list(map(checked_id, venues)) or None}
    )
    settings = current_settings()
    with open_graph(settings) as graph:
        saved = save_promotion(graph, promotion.as_stored(name))
        described = describe_promotion(saved, read_index(graph), settings)
    if as_json:
        terminal.print_json(described.model_dump(mode="json"))
    else:
        _print([described])


@rule.command("list")
@dataset_option
@json_option
def list_all(as_json: bool) -> None:
    """Show every rule, whether it holds now, and how many venues it names."""
    settings = current_settings()
    with open_graph(settings) as graph:
        described = describe_promotions(graph, settings, read_index(graph))
    if as_json:
        terminal.print_json({"items": [one.model_dump(mode="json") for one in described]})
    elif described:
        _print(described)
    else:
        terminal.note("There are no rules. `venuerec rule set` makes one.")


@rule.command()
@name_argument
@dataset_option
def delete(name: str) -> None:
    """Delete a rule."""
    with open_graph(current_settings()) as graph:
        delete_promotion(graph, name)
    terminal.note(f"Deleted {name}.")


def _print(described: list[DescribedPromotion]) -> None:
    rows = [
        (
            one.name,
            f"pin at {one.pin}" if one.pin else f"boost × {one.boost:g}",
            *(one.venues, one.state, one.starts, one.ends),
        )
        for one in described
    ]
    terminal.print_table(["rule", "does", "venues", "state", "starts", "ends"], rows)
    for one in described:
        if one.message:
            terminal.note(f"{one.name}: {one.message}")

"""`venuerec recommend`."""

from pathlib import Path

import click

from venuerec.app.api.web.saved_map import save_map
from venuerec.app.cli import terminal
from venuerec.app.cli.model_options import options_from
from venuerec.app.cli.options import FILE_PATH, current_settings, dataset_option, json_option
from venuerec.app.database import open_graph
from venuerec.app.experiments.serving import RecommenderWithExperiments
from venuerec.app.fields import checked_id
from venuerec.app.listing import in_format
from venuerec.app.recommend.answers import Recommendations
from venuerec.app.recommend.explanation import Explanation
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.recommend.recommender import Recommender
from venuerec.loaders.garbage import rare_garbage_collection


@click.command()
@click.argument("user", required=False)
@click.option("--why", metavar="ID", help="Say why this venue is, or is not, recommended.")
@click.option("--all", "everyone", is_flag=True, help="Write every user's list, as CSV or Parquet.")
@click.option("-o", "--output", type=FILE_PATH, help="The file for --all.")
@click.option("--map", "map_file", type=FILE_PATH, help="Also save a map, as one HTML file.")
@options_from(RecommendationOptions)
@dataset_option
@json_option
def recommend(
    user: str | None,
    why: str | None,
    everyone: bool,
    output: Path | None,
    map_file: Path | None,
    options: RecommendationOptions,
    as_json: bool,
) -> None:
    """Recommend venues to USER. The options are those of the route."""
    if everyone == (user is not None):
        raise click.UsageError("Name a user, or give --all.")
    if (everyone and (why or as_json)) or (output and not everyone):
        raise click.UsageError("--output goes with --all; --why and --json go with a user.")
    if map_file and (everyone or why):
        raise click.UsageError("--map shows one user's list, so it goes with neither --all nor --why.")
    settings = current_settings(answer_cache_mb=0)  # no user is asked for twice
    with open_graph(settings) as graph:
        recommender = RecommenderWithExperiments(graph, settings)
        if user is None:
            _write_for_everyone(recommender, options, output)
        elif why:
            explanation = recommender.explain(checked_id(user), checked_id(why), options)
            (terminal.print_json if as_json else _print_explanation)(explanation)
        else:
            ask = recommender.recommend if map_file else recommender.recommend_once
            answer = ask(checked_id(user), options)
            if map_file:
                save_map(map_file, recommender.index.current(), settings, answer, options)
                terminal.note(f"Saved {map_file}.")
            if as_json or options.format == "geojson":
                terminal.print_json(in_format(answer, options))
            else:
                print_recommendations(answer, options.offset)


def _write_for_everyone(
    recommender: Recommender, options: RecommendationOptions, output: Path | None
) -> None:
    from venuerec.app.recommend.table import recommendations_table  # Arrow is slow to import
    from venuerec.loaders.exporting.tables import write_table

    with rare_garbage_collection():
        index = recommender.index.current()
        users = len(index.users.positions)
        if message := options.message(index, recommender.settings):
            terminal.note(message)
        with terminal.progress("Recommending", users, beside_output=output is None) as advance:
            written = write_table(*recommendations_table(recommender, index, options, advance), output)
    terminal.note(f"Wrote {written:,} recommendations for {users:,} users to {output or 'standard output'}.")


def print_recommendations(answer: Recommendations, offset: int = 0) -> None:
    if "message" in answer:
        terminal.note(answer["message"])
    if not answer["items"]:
        terminal.note("No venue can be recommended. Load check-ins, or loosen the filters.")
        return
    if not answer["known_user"]:
        terminal.note(f"There is no user {answer['user_id']!r}, so these are the popular venues.")
    measured = "distance_km" in answer["items"][0]
    rows = [
        [
            rank,
            item["venue_id"],
            item["name"],
            item["category"],
            f"{item['score']:.3f}",
            *([item["distance_km"]] if measured else []),
            ", ".join(own["title"] for own in item["because"]) or f"({item['source']})",
        ]
        for rank, item in enumerate(answer["items"], offset + 1)
    ]
    headings = ["#", "id", "name", "category", "score", *(["km"] if measured else []), "because"]
    terminal.print_table(headings, rows)


def _print_explanation(explanation: Explanation) -> None:
    score = "" if explanation["score"] is None else f" Its score is {explanation['score']:.3f}."
    terminal.print_text(explanation["message"] + score)
    if shares := explanation["contributions"]:
        rows = [(own["title"] or "(hidden)", f"{own['contribution']:.3f}") for own in shares]
        terminal.print_table(["own venue", "contribution"], rows)

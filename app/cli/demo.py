"""`venuerec demo`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from venuerec.app.api.server import listening, serve_api
from venuerec.app.cli import terminal
from venuerec.app.cli.options import FILE_PATH, current_settings, host_option, port_option
from venuerec.app.cli.recommend import print_recommendations
from venuerec.app.database import reach_database
from venuerec.app.demo.city import NAME, USERS, City, generate_city
from venuerec.app.demo.showcase import evaluate_on_the_way
from venuerec.app.demo.stored import add_promotion, holds_earlier_city
from venuerec.app.loading import run_load
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.settings import Settings
from venuerec.app.training import MODEL_NAMES
from venuerec.cypher.address import Address
from venuerec.cypher.store import holds_anything, open_store
from venuerec.loaders.reading.dataset import read_dataset
from venuerec.loaders.tables import Dataset


@click.command()
@click.option("--write", type=FILE_PATH, help="Only save the city's check-ins, as CSV.")
@click.option("--write-venues", type=FILE_PATH, help="Only save its venue catalogue, as CSV.")
@click.option("--write-feedback", type=FILE_PATH, help="Only save its ratings, likes and views, as CSV.")
@click.option(
    "--users", type=click.IntRange(1, 1_000_000), default=USERS, show_default=True, help="Its size."
)
@host_option
@port_option
def demo(
    write: Path | None,
    write_venues: Path | None,
    write_feedback: Path | None,
    users: int,
    host: str | None,
    port: int | None,
) -> None:
    """Load an invented city into a local database of its own, print recommendations, and serve it."""
    if write or write_venues or write_feedback:
        city = generate_city(users)
        saves = (write, city.write), (write_venues, city.write_venues), (write_feedback, city.write_feedback)
        for path, save in saves:
            if path:
                save(path)
                terminal.note(f"Saved {path}.")
        return
    # Cities of different sizes share ids, and must not mix.
    dataset = "demo" if users == USERS else f"demo-{users}"
    # The city is on no real map, and in no server but the local one.
    unset = {"neo4j_uri": None, "browser_url": None, "tiles": "off"}
    settings = current_settings(dataset=dataset, host=host, port=port).model_copy(update=unset)
    with listening(settings) as listener, reach_database(settings, stop_if_started=True) as address:
        city = generate_city(users)
        _load(city, settings, address, evaluate=users == USERS)
        with open_store(address) as graph:
            recommender = Recommender(graph, settings)
            user = _typical_user(city)
            terminal.print_text(f"\nRecommended for {user}:")
            print_recommendations(recommender.recommend(user, RecommendationOptions()))
            terminal.print_text("")
        serve_api(listener, address, settings, MODEL_NAMES)


def _load(city: City, settings: Settings, address: Address, *, evaluate: bool) -> None:
    with open_store(address) as graph:
        if holds_earlier_city(graph, city):
            reset = f"venuerec reset --dataset {settings.dataset}"
            terminal.note(f"This is the city of an earlier release. `{reset}` gets you the new one.")
            return
        terminal.note(f"Loading {NAME}, an invented city, into the local dataset {settings.dataset!r}.")
        contents = _as_files_would_load(city)
        if evaluate and not holds_anything(graph):
            evaluate_on_the_way(graph, settings, contents)
    run_load(settings, address, contents)
    with open_store(address) as graph:
        add_promotion(graph)


def _as_files_would_load(city: City) -> Dataset:
    with TemporaryDirectory() as folder:
        checkins, venues, feedback = (
            Path(folder, f"{name}.csv") for name in ("checkins", "venues", "feedback")
        )
        city.write(checkins)
        city.write_venues(venues)
        city.write_feedback(feedback)
        return read_dataset([checkins, feedback], venues=[venues]).dataset


def _typical_user(city: City) -> str:
    by_activity = city.checkins["user_id"].value_counts(sort=False).sort_values(kind="stable")
    return str(by_activity.index[len(by_activity) * 3 // 4])

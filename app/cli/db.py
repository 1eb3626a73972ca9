"""`venuerec db`: the local Neo4j."""

import webbrowser

import click

from venuerec.app.cli import terminal
from venuerec.app.cli.options import current_settings, dataset_option, json_option
from venuerec.app.database import db_command, local_server, unknown_dataset
from venuerec.app.localdb.server import LocalServer


@click.group()
@dataset_option
def db() -> None:
    """Start, stop or open the local Neo4j, which other commands start by themselves when they need it."""


@db.command()
@dataset_option
@json_option
def start(as_json: bool) -> None:
    """Start the server and leave it running."""
    server = _server()
    _start(server)
    _print_status(server, as_json)


@db.command()
@dataset_option
def stop() -> None:
    """Stop the server, even if it is in use. Its data stays."""
    server = _server()
    terminal.note("The local Neo4j has stopped." if server.stop() else "The local Neo4j is not running.")
    _note_if_unknown(server)


@db.command()
@dataset_option
@json_option
def status(as_json: bool) -> None:
    """Say whether the server runs, and where. With --json, also give its password."""
    server = _server()
    _print_status(server, as_json)
    _note_if_unknown(server)


@db.command()
@dataset_option
@click.option("--open/--no-open", "open_page", default=True, help="Open the page, or only print its address.")
def browser(open_page: bool) -> None:
    """Open Neo4j Browser, and print the password that it asks for."""
    server = _server()
    if error := unknown_dataset(server.settings):
        raise error
    _start(server)
    address = server.address
    rows = [("browser", server.browser_url), ("username", address.username), ("password", address.password)]
    terminal.print_table(["", ""], rows)
    if open_page:
        webbrowser.open(server.browser_url)


def _server() -> LocalServer:
    settings = current_settings()
    if settings.neo4j_uri:
        terminal.note(
            "This is about the local Neo4j. Other commands use the server in NEO4J_URI, which is set."
        )
    return local_server(settings)


def _note_if_unknown(server: LocalServer) -> None:
    if error := unknown_dataset(server.settings):
        terminal.note(str(error))


def _start(server: LocalServer) -> None:
    if server.start():
        terminal.note(f"The local Neo4j has started. Stop it with `{db_command('stop', server.settings)}`.")


def _print_status(server: LocalServer, as_json: bool) -> None:
    process, state = server.process(), server.saved_state()
    facts = {
        "running": process is not None,
        "pid": process and process.pid,
        "uri": state and state.address.uri,
        "username": state and state.address.username,
        "browser": state and state.browser_url,
        "folder": str(server.home),
    }
    if as_json:
        terminal.print_json(facts | {"password": state and state.password})
    else:
        shown = facts | {"running": "yes" if process else "no"}
        terminal.print_table(["", ""], [(name, value) for name, value in shown.items() if value])

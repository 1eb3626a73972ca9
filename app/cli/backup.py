"""`venuerec backup` and `venuerec restore`."""

from pathlib import Path

import click

from venuerec.app.cli import terminal
from venuerec.app.cli.options import FILE_PATH, current_settings, dataset_option, json_option
from venuerec.app.database import describe_target, open_graph
from venuerec.cypher.store import count_nodes
from venuerec.loaders.backup.archive import Manifest, is_backup, open_archive
from venuerec.loaders.backup.restoring import restore_backup
from venuerec.loaders.backup.saving import save_backup


@click.command()
@click.argument("file", type=FILE_PATH)
@dataset_option
@json_option
def backup(file: Path, as_json: bool) -> None:
    """Save all that was loaded, posted, edited or erased in FILE. The service can keep running."""
    settings = current_settings()
    replaces = file.is_file() and file.stat().st_size
    if replaces and not is_backup(file):
        raise click.ClickException(f"{file} is not a backup, so it was not replaced.\nName a new file.")
    with open_graph(settings) as graph:
        nodes = sum(count_nodes(graph))
        if replaces and not nodes:
            raise click.ClickException(
                f"There are no users or venues in {describe_target(settings)}, so {file} was not replaced.\n"
                "Did you mean `venuerec restore`?"
            )
        with terminal.progress("Backing up", nodes) as advance:
            manifest = save_backup(graph, file, advance)
    _report(manifest, as_json, "Saved", f"from {describe_target(settings)} in {file}")


@click.command()
@click.argument("file", type=FILE_PATH)
@dataset_option
@json_option
def restore(file: Path, as_json: bool) -> None:
    """Write the backup in FILE into an empty database. If interrupted, run it again."""
    settings = current_settings()
    with open_archive(file) as archive, open_graph(settings, create=True) as graph:
        nodes = sum(_sizes(archive.manifest).values())
        with terminal.progress("Restoring", nodes) as advance:
            written = restore_backup(graph, archive, advance)
    verb = "Restored" if written else "Had already restored"
    _report(archive.manifest, as_json, verb, f"into {describe_target(settings)}")


def _sizes(manifest: Manifest) -> dict[str, int]:
    return {name: manifest.parts[name].records for name in ("users", "venues")}


def _report(manifest: Manifest, as_json: bool, verb: str, where: str) -> None:
    sizes = _sizes(manifest)
    if as_json:
        terminal.print_json(sizes | {"created": manifest.created})
    else:
        terminal.print_text(
            f"{verb} {sizes['users']:,} users and {sizes['venues']:,} venues, "
            f"as of {manifest.created:%Y-%m-%d %H:%M} UTC, {where}."
        )

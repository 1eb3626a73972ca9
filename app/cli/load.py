"""`venuerec load`."""

from dataclasses import asdict
from functools import partial
from itertools import count
from pathlib import Path

import click

from venuerec.app.cli import terminal
from venuerec.app.cli.options import FILE_PATH, current_settings, dataset_option, json_option
from venuerec.app.cli.read_options import read_options, with_settings
from venuerec.app.database import describe_target, reach_database
from venuerec.app.loading import LoadReport, require_whole_catalogue, run_load
from venuerec.cypher.sync import MassClosureError
from venuerec.domain.errors import InputError
from venuerec.loaders.reading.dataset import Reading, read_dataset
from venuerec.loaders.reading.options import ReadOptions
from venuerec.loaders.writing.plan import Choice

MOST_CATEGORIES = 30


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1)
@click.option("--venues", metavar="FILE", multiple=True, help="A venue catalogue.")
@click.option("--users", metavar="FILE", multiple=True, help="Users' home locations or IP addresses.")
@click.option("--categories", metavar="FILE", multiple=True, help="A taxonomy of categories.")
@click.option("--replace", is_flag=True, help="Bare user,venue rows or weighed events replace stored counts.")
@click.option("--add", is_flag=True, help="Bare user,venue rows or weighed events add to stored counts.")
@click.option("--sync", is_flag=True, help="The catalogue is whole: close the venues that it has dropped.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask before a sync closes most of the catalogue.")
@click.option("--rejects", type=FILE_PATH, help="Where to save bad rows.")
@click.option("--dry-run", is_flag=True, help="Say how the files are read, and write nothing.")
@read_options
@dataset_option
@json_option
def load(
    files: tuple[str, ...],
    venues: tuple[str, ...],
    users: tuple[str, ...],
    categories: tuple[str, ...],
    replace: bool,
    add: bool,
    sync: bool,
    yes: bool,
    rejects: Path | None,
    dry_run: bool,
    options: ReadOptions,
    as_json: bool,
) -> None:
    """Load check-ins and feedback; - is standard input. Each counts once, however often it is loaded."""
    if not (files or venues or users or categories):
        raise click.UsageError("Name a file to load.")
    if replace and add:
        raise click.UsageError("Give --replace or --add, not both.")
    if rejects and rejects.resolve() in {
        Path(name).resolve() for name in files + venues + users + categories
    }:
        raise InputError(f"The bad rows would overwrite {rejects}.", "Give --rejects another name.")
    settings = current_settings()
    options = with_settings(options, settings)
    with terminal.progress("Reading"):
        reading = read_dataset(files, venues=venues, users=users, categories=categories, options=options)
    terminal.note("\n".join(reading.notes))
    if sync:
        require_whole_catalogue(reading)
    if dry_run:
        _print_dry_run(reading, as_json)
        return
    if reading.rejects:
        rejects = rejects or _unused_name()
        reading.rejects.save(rejects)
        terminal.note(f"{len(reading.rejects):,} bad rows are saved in {rejects}.")
    target = describe_target(settings)
    terminal.note(f"Loading into {target}.")
    choice: Choice | None = "replace" if replace else "add" if add else None
    with reach_database(settings) as address:
        run = partial(run_load, settings, address, reading.dataset, choice, sync=sync)
        try:
            report = run(yes=yes)
        except MassClosureError as error:
            terminal.confirm(f"{error.cause} Go on?", "Nothing was written.")
            report = run(yes=True)
    if report.rows_read and report.skipped == report.rows_read:
        raise InputError(f"Every row was skipped ({_counts(report.skipped_by_reason)}).", "Check the file.")
    if as_json:
        terminal.print_json({"target": target} | asdict(report))
    else:
        _print_report(report)
    if report.duplicates and any(activity.dates_only for activity in reading.dataset.activities):
        terminal.note(f"With dates but no times, a day's rows for a pair merge: {report.duplicates:,} did.")


def _unused_name() -> Path:
    names = (Path(f"rejects{f'-{number}' if number > 1 else ''}.csv") for number in count(1))
    return next(name for name in names if not name.exists())


def _print_dry_run(reading: Reading, as_json: bool) -> None:
    dataset = reading.dataset
    rows = sum(table.rows_read for table in dataset.tables)
    described = {
        "venues": len(dataset.venues),
        "users": len(dataset.users),
        "categories": len(dataset.taxonomy),
    }
    if as_json:
        terminal.print_json({"rows_read": rows, "bad_rows": len(reading.rejects), "described": described})
    else:
        terminal.print_text(f"Read {rows:,} rows; described {_counts(described)}. Nothing was written.")


def _print_report(report: LoadReport) -> None:
    reasons = f" ({_counts(report.skipped_by_reason)})" if report.skipped else ""
    if report.rows_read:
        terminal.print_text(
            f"{report.rows_read:,} rows read: {report.loaded:,} loaded, {report.duplicates:,} duplicates, "
            f"{report.skipped:,} skipped{reasons}."
        )
    if catalogue := report.catalogue:
        terminal.print_text(
            f"{catalogue.venues:,} venues in the catalogue: {catalogue.added:,} added, "
            f"{catalogue.changed:,} changed, {catalogue.closed:,} closed, {catalogue.reopened:,} reopened."
        )
        if catalogue.of_unknown_origin:
            terminal.print_text(
                f"{catalogue.of_unknown_origin:,} venues that it lacks stay open: no catalogue has listed "
                "them since the upgrade to 0.3.0. To close them, load the earlier one, then sync again."
            )
    terminal.print_text(
        f"{report.new_users:,} new users, {report.new_venues:,} new venues.\n"
        f"Taken as travel: {_counts(report.travel_categories) or 'no category'}."
    )
    if report.everyday_categories:
        terminal.print_text(f"Taken as everyday, and not recommended: {_counts(report.everyday_categories)}.")
    if report.held_values or report.held_venues:
        terminal.print_text(
            f"Held back: {report.held_values:,} values that were changed after a file gave them, "
            f"and {report.held_venues:,} deleted venues."
        )
    if report.venues_without_category:
        terminal.print_text(
            f"{report.venues_without_category:,} venues have no category, so stations and homes among them "
            "cannot be filtered out. A catalogue (--venues) gives them one."
        )


def _counts(counts: dict[str, int]) -> str:
    listed = [f"{name}: {number:,}" for name, number in counts.items()]
    return ", ".join(listed[:MOST_CATEGORIES] + ["and more"] * (len(listed) > MOST_CATEGORIES))

"""Results go to standard output; notes and progress go to standard error."""

import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import click
import orjson
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Table


def _console(*, stderr: bool) -> Console:
    # Names come from users' files, so nothing in them may be read as markup.
    console = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 1000
    return console


def printable(value: object) -> str:
    """Control characters from a user's file could drive the terminal."""
    text = "" if value is None else str(value)
    return "".join("\ufffd" if unicodedata.category(c) == "Cc" and c != "\n" else c for c in text)


def note(message: str) -> None:
    _console(stderr=True).print(printable(message), soft_wrap=True)


def confirm(question: str, otherwise: str) -> None:
    try:
        click.confirm(question, abort=True, err=True)
    except click.Abort:
        raise click.ClickException(f"{otherwise}\nAnswer yes or, in a script, give --yes.") from None


def print_text(message: str) -> None:
    _console(stderr=False).print(printable(message), soft_wrap=True)


def print_json(document: object) -> None:
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
    sys.stdout.buffer.write(orjson.dumps(document, option=options))
    sys.stdout.buffer.flush()


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, pad_edge=False, header_style="bold", show_header=any(headings))
    for heading in headings:
        table.add_column(printable(heading), overflow="fold")
    for row in rows:
        table.add_row(*map(printable, row))
    _console(stderr=False).print(table)


@contextmanager
def progress(
    description: str, total: float | None = None, *, beside_output: bool = False
) -> Iterator[Callable[[float], None]]:
    """Yields a function that advances the bar. Without a total the bar only shows that work goes on.

    With `beside_output` there is no bar if it would be drawn over what goes to standard output.
    """
    if beside_output and sys.stdout.isatty():
        yield lambda _: None
        return
    label = TextColumn("{task.description}", markup=False)
    console = _console(stderr=True)
    columns = label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, redirect_stdout=False, refresh_per_second=4) as bar:
        yield partial(bar.advance, bar.add_task(printable(description), total=total))

"""The walk-through for a page to draw, from raw lines or from a slice of the graph."""

import csv
from io import StringIO

import numpy as np

from venuerec.app.analysis.walkthrough import parse_lines, preferences_in, walk_through
from venuerec.app.index.index import Index
from venuerec.app.settings import Settings
from venuerec.app.similarity.answers import Entry, Steps
from venuerec.app.similarity.options import Slice, WalkthroughOptions
from venuerec.app.similarity.overlaps import visits_to
from venuerec.domain.arrays import Positions
from venuerec.domain.errors import InputError

LONGEST_NAME = 60


def steps(index: Index, settings: Settings, options: WalkthroughOptions) -> Steps:
    text = _slice_as_lines(index, settings, options.slice) if options.slice else options.lines or ""
    lines = parse_lines(text)
    walk = walk_through(preferences_in(lines), options.vector, options.measure)
    return Steps(
        measure=options.measure,
        lines=text,
        entries=[
            Entry(line=line.number, user=walk.users.index(line.user), item=walk.items.index(line.item))
            for line in lines
        ],
        users=walk.users,
        items=walk.items,
        visits=walk.visits,
        matrix=walk.matrix,
        vector=walk.vector,
        scores=walk.scores,
        status=walk.status,
    )


def _slice_as_lines(index: Index, settings: Settings, choice: Slice) -> str:
    """A user is only a number here, which follows from where they went; how often is left out too."""
    venues = choice.venues(index, settings)
    went = visits_to(index, venues).tolil().rows
    if not len(went):
        raise InputError(
            "No venue that passes the filters has a visitor.", "Load check-ins, or give lines of your own."
        )
    # Those who link venues show the most. They are picked at even steps, from the busiest to the least.
    histories = sorted(went, key=lambda columns: (-len(columns), columns))
    telling = max(sum(len(columns) > 1 for columns in histories), min(choice.users, len(histories)))
    picks = np.linspace(0, telling - 1, min(choice.users, telling)).round().astype(int)
    labels, text = _labels(index, venues), StringIO()
    separator = "\t" if ";" in "".join(labels) else ","  # a line with a semicolon would be split at it
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(
        (f"u{number:0{len(str(len(picks)))}}", labels[column])
        for number, pick in enumerate(picks, 1)
        for column in histories[pick]
    )
    return text.getvalue()


def _labels(index: Index, venues: Positions) -> list[str]:
    """Names are not unique, so where any repeats, all are numbered."""
    rows = (index.venues.rows[venue] for venue in venues.tolist())
    names = [" ".join(row.title[:LONGEST_NAME].split()) for row in rows]
    if len(set(names)) == len(names):
        return names
    return [f"{name} ({number})" for number, name in enumerate(names, 1)]

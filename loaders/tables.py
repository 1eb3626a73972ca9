"""What reading yields and writing takes: checked tables, with no trace of the files' formats."""

from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from venuerec.domain.feedback import Kind, Scale
from venuerec.domain.records import Category, UserFacts, VenueFacts


@dataclass(frozen=True)
class Activity:
    """One file's good rows, in file order, repeats included.

    | Column | Type | Meaning |
    |---|---|---|
    | `user_id`, `venue_id` | category | |
    | `checkin_id` | str, may be missing | the column is left out if the file has no ids |
    | `time` | int64 | microseconds since 1970 UTC, or `NO_TIME` |
    | `total` | float64 | the count or rating that the row states, or NaN for a check-in |

    A check-in has an id, a time or both. A pair's totals add up.
    """

    name: str
    rows: pd.DataFrame
    # The totals were counted from bare rows or weighed events, so the file may be a log or an export.
    tallied: bool = False
    # Times are dates only, so a pair's rows of one day merge.
    dates_only: bool = False
    # Rows left out of `rows`: those replaced by a later row, and those skipped, by reason.
    replaced: int = 0
    skipped: dict[str, int] = field(default_factory=dict)

    @property
    def rows_read(self) -> int:
        return len(self.rows) + self.replaced + sum(self.skipped.values())


@dataclass(frozen=True)
class FeedbackTable:
    """One file's good rows of feedback, in file order, repeats and re-reviews included.

    | Column | Type | Meaning |
    |---|---|---|
    | `user_id`, `venue_id` | category | |
    | `kind` | category | a built-in kind, one of `kinds`, or one that the graph has already |
    | `value` | float64 | a rating, on `scale`; NaN for other kinds |
    | `time` | int64 | microseconds since 1970 UTC, or `NO_TIME` |
    | `feedback_id`, `source` | str, may be missing | each column is left out if the file has none |

    A file that also holds check-ins gives an `Activity` too, and counts each skipped row in only one of them.
    """

    name: str
    rows: pd.DataFrame
    # What the file was found or said to have; None leaves it to the graph. A graph with no ratings adopts it.
    scale: Scale | None = None
    kinds: dict[str, Kind] = field(default_factory=dict)  # further kinds, for a graph that lacks them
    skipped: dict[str, int] = field(default_factory=dict)
    scale_is: Literal["stated", "likely", "unclear"] = "stated"  # the last two yield to the graph's scale

    @property
    def rows_read(self) -> int:
        return len(self.rows) + sum(self.skipped.values())


@dataclass(frozen=True)
class Dataset:
    """Everything that one load brings. A venue or user is listed only if more than its id is known,
    or if it stands in a catalogue or user file."""

    activities: list[Activity] = field(default_factory=list)
    venues: list[VenueFacts] = field(default_factory=list)
    users: list[UserFacts] = field(default_factory=list)
    taxonomy: list[Category] = field(default_factory=list)
    # What `venues` was merged from, file by file. Where both are empty, `venues` is one catalogue.
    mentioned: list[VenueFacts] = field(default_factory=list)  # by files of check-ins
    catalogued: list[VenueFacts] = field(default_factory=list)
    feedback: list[FeedbackTable] = field(default_factory=list)

    @property
    def tables(self) -> list[Activity | FeedbackTable]:
        return [*self.activities, *self.feedback]

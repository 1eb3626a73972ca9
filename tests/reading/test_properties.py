"""Seeded, so that every run tries the same files."""

import csv
import io
import json
from collections import Counter
from contextlib import suppress
from datetime import datetime
from unittest.mock import patch

import numpy as np
import pyarrow as pa
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.reading.files import EXAMPLE, activity, file, parquet, read, rows, venues, xlsx
from venuerec.domain.errors import InputError
from venuerec.loaders.reading import consensus, storage
from venuerec.loaders.reading.formats import delimited
from venuerec.loaders.reading.table import read_table
from venuerec.loaders.spreadsheet import escape_formulas, unescape_formulas

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=80)

awkward = st.text("ab07 ,;\t|\"'=-#\r\né東", max_size=8)
ids = awkward.map(str.strip).filter(bool)
instants = st.datetimes(*map(datetime.fromisoformat, ["1000-01-01", "2026-01-01"])).map(datetime.isoformat)
totals = st.floats(0, 1e9) | st.integers(0, 9999).map(lambda n: n / 1000)
exported = st.lists(st.tuples(ids, ids, instants, st.none() | totals), min_size=1, max_size=12)
HEADER = ["user_id", "venue_id", "checkin_id", "time", "count"]


def as_csv(table, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(
        escape_formulas(pa.array(row, pa.string())).to_pylist() for row in table
    )
    return text.getvalue()


@seeded
@given(st.lists(awkward, min_size=1))
def test_the_formula_escape_has_an_exact_inverse(cells):
    escaped = escape_formulas(pa.array(cells))
    assert not any(cell.startswith(tuple("=+-@\t\r")) for cell in escaped.to_pylist())
    assert unescape_formulas(escaped).to_pylist() == cells


@seeded
@given(exported, st.sampled_from(",;\t"), st.integers(1, 200))
@example([("a\n\nb", "=1", "2012-04-13T00:00:00", 2.5)], ",", 1)
def test_an_export_loads_back_the_same_wherever_blocks_end(expected, separator, piece_length):
    def number(total):
        return "" if total is None else repr(total).replace(".", "," if separator == ";" else ".")

    table = [HEADER, *([user, venue, "", time, number(total)] for user, venue, time, total in expected)]
    with patch.object(delimited, "PIECE_LENGTH", piece_length), patch.object(storage, "_FEWEST_TO_MERGE", 2):
        assert rows(as_csv(table, delimiter=separator)) == expected


@seeded
@given(exported)
def test_typed_formats_load_back_the_same(expected):
    names = "user_id", "venue_id", "time", "count"
    assert rows(parquet(**dict(zip(names, zip(*expected, strict=True), strict=True)))) == expected
    assert rows("\n".join(json.dumps(dict(zip(names, row, strict=True))) for row in expected)) == expected


@seeded
@given(st.lists(st.lists(awkward, min_size=2, max_size=2) | st.just([]), max_size=12), st.integers(1, 60))
def test_line_numbers_are_true(body, piece_length):
    table = [["first", "second"], ["x", "y"], *body]
    starts = [
        len(io.StringIO(as_csv(table[:index]), newline="").readlines()) + 1 for index in range(len(table))
    ]
    expected = [
        line for line, row in zip(starts, table, strict=True) if "".join(row).strip() or "'" in as_csv([row])
    ]
    with patch.object(delimited, "PIECE_LENGTH", piece_length):
        assert read_table(file("sep=,\r\n" + as_csv(table))).lines.tolist() == [
            line + 1 for line in expected[1:]
        ]


@seeded
@given(st.lists(st.tuples(*[st.sampled_from(["", "u", "-1", "2"])] * 3).filter(any), max_size=20))
def test_every_row_is_kept_or_skipped(body):
    content = "\n".join(["user,venue,count", "u,v,1", *map(",".join, body)])
    kept = activity(content, skip_bad_rows=True)
    assert kept.rows_read == len(body) + 1
    assert len(kept.rows) == 1 + sum(bool(user and venue and count == "2") for user, venue, count in body)


@seeded
@given(st.lists(st.tuples(*[st.sampled_from(["", "1", "2", "3"])] * 4), min_size=1), st.randoms())
def test_venue_facts_do_not_depend_on_row_order(body, random):
    def facts():
        lines = (f"u,v{venue},{name},{category},{category},{lat},7\n" for venue, name, category, lat in body)
        return venues("user,venue,venue_name,category,category_id,lat,lon\n" + "".join(lines))

    before = facts()
    random.shuffle(body)
    assert facts() == before
    assert all(venue.categories == venue.category_ids for venue in before.values())


@seeded
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1))
def test_consensus_is_the_middle_of_the_most_frequent(pairs):
    def expected(group):
        counts = Counter(value for each, value in pairs if each == group and value)
        tied = sorted(value for value in counts if counts[value] == max(counts.values()))
        return tied[(len(tied) - 1) // 2] if tied else 0

    with patch.object(consensus, "_ROWS_AT_ONCE", 3):
        assert consensus.consensus(*np.array(pairs).T, 5).tolist() == list(map(expected, range(5)))


SOUND = [
    EXAMPLE.read_bytes()[:600],
    b"1,10,2.5,1333454400\n# note\n2,10,4,1333454401\n",
    b'{"user": 1, "venue": {"id": 2, "tags": ["a"]}, "time": "03/14/2012"}\n' * 2,
    b'[{"id": "1", "name": "Travel", "categories": [{"id": "2", "name": "Rail"}]}]',
    b"venue_id,name,location,seats\nv,Dom,POINT(6.9 50.9),12\n",
    parquet(user=["a", "b"], venue=[1, 2], category=[["x"], []]),
    xlsx(Sheet=[["user", "venue"], [1, 2]]),
]
damage = st.tuples(st.floats(0, 1), st.integers(0, 3), st.binary(max_size=3) | awkward.map(str.encode))


@settings(seeded, max_examples=500)
@given(st.sampled_from(SOUND), st.lists(damage, min_size=1, max_size=4), st.booleans())
def test_a_damaged_file_is_read_or_refused_but_never_crashes(content, changes, skip):
    for place, removed, inserted in changes:
        at = int(place * len(content))
        content = content[:at] + inserted + content[at + removed :]
    with suppress(InputError):
        dataset = read(content, skip_bad_rows=skip).dataset
        assert any(len(each.rows) for each in dataset.activities) or dataset.venues or dataset.taxonomy

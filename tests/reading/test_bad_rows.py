import csv
from datetime import UTC, datetime, timedelta

import pytest

from tests.reading.files import activity, read, rows
from venuerec.domain.errors import InputError

MESSY = """Title

user,venue,time,note
u1,v1,2012-04-13,"two
lines"

,v2,2012-04-13
u3,v3,=1+1
u4,v4,2012-04-13,a,b
u5,"v5,2012-04-13
u6,v6,2012-04-13,"fine, really"
user,venue,time,note
u7,v7,
"""


def test_bad_rows_are_listed_by_true_line_column_and_reason():
    with pytest.raises(InputError) as failure:
        read(MESSY)
    assert failure.value.cause.splitlines() == [
        "file has bad rows:",
        "  line 7, column user: the value is empty",
        "  line 8, column time: '=1+1' is not a time",
        "  line 9: the row has 5 fields, not 4",
        "  line 10: the row has a quotation mark that is never closed",
        "  line 13, column time: the value is missing, unlike in other rows",
    ]
    assert "--skip-bad-rows" in failure.value.remedy


def test_skipping_keeps_the_rest_and_counts_every_row(tmp_path):
    reading = read(MESSY, skip_bad_rows=True)
    [kept] = reading.dataset.activities
    assert kept.rows["user_id"].tolist() == ["u1", "u6"]
    assert list(kept.rows["venue_id"].cat.categories) == ["v1", "v6"]
    assert (kept.rows_read, kept.skipped["repeats the header"], len(reading.rejects)) == (8, 1, 5)
    reading.rejects.save(tmp_path / "rejects.csv")
    saved = list(csv.DictReader((tmp_path / "rejects.csv").read_text("utf-8").splitlines()))
    assert [row["line"] for row in saved] == ["7", "8", "9", "10", "13"]
    assert (saved[1]["value"], saved[1]["row"]) == ("'=1+1", "u3,v3,=1+1,")


def test_one_blank_id_deep_in_a_large_file():
    content = "user,venue\n" + "someone,somewhere\n\n" * 300_000 + "someone, \n"
    with pytest.raises(InputError, match="line 600002, column venue: the value is empty"):
        read(content)


def test_only_the_first_bad_rows_are_listed():
    with pytest.raises(InputError) as failure:
        read("user,venue\n" + "u,\n" * 50)
    assert failure.value.cause.splitlines()[-2:] == [
        "  line 11, column venue: the value is empty",
        "  and more",
    ]


def test_a_file_whose_rows_are_all_skipped_fails():
    with pytest.raises(InputError, match=r"Every row of file was skipped \(venue is empty: 2\)"):
        read("user,venue\na,\nb,\n", skip_bad_rows=True)


def test_a_stray_quote_does_not_swallow_rows():
    content = 'user\tvenue\tname\n1\ta\t"Joe\n2\tb\t12" pizza\n3\tc\t"Al" Bar\n4\td\t"Last'
    assert [row[0] for row in rows(content, skip_bad_rows=True)] == ["2", "3"]
    assert activity(content, skip_bad_rows=True).rows_read == 4


def test_a_broken_first_line_of_a_file_without_a_header_is_reported():
    with pytest.raises(InputError, match="line 1: the row has a quotation mark"):
        read('1,"10,2\n1,11,2\n2,10,3\n')


def test_bad_json_lines():
    with pytest.raises(InputError, match=r"line 3: the row is not valid JSON\n  line 4, column venue"):
        read('{"user": 1, "venue": 2}\n\n{"user": 1,\n{"user": 1, "venue": null}\n{"user": 1, "venue": 3}')


def test_a_time_more_than_a_day_ahead_is_a_bad_row():
    soon, late = (datetime.now(UTC) + timedelta(hours=hours) for hours in (23, 25))
    content = f"user,venue,time\na,zone,{soon.isoformat()}\nb,typo,{late.isoformat()}\n"
    with pytest.raises(InputError, match=r"line 3, column time: .* is more than a day in the future"):
        read(content)
    assert [row[1] for row in rows(content, skip_bad_rows=True)] == ["zone"]

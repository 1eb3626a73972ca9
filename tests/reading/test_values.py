import pytest

from tests.reading.files import activity, parquet, read, rows, xlsx
from venuerec.domain.errors import InputError
from venuerec.loaders.reading.formats import delimited


def times(*cells, **options):
    return [row[2] for row in rows("user\tvenue\ttime\n" + "".join(f"u\tv\t{c}\n" for c in cells), **options)]


def counts(*cells, separator="\t", **options):
    lines = (separator.join(["u", "v", f'"{cell}"']) for cell in cells)
    return [
        row[3] for row in rows("\n".join([separator.join(["user", "venue", "count"]), *lines]), **options)
    ]


SPELLINGS = [
    "2012-04-13T18:00:09",
    "2012-04-13 18:00:09Z",
    "2012-04-13 20:00:09+02:00",
    "2012-04-13 12:30:09 -0530",
    "2012-04-13 18:00:09.000000000 UTC",
    "2012/4/13 18:00:09",
    "20120413T180009Z",
    "20120413180009",
    "1334340009",
    "1334340009.0",
    "1334340009000",
    "1334340009000000",
    "Fri Apr 13 18:00:09 +0000 2012",
    "Fri Apr 13 14:00:09 -0400 2012",
    "Fri, 13 Apr 2012 18:00:09 GMT",
    "Fri Apr 13 2012 20:00:09 GMT+0200 (CEST)",
    "April 13, 2012 6:00:09 PM",
    "13-Apr-12 18:00:09",
    "13.04.2012 18:00:09",
    "13/04/2012 18:00:09",
]


@pytest.mark.parametrize("cell", [*SPELLINGS, "4/13/12 6:00:09 pm", "41012.75010417"])
def test_spellings_of_a_time(cell):
    assert times(cell) == ["2012-04-13T18:00:09"]


def test_spellings_may_be_mixed():
    assert set(times(*SPELLINGS)) == {"2012-04-13T18:00:09"}


def test_microseconds_midnight_and_noon():
    assert times("2012-04-13T18:00:09.123456", "1334340009123456", "1334340009.5") == [
        "2012-04-13T18:00:09.123456",
        "2012-04-13T18:00:09.123456",
        "2012-04-13T18:00:09.500000",
    ]
    assert times("4/13/2012 12:05 AM", "4/13/2012 12:05 PM") == ["2012-04-13T00:05:00", "2012-04-13T12:05:00"]


@pytest.mark.parametrize(
    "cell",
    [
        "2012-02-30",
        "Thu Feb 30 18:00:09 +0000 2012",
        "2012-04-13 25:00",
        "0000-00-00",
        "1.33434E+09",
        "18:00",
        "-5",
    ],
)
def test_impossible_times_are_bad_rows(cell):
    with pytest.raises(InputError, match=r"line 3, column time: .* is not a time"):
        times("2012-04-13", cell)


def test_the_time_zone_applies_to_times_without_one():
    cells = "2012-01-01 12:00", "2012-07-01 12:00", "2012-07-01 12:00Z", "1341144000"
    assert [time[11:13] for time in times(*cells, timezone="Europe/Berlin")] == ["11", "10", "12", "12"]


@pytest.mark.parametrize(
    ("heading", "hour"), [("utcTimestamp", "12"), ("time (UTC)", "12"), ("time (UTC+2)", "10")]
)
def test_a_heading_may_say_that_times_are_utc(heading, hour):
    [row] = rows(f"user,venue,{heading}\nu,v,2012-07-01 12:00\n", timezone="Europe/Berlin")
    assert row[2] == f"2012-07-01T{hour}:00:00"


def test_a_databases_null_is_no_name_or_category():
    content = "user,venue,venue_name,category\n1,v,\\N,\\N\n2,v,\\N,\\N\n3,v,Dom,\\N\n"
    [venue] = read(content).dataset.venues
    assert (venue.name, venue.categories) == ("Dom", ())


def test_hours_that_the_clocks_skip_or_repeat():
    assert times("2012-03-25 02:30", "2012-10-28 02:30", timezone="Europe/Berlin") == [
        "2012-03-25T01:30:00",
        "2012-10-28T00:30:00",
    ]


def test_day_or_month_first_is_never_guessed():
    with pytest.raises(InputError, match=r"03/04/2012 could have.*--day-first or --month-first"):
        times("03/04/2012", "05/04/2012")
    with pytest.raises(InputError, match="13/04/2012 has the day first and 04/14/2012 the month"):
        times("13/04/2012", "04/14/2012")
    assert times("03/04/2012", day_first=True) == times("03.04.2012") == ["2012-04-03T00:00:00"]
    assert times("03/04/2012", day_first=False) == ["2012-03-04T00:00:00"]


def test_a_row_in_a_later_block_settles_a_doubt(monkeypatch):
    monkeypatch.setattr(delimited, "PIECE_LENGTH", 20)
    assert times(*["03/04/2012"] * 9, "03/14/2012")[:9] == ["2012-03-04T00:00:00"] * 9
    assert counts(*["1,234"] * 9, "2,5") == [1.234] * 9 + [2.5]


def test_date_and_time_of_day_in_two_columns():
    assert rows("user,venue,date,time\nu,v,13/04/2012,18:00\n")[0][2] == "2012-04-13T18:00:00"
    with pytest.raises(InputError, match="make no time"):  # rather than 1800 seconds into 1970
        read("user,venue,date,time\nu,v,13/04/2012,1800\n")


def test_dates_only():
    assert activity("user,venue,date\nu,v,2012-04-13\n", timezone="Europe/Berlin").dates_only
    assert not activity("user,venue,date\nu,v,2012-04-13\nu,v,2012-04-13 08:00\n").dates_only


def test_spellings_of_a_number():
    assert counts("2", "2.5", "2,5", "1,234.5", "1.234,5", "1 234", "1e3", "0") == [
        2, 2.5, 2.5, 1234.5, 1234.5, 1234, 1000, 0,
    ]  # fmt: skip


def test_one_point_two_three_four():
    assert counts("1.234", separator=",") == counts("1,234", separator=";") == [1.234]
    assert counts("1,234", "1,234,567") == [1234, 1234567]
    for cell, separator in [("1,234", ","), ("1.234", ";")]:
        with pytest.raises(InputError, match="--decimal"):
            counts(cell, separator=separator)
    assert counts("1.234", separator=";", decimal=",") == [1234]


def test_a_chosen_decimal_comma_is_for_text_alone():
    lines = '{"user": "u", "venue": "v", "count": %s}\n{"user": "u", "venue": "w", "count": %s}'
    for content, expected in [
        (lines % ("1.234", '"2,5"'), [1.234, 2.5]),
        (lines % ('"1.234"', '"2,5"'), [1234, 2.5]),
        (parquet(user=["u", "u"], venue=["v", "w"], count=[1.234, 2.5]), [1.234, 2.5]),
        (xlsx(sheet=[["user", "venue", "count"], ["u", "v", 1.234], ["u", "w", "2,5"]]), [1.234, 2.5]),
    ]:
        assert [row[3] for row in rows(content, decimal=",")] == expected


@pytest.mark.parametrize("cell", ["-1", "inf", "1e999", "1e300", "many", "1,23,4"])
def test_impossible_counts_are_bad_rows(cell):
    with pytest.raises(InputError, match="line 3, column count"):
        counts("1", cell)


def test_bare_rows_are_tallied():
    for content in ("user,venue\nu,v\nu,v\n", "user,venue,time\nu,v,\nu,v,\n"):
        assert rows(content) == [("u", "v", None, 1)] * 2
        assert activity(content).tallied


def test_an_id_alone_makes_a_check_in():
    table = activity("checkin_id,user,venue,time\nc1,u,v,\n\\N,u,v,2012-04-13\n").rows
    assert table["total"].isna().all()
    assert table["checkin_id"].isna().tolist() == [False, True]


def test_min_rating_applies_to_counts_where_there_are_no_ratings():
    content = "user,venue,visits\nu,a,5\nu,b,3.5\nu,c,-1\nu,d,4\n"
    assert [row[1] for row in rows(content, min_rating=4)] == ["a", "d"]
    assert activity(content, min_rating=4).skipped == {"rated below 4": 2}
    with pytest.raises(InputError, match=r"Every row .* skipped \(rated below 6: 4\)"):
        read(content, min_rating=6)


def test_event_weights():
    content = "id,user,venue,event\n1,u,v,view\n2,u,v,LIKE\n2,u,v,like\n3,u,v,dislike\n"
    weighed = activity(content, event_weights={"view": 1, "like": 3})
    assert weighed.rows["total"].tolist() == [1, 3]
    assert (weighed.tallied, weighed.replaced, weighed.rows_read) == (True, 1, 4)

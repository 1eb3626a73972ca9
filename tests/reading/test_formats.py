import bz2
import gzip
import io
import json
import lzma
import sys
from datetime import datetime
from zoneinfo import ZoneInfo

import pandas as pd
import pyarrow as pa
import pytest

from tests.reading.files import EXAMPLE, file, ods, parquet, read, rows, venues, xlsx, zipped
from venuerec.domain.errors import InputError
from venuerec.domain.records import Category
from venuerec.loaders.reading.dataset import read_dataset
from venuerec.loaders.reading.options import ReadOptions
from venuerec.loaders.reading.table import Upload, read_table

TEXT = EXAMPLE.read_text("utf-8")
FRAME = pd.read_csv(EXAMPLE, sep=";", decimal=",", dtype={"USERID": str}, parse_dates=["CHECKIN_DATE"])


def test_the_example():
    reading = read_dataset([EXAMPLE])
    [activity] = reading.dataset.activities
    table = activity.rows
    assert (activity.rows_read, len(table), table["checkin_id"].nunique()) == (54, 54, 52)
    assert sorted(table["user_id"].cat.categories) == ["007", "12", "31", "44", "7"]
    assert list(map(str, table.dtypes)) == ["category", "category", "str", "int64", "float64"]
    assert table["total"].isna().all()
    assert not activity.tallied
    brewery = reading.dataset.venues[3]
    assert brewery.name == 'Brauhaus "Zum Anker"; Altstadt'
    assert (brewery.categories, brewery.location) == (("Nightlife Spot",), (50.939, 6.961))
    assert brewery.attributes == {"city": "Köln"}
    assert "separated by semicolons" in reading.notes[0]


SAVED = {
    "commas": FRAME.to_csv(index=False),
    "with an index": FRAME.to_csv(),
    "tabs": FRAME.to_csv(index=False, sep="\t"),
    "bars": FRAME.to_csv(index=False, sep="|"),
    "spaces": FRAME.to_csv(index=False, sep=" "),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "crlf": TEXT.replace("\n", "\r\n"),
    "cr": TEXT.replace("\n", "\r"),
    "no last line end": TEXT.rstrip(),
    "empty rows": TEXT.replace("\n", "\n\n;;;;;;;;\n \n"),
    "title": "Check-ins, May 2012\nExported:;2012-06-01\n\n" + TEXT,
    "excel hint": "sep=;\n" + TEXT,
    "spaces after separators": TEXT.replace(';"', '; "'),
    "trailing separators": TEXT.replace("\n", ";\n"),
    "gzip": gzip.compress(TEXT.encode()),
    "bzip2": bz2.compress(TEXT.encode()),
    "xz": lzma.compress(TEXT.encode()),
    "zip": zipped(
        {"a/README.txt": "Hello", "__MACOSX/._c.csv": "\0", "a/c.csv.gz": gzip.compress(TEXT.encode())}
    ),
    "parquet": FRAME.to_parquet(),
    "json lines": FRAME.to_json(orient="records", lines=True, date_format="iso"),
    "json": FRAME.to_json(orient="records", indent=2, date_format="iso"),
    "xlsx": xlsx(Notes=[["Hello"]], Data=[["May 2012"], [], list(FRAME), *FRAME.to_numpy().tolist()]),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_gives_the_same_tables(form):
    assert rows(SAVED[form]) == rows(TEXT)
    assert venues(SAVED[form]) == venues(TEXT)


@pytest.mark.parametrize("name", ["Café", "Straße", "Joe’s", "Ærø", "Señor £5", "À l’été"])
@pytest.mark.parametrize(
    ("encoding", "reported"),
    [
        ("utf-8", "utf-8"),
        ("utf-8-sig", "utf-8"),
        ("utf-16", "utf-16"),
        ("utf-16-le", "utf-16"),
        ("cp1252", "1252"),
    ],
)
def test_one_accent_far_down_comes_out_right(name, encoding, reported):
    text = "venue_id,name\n" + "".join(f"{number},Bar\n" for number in range(9_000)) + f"v,{name}\n"
    table = read_table(file(text.encode(encoding)))
    assert (table.header[0], table.cells("name")[-1]) == ("venue_id", name)
    assert reported in table.description.lower()


def test_a_named_encoding_is_used_and_a_wrong_one_is_reported():
    content = "user,venue\nŁukasz,1\n".encode("cp1250")
    assert rows(content, encoding="cp1250")[0][0] == "Łukasz"
    with pytest.raises(InputError, match=r"not utf-8 text.*--encoding"):
        read(content, encoding="utf-8")


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SAVED["gzip"])))
    [activity] = read_dataset(["-"]).dataset.activities
    assert (activity.name, len(activity.rows)) == ("standard input", 54)


def test_each_file_of_an_archive_is_read():
    dataset = read(
        zipped(
            {
                "a.csv": "user,venue\n1,2\n",
                "licensed_bars.csv": "venue_id,name\n2,Bar\n",
                "LICENSE.txt": "MIT",
            }
        )
    ).dataset
    assert [activity.name for activity in dataset.activities] == ["file/a.csv"]
    assert dataset.venues[0].name == "Bar"


IDS = ["007", "7", "nan", "NA", "null", "1e5", "a/b", "Köln 1", "#1", "7.0", "True"]


@pytest.mark.parametrize(
    "content",
    [
        "user,venue\n" + "".join(f" {id_} ,{id_}\n" for id_ in IDS),
        "\n".join(json.dumps({"user": id_, "venue": id_}) for id_ in IDS),
        parquet(user=IDS, venue=IDS),
        xlsx(Sheet=[["user", "venue"], *zip(IDS, IDS, strict=True)]),
    ],
    ids=["csv", "json lines", "parquet", "xlsx"],
)
def test_ids_are_text_exactly_as_given(content):
    assert [row[:2] for row in rows(content)] == list(zip(IDS, IDS, strict=True))


def test_integers_mean_their_digits():
    assert (
        rows('{"user": 123456789012345678901234567890, "venue": 7}')[0][0] == "123456789012345678901234567890"
    )
    assert rows('{"user": 7.0, "venue": "7.0"}')[0][:2] == ("7", "7.0")
    assert rows(parquet(user=[2**62 + 1], venue=[1e15]))[0][:2] == (str(2**62 + 1), "1000000000000000")
    assert rows(xlsx(Sheet=[["user", "venue"], [7, 123456789012345]]))[0][:2] == ("7", "123456789012345")


@pytest.mark.parametrize(
    "content",
    [
        xlsx(Sheet=[["user", "venue"], [2**62 + 1, 1]]),
        parquet(user=[float(2**62)], venue=[1]),
        "user,venue\n1.23457E+17,1\n",
    ],
    ids=["xlsx", "parquet", "csv saved by Excel"],
)
def test_an_id_that_was_rounded_is_a_bad_row(content):
    with pytest.raises(InputError, match="has lost digits"):
        read(content)


def test_parquet_times_keep_their_zone():
    times = pa.array([datetime(2012, 5, 1, 12, tzinfo=ZoneInfo("Europe/Berlin"))])
    assert (
        rows(parquet(user=[1], venue=[2], time=times), timezone="Asia/Tokyo")[0][2] == "2012-05-01T10:00:00"
    )


def test_json_keys_may_be_nested_or_come_late():
    lines = [{"user": {"id": 1}, "venue": {"id": 2}}, {"user": {"id": 1}, "venue": {"id": 3, "name": "Bar"}}]
    assert venues("\n".join(map(json.dumps, lines)))["3"].name == "Bar"


def test_a_json_attribute_does_not_replace_the_venues_own_field():
    venue = venues(venues='[{"id": "v", "name": "Dom", "attributes": {"name": "old", "city": "Köln"}}]')["v"]
    assert (venue.name, venue.attributes) == ("Dom", {"name": "old", "city": "Köln"})


def test_a_lone_json_object_is_not_taken_for_a_wrapper_of_its_categories():
    lone = (
        '{"id": "v", "name": "Dom", "lat": 50.9, "lng": 6.9, "categories": [{"id": "c", "name": "Church"}]}'
    )
    assert [(venue.id, venue.categories) for venue in venues(venues=lone).values()] == [("v", ("Church",))]
    tree = '{"id": "t", "name": "Travel", "categories": [{"id": "p", "name": "Pier"}]}'
    assert read(categories=tree).dataset.taxonomy[-1] == Category("p", "Pier", ("Travel",))


def test_geojson():
    point = {"type": "Point", "coordinates": [6.9, 50.9]}
    feature = {"type": "Feature", "id": "v1", "geometry": point, "properties": {"name": "Dom"}}
    venue = venues(json.dumps({"type": "FeatureCollection", "features": [feature]}))["v1"]
    assert (venue.name, venue.location) == ("Dom", (50.9, 6.9))


def test_a_workbook_with_several_tables_needs_a_sheet():
    workbook = xlsx(May=[["user", "venue"], [1, 2]], June=[["user", "venue"], [3, 4]])
    with pytest.raises(InputError, match="'May', 'June' with --sheet"):
        read(workbook)
    assert rows(workbook, sheet="June") == [("3", "4", None, 1)]


def test_a_sheet_keeps_its_row_numbers():
    table = read_table(file(xlsx(Sheet={"C4": "a", "D4": "b", "C5": 1, "D5": 2, "C8": 3})))
    assert (table.cells("a"), table.lines.tolist()) == (["1", "3"], [5, 8])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\n \n", "is empty"),
        ("user,venue\n", "has no rows"),
        (SAVED["gzip"][:-20], "cannot be unpacked"),
        (SAVED["zip"][:-20], "cannot be unpacked"),
        (SAVED["xlsx"][:50] + SAVED["xlsx"][2000:], "cannot be"),
        (SAVED["parquet"][:-20], "cannot be read as Parquet"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "not a table"),
        ('[{"user": 1,', "not valid JSON"),
        ('{"venues": [{"id": 2}], "checkins": [{"user": 1, "venue": 2}]}', "several lists: venues, checkins"),
        ("sep=§\nuser§venue\n1§2\n", "no header|header or data|no user"),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_be_used_says_why(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: No such file"):
        read_dataset([tmp_path / "absent.csv"])


def test_any_table():
    table = read_table(file("Books;;\n\ntitle;price;title\nEmma;1.234,50;x\n\nUlysses;n/a\n"))
    assert table.header == ["title", "price", "title (2)"]
    assert (table.lines.tolist(), table.cells("title (2)")) == ([4, 6], ["x", ""])
    assert table.values("price") == [1234.5, None]
    assert read_table(file("a,b\nc,d\n"), ReadOptions(header=False)).cells("1") == ["a", "c"]
    with pytest.raises(InputError, match="more than 1 rows"):
        read_table(file("a,b\n1,2\n3,4\n"), max_rows=1)


@pytest.mark.parametrize(
    "content",
    [
        EXAMPLE.with_name("totals.xls").read_bytes(),
        ods([("user", "venue", "count"), ("007", "Köln 1", 2), (7, "v", 1.5)]),
    ],
    ids=["xls", "ods"],
)
def test_other_workbooks_are_read_unless_a_stranger_sends_them(content):
    assert rows(content) == [("007", "Köln 1", None, 2), ("7", "v", None, 1.5)]
    with pytest.raises(InputError, match="Save it as xlsx or CSV"):
        read_table(Upload("sent", content, max_bytes=2**20))

import csv
import io
import json
import os
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet
import pytest

from tests.exporting.awkward import fill
from tests.support import dump, load_files, load_text, totals
from venuerec.cypher import scan
from venuerec.cypher.reset import reset_store
from venuerec.cypher.venues import describe_venues
from venuerec.domain.errors import UnavailableError
from venuerec.domain.records import VenueFacts
from venuerec.loaders.exporting import tables


def rows_of(result):
    return list(csv.DictReader(io.StringIO(result.stdout_bytes.decode(), newline="")))


def counts(graph_dump):
    return {key[1:]: value["count"] for key, value in graph_dump.items() if key[0] == "VISITED"}


@pytest.mark.parametrize(
    ("of_checkins", "of_venues"),
    [("csv", "csv"), ("semicolon", "semicolon"), ("parquet", "parquet"), ("csv", "geojson")],
)
def test_checkins_and_venues_load_back_the_same(graph, driver, cli, monkeypatch, of_checkins, of_venues):
    monkeypatch.setattr(scan, "PAGE", 7)
    monkeypatch.setattr(tables, "BLOCK_CELLS", 60)
    fill(graph)
    before = dump(driver)
    cli("export", "checkins", "checkins", "--format", of_checkins)
    cli("export", "venues", "-o", "venues", "--format", of_venues)
    assert load_files(graph, "checkins", venues=["venues"]).new == 0
    assert dump(driver) == before
    reset_store(graph)
    load_files(graph, "checkins", venues=["venues"])
    assert dump(driver) == before


def test_mahout_rows_load_back_with_the_same_counts(graph, driver, cli):
    fill(graph)
    before = counts(dump(driver))
    cli("export", "checkins", "pairs.csv", "--format", "mahout")
    assert "\n-5,-5," in Path("pairs.csv").read_text(encoding="utf-8")
    reset_store(graph)
    load_files(graph, "pairs.csv")
    assert counts(dump(driver)) == before


def test_mahout_refuses_a_user_who_would_be_a_comment(graph, cli):
    load_text(graph, totals({"#1": ["a"]}))
    assert "'#1'" in cli("export", "checkins", "--format", "mahout", ok=False).stderr


def test_added_logs_are_part_of_the_total(graph, cli):
    load_text(graph, totals({"u": {"a": 2}}))
    load_text(graph, "user_id,venue_id\nu,a\nu,b\n", choice="add")
    assert cli("export", "checkins").stdout == "user_id,venue_id,checkin_id,time,count\nu,a,,,3\nu,b,,,1\n"


def test_a_spreadsheet_gets_text_and_decimal_commas(graph, cli):
    describe_venues(graph, [VenueFacts("v", "=1+1", ("Café",), location=(50.5, -6.25))])
    lines = cli("export", "venues", "--format", "semicolon").stdout_bytes.decode().splitlines()
    assert lines == [
        "\ufeffvenue_id;name;category;category_id;latitude;longitude;travel;hidden;closed;everyday;hours",
        "v;'=1+1;Café;;50,5;-6,25;;;;;",
    ]


def test_an_attribute_of_several_types_is_text(graph, cli):
    values = [2, True, "cheap"]
    describe_venues(graph, [VenueFacts(str(n), attributes={"price": v}) for n, v in enumerate(values)])
    cli("export", "venues", "venues.geojson")
    features = json.loads(Path("venues.geojson").read_bytes())["features"]
    assert [feature["properties"]["price"] for feature in features] == ["2", "true", "cheap"]


def test_visits_flag_travel_and_leave_out_what_is_private_or_hidden(graph, cli):
    visits = {"a": {"bar": 2, "bus": 9, "flat": 1, "den": 10, "shut": 1}, "b": {"bar": 1.5, "flat": 1}}
    venues = (
        "venue_id,category,hidden,city\nbar,Bar,,Köln\nbus,Bus Station,,\nflat,Residence,,\nshut,,true,\n"
    )
    load_text(graph, totals(visits), venues=venues)
    assert cli("export", "visits").stdout.splitlines() == [
        "user_id,venue_id,count,last_visit,name,category,latitude,longitude,travel,visitors,checkins,city",
        "a,bar,2,,,Bar,,,false,2,3.5,Köln",
        "b,bar,1.5,,,Bar,,,false,2,3.5,Köln",
        "a,bus,9,,,Bus Station,,,true,1,9,",
    ]
    assert cli("export", "visits", "--min-users", 2, "--format", "mahout").stdout == "a,bar,2\nb,bar,1.5\n"
    assert cli("export", "visits", "--min-checkins", 9, "--format", "mahout").stdout == "a,bus,9\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["checkins", "out.xlsx"], "End it in .csv or .parquet"),
        (["checkins", "out.geojson"], "End it in .csv or .parquet"),
        (["venues", "--format", "parquet"], "needs a file"),
        (["venues", "missing/out.csv"], "out.csv: No such file"),
    ],
)
def test_a_wrong_destination_is_explained(cli, arguments, message):
    assert message in cli("export", *arguments, ok=False).stderr
    assert not list(Path().iterdir())


@pytest.mark.parametrize("name", ["old.csv", "old.parquet"])
def test_a_failure_leaves_the_old_file(tmp_path, name):
    def rows():
        yield [1]
        raise UnavailableError("Neo4j went away.")

    (path := tmp_path / name).write_text("precious")
    with pytest.raises(UnavailableError):
        tables.write_table(pa.schema({"n": pa.int64()}), rows(), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["precious"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has neither modes nor free symbolic links")
def test_a_replaced_file_keeps_its_links_and_stays_private(tmp_path):
    (target := tmp_path / "target.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(target)
    tables.write_table(pa.schema({"n": pa.int64()}), [[1]], link)
    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (True, "n\n1\n", 0o600)


def test_everyone_gets_the_list_that_they_would_get_alone(example, cli):
    rows = rows_of(cli("recommend", "--all", "-n", 2))
    cli("recommend", "--all", "-n", 2, "-o", "all.parquet")
    typed = pyarrow.parquet.read_table("all.parquet").to_pylist()
    assert [row["venue_id"] for row in rows] == [row["venue_id"] for row in typed]
    users = {row["user_id"] for row in typed}
    assert len(users) == 5
    for user in users:
        items = json.loads(cli("recommend", user, "-n", 2, "--json").stdout)["items"]
        assert [
            (row["rank"], row["venue_id"], row["score"], row["because"])
            for row in typed
            if row["user_id"] == user
        ] == [
            (rank, item["venue_id"], item["score"], [own["venue_id"] for own in item["because"]])
            for rank, item in enumerate(items, 1)
        ]

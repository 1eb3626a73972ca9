import csv
import json

import pytest
from click.testing import CliRunner

from venuerec.app.cli import main

BOOKS = """\
title,pages,price,genres,cover
=Emma,100,10.5,novel|romance,soft
$a^$ & <b>,300,20.5,novel,soft
Ulysses,500,,epic|novel,hard
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*options, table=BOOKS):
        (tmp_path / "books.csv").write_text(table, encoding="utf-8")
        arguments = ["similarity-map", "books.csv", *options]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return run


def first_row(result):
    return json.loads(result.stdout)["dissimilarity"][0]


def test_json_has_the_matrix_and_points_in_row_order(run):
    result = run("--json")
    document = json.loads(result.stdout)
    assert first_row(result) == pytest.approx([0, (2 * 0.625**0.5 + 0.5) / 4, (1 + 2 / 3 + 1) / 3])
    assert [len(point) for point in document["points"]] == [2, 2, 2]
    assert [column["type"] for column in document["columns"]] == ["name", "number", "number", "tags", "label"]
    assert "price: number, 1 missing" in result.stderr


def test_the_table_names_each_row(run):
    assert [line.split()[0] for line in run().stdout.splitlines()] == ["row", "=Emma", "$a^$", "Ulysses"]


def test_types_weights_and_orders_can_be_set(run):
    options = "--type pages=label --type genres=ignore --weight price=0 --order cover=soft,board,hard"
    assert first_row(run("--json", "--weight", "cover=3", *options.split())) == [0, 0.25, 1]


def test_names_and_labels_may_hold_an_equals_sign(run):
    table = "age,sex (1=f),<b>\n<=18,1,x\n19-64,2,y\n>=65,1,x\n"
    options = ["--order", "age=<=18,19-64,>=65", "--weight", "sex (1=f)=0", "--type", "<b>=ignore"]
    assert first_row(run("--json", *options, table=table)) == [0, 0.5, 1]


def test_the_measure_can_be_chosen(run):
    assert first_row(run("--json", "--measure", "eskin", table="a,b\nx,y\np,q\n")) == pytest.approx([0, 0.5])


@pytest.mark.parametrize(
    "table",
    [
        BOOKS.replace(",", ";").replace(".", ","),
        BOOKS.replace(",,", ",NA,").replace("20.5,novel,soft", "20.5,Novel,\uff33OFT."),
        BOOKS.replace("10.5", "$10.50").replace("20.5", "$20.50"),
    ],
)
def test_a_table_as_people_save_it_gives_the_same_matrix(run, table):
    assert first_row(run("--json", table=table)) == first_row(run("--json"))


@pytest.mark.parametrize(("cells", "expected"), [("red NA", 0), ("red none", 0.5), ("ZA NA", 0.5)])
def test_words_for_no_value_are_missing_unless_they_are_answers(run, cells, expected):
    table = "a,b\n" + "".join(f"x,{cell}\n" for cell in cells.split())
    assert first_row(run("--json", table=table)) == [0, expected]


def test_csv_keeps_names_as_text(run, tmp_path):
    run("-o", "map.csv")
    rows = list(csv.DictReader((tmp_path / "map.csv").read_text().splitlines()))
    assert rows[0]["name"] == "'=Emma"
    assert [[float(row["x"]), float(row["y"])] for row in rows] == json.loads(run("--json").stdout)["points"]


def test_a_picture_keeps_names_as_text(run, tmp_path):
    run("-o", "map.svg", "--colour", "cover")
    picture = (tmp_path / "map.svg").read_text(encoding="utf-8")
    assert ">$a^$ &amp; &lt;b&gt;<" in picture
    assert ">hard<" in picture


@pytest.mark.parametrize(
    ("options", "table", "cause"),
    [
        ("-o books.csv", BOOKS, "overwrite"),
        ("-o map.doc", BOOKS, "End it in"),
        ("-o nowhere/map.csv", BOOKS, "Check the path"),
        ("-o map.png --colour size", BOOKS, "no column 'size'"),
        ("--weight pages", BOOKS, "COLUMN=NUMBER"),
        ("--weight pages=much", BOOKS, "not a valid float"),
        ("--type cover=number", BOOKS, "line 2: 'soft'"),
        ("", "a,b\nx,1\nx,2\nx,3O\ny,4\ny,5\n", "line 4: '3O'"),
        ("", BOOKS + "Total,900,31,,\n", "line 5: this is a row of totals"),
        ("--encoding runes", BOOKS, "not a text encoding"),
        ("", "a,b\nx,y\n", "at least 2 rows"),
        ("", "a,b\n" + "x,y\n" * 5001, "more than 5,000 rows"),
    ],
    ids=range(12),
)
def test_bad_input_is_refused_with_its_cause(run, tmp_path, options, table, cause):
    result = run(*options.split(), table=table)
    assert (result.exit_code > 0, result.stdout) == (True, "")
    assert cause in result.stderr
    assert (tmp_path / "books.csv").read_text(encoding="utf-8") == table


def types(result):
    return [column["type"] for column in json.loads(result.stdout)["columns"]]


def test_the_name_of_a_category_is_compared_and_names_no_row(run):
    result = run("--json", table="CATEGORY_NAME,VENUE_NAME\nCafe,Cup\nCafe,Mug\nPub,Tap\nPark,Green\n")
    assert (first_row(result), json.loads(result.stdout)["names"][0]) == ([0, 0, 1, 1], "Cup")
    assert types(run("--json", table="city_name,size\nUlm,1\nBonn,3\n")) == ["name", "number"]


@pytest.mark.parametrize("last", ["70112", "T6A 0A1"])
def test_a_postcode_is_a_label(run, last):
    table = "postal_code,price\n" + "".join(f"1910{n},{n}\n" for n in range(9)) + f"{last},1\n"
    assert types(run("--json", table=table)) == ["label", "number"]


def test_degrees_have_no_thousands(run):
    result = run("--json", table="name;lat\na;48.201\nb;48,202\nc;48.205\n")
    assert first_row(result) == pytest.approx([0, 0.25, 1])

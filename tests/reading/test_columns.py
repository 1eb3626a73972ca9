import pytest

from tests.reading.files import activity, read, rows, said, venues
from venuerec.domain.errors import InputError

NOON = "2012-04-03T12:00:00"


@pytest.mark.parametrize(
    "header",
    [
        "USERID,VENUEID,utcTimestamp",
        "user id,POI_id,Check-in Time",
        "customer,business_id,date",
        "user_id:token,item_id:token,timestamp:float",
        "uid,item,created_at",
        "# user,location id,Time (UTC)",
    ],
)
def test_usual_headings(header):
    assert rows(f"{header}\nu,v,{NOON}\n") == [("u", "v", NOON, None)]


def test_a_surer_heading_wins():
    content = f"username,user_id,venue,venue_id,local_time,utc_time\nAnn,u,Dom,v,2012-04-03T14:00,{NOON}\n"
    assert rows(content, timezone="Europe/Berlin") == [("u", "v", NOON, None)]
    assert venues(content)["v"].name == "Dom"
    assert "  ignored columns: username, local_time" in read(content).notes


@pytest.mark.parametrize("second", ["customer_id", "user", "user_id"])
def test_two_columns_that_could_be_the_user_are_refused(second):
    content = f"user_id,{second},venue_id\na,b,v\n"
    with pytest.raises(InputError, match=r"could each be the user column.*--columns"):
        read(content)
    assert rows(content, columns={"user": "2"})[0][0] == "b"


def test_unknown_headings_are_not_taken_for_data():
    content = "Kunde,Ort,Anzahl\n1,2,3\n"
    with pytest.raises(InputError, match="no user or venue column among Kunde, Ort, Anzahl"):
        read(content)
    assert rows(content, columns={"user": "kunde", "venue": "Ort", "count": "3"}) == [("1", "2", None, 3)]
    assert rows(content, columns={"user": "1", "venue": "2"}) == [("1", "2", None, 1)]


def test_a_first_row_of_words_could_be_either():
    with pytest.raises(InputError, match=r"header or data.*--no-header"):
        read("ann,cafe\nbob,bar\n")
    assert len(rows("ann,cafe\nbob,bar\n", header=False)) == 2
    assert len(rows("ann,cafe\nann,bar\n")) == 2


def test_a_chosen_column_must_exist():
    with pytest.raises(InputError, match="time=Zeit fits none of the files"):
        read("user,venue\n1,2\n", columns={"time": "Zeit"})


def test_a_column_can_be_left_out():
    content = f"user,venue,time,rating\nu,v,{NOON},4\n"
    assert said(content) == [("v", 4)]
    assert rows(content, columns={"rating": "none"}) == [("u", "v", NOON, None)]


def test_a_bill_beside_a_time_is_no_count():
    assert rows(f"user,venue,time,total\nu,v,{NOON},23.50\n") == [("u", "v", NOON, None)]


def test_a_users_name_and_city_do_not_become_the_venues():
    assert venues("user,venue,name,city\n1,a,Ann,Bonn\n1,b,Ann,Bonn\n2,a,Bob,Ulm\n") == {}
    venue = venues("user,venue,name,city\n1,a,Dom,Köln\n1,b,Bar,Ulm\n2,a,Dom,Köln\n")["a"]
    assert (venue.name, venue.attributes) == ("Dom", {"city": "Köln"})


def test_a_hidden_check_in_does_not_hide_its_venue():
    assert venues("user,venue,hidden\nu,v,true\n") == {}


def test_check_ins_with_an_unknown_user_column_do_not_pass_for_a_catalogue():
    with pytest.raises(InputError, match="no user column"):
        read("Kunde,venue_id,name\n1,v,Dom\n2,v,Dom\n")


def test_tsmc():
    content = "470\tv1\tc1\tArts & Crafts Store\t40.7\t-74.0\t-240\tTue Apr 03 12:00:00 +0000 2012\n"
    assert rows(content) == [("470", "v1", NOON, None)]
    venue = venues(content)["v1"]
    assert (venue.categories, venue.category_ids, venue.location) == (
        ("Arts & Crafts Store",),
        ("c1",),
        (40.7, -74),
    )


@pytest.mark.parametrize("line", [f"0\t{NOON}Z\t30.2\t-97.7\t228", "0,1333454400,3.02e1,-97.7,228,"])
def test_snap(line):
    assert rows(line) == [("0", "228", NOON, None)]
    assert venues(line)["228"].location == (30.2, -97.7)


def test_lightgcn_lines_need_the_option():
    content = "0 1 2 3 4 5\n1\n2 3 \n3 1 2 5 6 7 8\n"
    with pytest.raises(InputError, match="--layout lightgcn"):
        read(content)
    assert [row[:2] for row in rows(content, layout="lightgcn")][4:7] == [("0", "5"), ("2", "3"), ("3", "1")]
    assert activity(content, layout="lightgcn").tallied


def test_an_unknown_layout_asks_for_positions():
    content = f"1,{NOON},2\n"
    with pytest.raises(InputError, match=r"no known layout.*--columns user=1,venue=2"):
        read(content)
    assert rows(content, columns={"user": "1", "time": "2", "venue": "3"}) == [("1", "2", NOON, None)]


AS_MAHOUT_READS_THEM = {
    "1,10,2.5\n2,10,4\n": [("1", "10", None, 2.5), ("2", "10", None, 4)],
    "1\t10\t2.5\n2\t10\t4\n": [("1", "10", None, 2.5), ("2", "10", None, 4)],
    "# c\n\n1,10,2\n#x\n#3,10,1\n\n2,10,4\n": [("1", "10", None, 2), ("2", "10", None, 4)],
    "1,10,2\r\n2,10,4\r\n": [("1", "10", None, 2), ("2", "10", None, 4)],
    "-1,10,2\n": [("-1", "10", None, 2)],
    "1,10, 2\n": [("1", "10", None, 2)],
    "1,10\n2,11\n1,10\n": [("2", "11", None, 1), ("1", "10", None, 1)],
    "1,10,2,1333454400\n": [("1", "10", NOON, 2)],
    "1,10,2\n1,10,5\n": [("1", "10", None, 5)],
    "1,10,2\n1,10,0\n": [("1", "10", None, 0)],
}
READ_DIFFERENTLY = {
    "1;10;2.5\n": [("1", "10", None, 2.5)],
    "1 10 2.5\n": [("1", "10", None, 2.5)],
    "1,10,2\n # c\n \n": [("1", "10", None, 2)],
    "user,item,pref\n1,10,2\n": [("1", "10", None, 2)],
    '\ufeff"1", 4aef5d85,"2",\n': [("1", "4aef5d85", None, 2)],
    "1,10,2,2012-04-03 12:00\n": [("1", "10", NOON, 2)],
    "1,10,,1333454400\n": [("1", "10", NOON, None)],
    "1,10,1333454400\n": [("1", "10", NOON, None)],
    "1,10,2\n1,11,,1333454400\n": [("1", "10", None, 2), ("1", "11", NOON, None)],
}
REFUSED = {
    "1,10,2\n2\t10\t4\n": "line 1",
    "1,10\n2,11,4.5\n": "line 1, column 3: the value is missing",
    "1,10,4.5\n2,11\n": "line 2, column 3: the value is missing",
    "1,10,2\n1,11,3\n1,10,\n": "line 3, column 3: the value is missing",
    "1,10,0\n1,11,-2\n": "line 2, column 3: '-2' is negative",
    "1,10,2,5,foo,bar\n": "no known layout",
    "1,10,NaN\n": "no known layout",
    "# c\n": "is empty",
}


@pytest.mark.parametrize(("content", "expected"), (AS_MAHOUT_READS_THEM | READ_DIFFERENTLY).items())
def test_mahout(content, expected):
    assert rows(content) == expected


@pytest.mark.parametrize(("content", "cause"), REFUSED.items())
def test_mahout_files_that_are_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_only_mahouts_layout_replaces_a_repeated_pair():
    replaced = activity("1,10,2\n1,10,5\n")
    assert (replaced.replaced, replaced.rows_read) == (1, 2)
    assert [row[3] for row in rows("user,item,count\n1,10,2\n1,10,5\n")] == [2, 5]


@pytest.mark.parametrize("heading", ["startTime", "dateTaken", "arrived_at", "unixReviewTime", "order_date"])
def test_other_words_for_the_time_of_a_visit(heading):
    assert rows(f"user,venue,{heading},endTime\nu,v,1333454400,1333460000\n") == [("u", "v", NOON, None)]


def test_such_a_word_gives_way_to_a_date_and_to_what_the_column_holds():
    assert rows("user,venue,date,start_time\nu,v,2012-04-03,12:00\n")[0][2] == NOON
    assert rows(f"user,venue,date,booking_time\nu,v,{NOON},2012-03-01 09:00\n")[0][2] == NOON
    assert rows("user,venue,start\nu,v,Bonn\n") == [("u", "v", None, 1)]
    assert rows(f"user,venue,checkins,start_date\nu,v,7,{NOON}\n")[0][3] == 7
    assert venues(f"venue_id,name,start_date\nv,Fair,{NOON}\n")["v"].name == "Fair"


def test_a_theme_is_a_category():
    assert venues("userID;poiID;poiTheme\nu;3;Transport\n")["3"].categories == ("Transport",)


@pytest.mark.parametrize(
    "time",
    ["12:00:00 +0000 UTC", "14:00:00 +0200 CEST", "09:00:00 -0300 -03", "12:00:00.0 +0000 UTC m=+0.01"],
)
def test_times_as_go_prints_them(time):
    assert rows(f"user,venue,time\nu,v,2012-04-03 {time}\n", timezone="Asia/Tokyo")[0][2] == NOON

"""Files in the shapes that well-known sources give them. All of the data is invented."""

import json

import pyarrow as pa
import pytest
import shapely

from tests.reading.files import activity, parquet, read, rows, said, venues, zipped
from venuerec.domain.categories import CategoryRules
from venuerec.domain.errors import InputError
from venuerec.domain.records import UserFacts, VenueFacts

NOON, EPOCH = "2012-04-03T12:00:00", 1333454400
SQUARE = [[16, 48], [16.2, 48], [16.2, 48.2], [16, 48.2], [16, 48]]


def lines(*objects):
    return "\n".join(map(json.dumps, objects))


def feature(id_, geometry=None, **properties):
    return {"type": "Feature", "id": id_, "geometry": geometry, "properties": properties}


def collection(*features):
    return json.dumps({"type": "FeatureCollection", "features": features})


def closed(content):
    return [venue.closed for venue in venues(content).values()]


def is_travel(venue):
    return CategoryRules().meaning(venue.categories, venue.category_ids).travel


@pytest.mark.parametrize(
    ("id_", "heading", "shut", "open_"),
    [
        ("venue_id", "closed", "true", "no"),
        ("id", "is_closed", True, False),
        ("business_id", "is_open", 0, 1),
        ("business_id", "open", False, True),
        ("fsq_place_id", "date_closed", "2021-03-04", None),
        ("gmap_id", "state", "Permanently closed", "Closed ⋅ Opens 9AM"),
        ("gmap_id", "state", "Permanently closed", "Temporarily closed"),
        ("place_id", "business_status", "CLOSED_PERMANENTLY", "CLOSED_TEMPORARILY"),
    ],
)
def test_each_way_of_saying_closed(id_, heading, shut, open_):
    places = [{id_: "a", "name": "A", heading: shut}, {id_: "b", "name": "B", heading: open_}]
    assert closed(lines(*places)) == [True, False]
    assert closed(parquet(**{id_: ["a", "b"], "name": ["A", "B"], heading: [shut, open_]})) == [True, False]


def test_a_closed_column_of_other_text_is_an_attribute():
    found = venues("venue_id,name,closed\na,A,no\nb,B,Mondays\n")["b"]
    assert (found.closed, found.attributes) == (None, {"closed": "Mondays"})
    with pytest.raises(InputError, match="'Mondays' is neither true nor false"):
        read("venue_id,name,closed\nb,B,Mondays\n", columns={"closed": "closed"})


def test_a_publishers_column_stays_an_attribute_and_can_be_left_out():
    content = "business_id,name,is_open\na,A,0\n"
    assert venues(content)["a"] == VenueFacts("a", "A", closed=True, attributes={"is_open": 0})
    assert venues(content, columns={"closed": "none"})["a"].closed is None


def test_our_own_export_is_not_taken_for_the_source_of_its_attributes():
    header = "venue_id,name,category,category_id,latitude,longitude,travel,hidden,@id,tourism"
    venue = venues(f"{header}\nv,Inn,Pub,,,,,,node/1,hotel\n")["v"]
    assert (venue.categories, venue.attributes) == (("Pub",), {"@id": "node/1", "tourism": "hotel"})


@pytest.mark.parametrize(
    "labels",
    [
        "['Dining > Cafe, Tea House', 'Travel > Hotel']",
        "['Dining > Cafe, Tea House' 'Travel > Hotel']",
        "['Dining > Cafe, Tea House', Travel > Hotel]",
    ],
    ids=["Python", "NumPy", "DuckDB"],
)
def test_foursquare_places_saved_as_csv(labels):
    venue = venues(f'fsq_place_id,name,date_closed,fsq_category_labels,geom\nv,Inn,,"{labels}",x\n')["v"]
    assert venue == VenueFacts("v", "Inn", ("Cafe, Tea House", "Dining", "Hotel", "Travel"), closed=False)


OVERTURE = {
    "version": 1,
    "names": {"primary": "Elm Inn", "common": {"de": "Zur Ulme"}},
    "categories": {"primary": "hotel", "alternate": ["bar"]},
    "taxonomy": {"primary": "hotel", "hierarchy": ["lodging", "hotel"]},
    "operating_status": "permanently_closed",
    "addresses": [{"locality": "Elmford"}],
    "sources": [{"dataset": "meta"}],
}


@pytest.mark.parametrize(
    "content",
    [
        collection(feature("v", {"type": "Point", "coordinates": [2, 3]}, **OVERTURE)),
        "\x1e" + lines(feature("v", {"type": "Point", "coordinates": [2, 3]}, **OVERTURE)),
        parquet(id=["v"], geometry=[shapely.Point(2, 3).wkb], **{key: [v] for key, v in OVERTURE.items()}),
    ],
    ids=["GeoJSON", "GeoJSON sequence", "GeoParquet"],
)
def test_overture(content):
    attributes = {"operating_status": "permanently_closed", "addresses.locality": "Elmford"}
    expected = VenueFacts(
        "v", "Elm Inn", ("hotel", "lodging", "bar"), (), (3, 2), closed=True, attributes=attributes
    )
    assert venues(content) == {"v": expected}


def test_a_parquet_list_of_objects_may_be_empty():
    addresses = pa.array([None, [], [{"city": "Ulm"}, {"city": "Bonn"}], []])
    found = venues(venues=parquet(id=list("abcd"), addresses=addresses))
    assert [venue.attributes for venue in found.values()] == [{}, {}, {"addresses.city": "Ulm"}, {}]


@pytest.mark.parametrize(
    ("tags", "categories", "shut", "travel"),
    [
        ({"tourism": "hotel", "amenity": "bar;cafe"}, ("bar", "cafe", "hotel"), False, True),
        ({"railway": "station"}, ("station",), False, True),
        ({"highway": "bus_stop"}, ("bus_stop",), None, True),
        ({"shop": "bakery", "building": "apartments"}, ("bakery", "shop"), False, False),
        ({"shop": "yes", "building": "yes"}, ("shop",), False, False),
        ({"building": "apartments", "type": "multipolygon"}, ("apartments",), None, False),
        ({"disused:amenity": "pub"}, ("pub",), True, False),
        ({"disused:amenity": "pub", "amenity": "cafe"}, ("cafe",), False, False),
        ({"amenity": "pub", "disused": "yes"}, ("pub",), True, False),
        ({"shop": "vacant"}, ("vacant", "shop"), True, False),
    ],
)
def test_openstreetmap_tags(tags, categories, shut, travel):
    properties = {"@id": "node/1", "name:id": "Cangkir", "name": "Tasse", "name:en": "Cup", **tags}
    venue = venues(collection(feature("node/1", **properties)))["node/1"]
    assert (venue.name, venue.categories, venue.closed, is_travel(venue)) == (
        "Tasse",
        categories,
        shut,
        travel,
    )


def test_openstreetmap_tags_with_ids_of_ones_own():
    found = venues(
        collection(feature("a", amenity="cafe", cuisine="thai;vegan"), feature("b", tourism="hotel"))
    )
    assert [venue.categories for venue in found.values()] == [("cafe",), ("hotel",)]
    assert found["a"].attributes["cuisine"] == ["thai", "vegan"]
    assert venues("id,category,amenity\nv,Gym,sauna\n")["v"].categories == ("Gym",)


def test_check_ins_with_an_amenity_column_are_no_map():
    assert rows("user,venue,amenity\nu,v,cafe\n") == [("u", "v", None, 1)]


def test_overpass_json():
    corners = [{"lon": lon, "lat": lat} for lon, lat in SQUARE]
    park = {"tags": {"leisure": "park"}}
    elements = [
        {"type": "node", "id": 1, "lat": 48.1, "lon": 16.1, "user": "mapper", "timestamp": NOON, **park},
        {"type": "way", "id": 1, "center": {"lat": 48.1, "lon": 16.1}, **park},
        {"type": "way", "id": 2, "geometry": corners, "nodes": [7, 8], **park},
        {"type": "way", "id": 3, "nodes": [10, 11, 12, 13], **park},
        {"type": "relation", "id": 1, "members": [{"type": "way", "ref": 3}], **park},
        *({"type": "node", "id": id_, **corner} for id_, corner in enumerate(corners, 10)),
    ]
    found = venues(json.dumps({"version": 0.6, "osm3s": {}, "elements": elements}))
    assert list(found) == ["node/1", "relation/1", "way/1", "way/2", "way/3"]
    assert {(venue.location, venue.categories) for venue in found.values()} == {((48.1, 16.1), ("park",))}
    with pytest.raises(InputError, match=r"incomplete answer.*timed out"):
        read(json.dumps({"osm3s": {}, "elements": elements, "remark": "runtime error: Query timed out"}))


def test_overpass_csv():
    header = "@type\t@id\t@lat\t@lon\t@user\t@timestamp\tname\tamenity\n"
    found = venues(
        header + "".join(f"{type_}\t1\t48\t16\tmapper\t{NOON}\tEck\tpub\n" for type_ in ("node", "way"))
    )
    assert list(found) == ["node/1", "way/1"]
    assert found["way/1"] == VenueFacts(
        "way/1", "Eck", ("pub",), (), (48, 16), closed=False, attributes={"amenity": "pub"}
    )


@pytest.mark.parametrize(
    "shape",
    [
        shapely.Polygon(SQUARE),
        shapely.MultiPolygon([shapely.Polygon(SQUARE)]),
        shapely.Point(16.1, 48.1).buffer(0.05, quad_segs=500),
        shapely.LineString([(16, 48), (16.1, 48.1), (16.2, 48.2)]),
        shapely.MultiPoint([(16.1, 48.1, 200)]),
        shapely.GeometryCollection([shapely.Point(16.1, 48.1)]),
    ],
    ids=lambda shape: shape.geom_type,
)
def test_any_geometry_gives_a_point_on_it(shape):
    postgis = shapely.to_wkb(shapely.set_srid(shape, 4326), hex=True, include_srid=True)
    for content in (
        collection(feature("v", shape.__geo_interface__, name="Park")),
        f'id,name,geometry\nv,Park,"{shape.wkt}"\n',
        f"id,name,geom\nv,Park,{postgis}\n",
        parquet(id=["v"], name=["Park"], geometry=[shape.wkb]),
    ):
        assert venues(content)["v"].location == pytest.approx((48.1, 16.1), abs=1e-3)


@pytest.mark.parametrize(
    "content",
    [
        collection(feature("v", {"type": "Polygon", "coordinates": [[1]]}, name="Park")),
        'id,name,wkt\nv,Park,"LINESTRING (1e999 2, 3)"\n',
        'id,name,wkt\nv,Park,"GEOMETRYCOLLECTION (CIRCULARSTRING (0 0, 1 1, 2 0))"\n',
    ],
)
def test_a_broken_geometry_costs_only_the_location(content):
    reading = read(content)
    assert reading.dataset.venues == [VenueFacts("v", "Park")]
    assert "  venues left without a location, as it is impossible or 0,0: 1" in reading.notes


def test_a_google_reviewers_name_is_not_the_venues():
    review = lines({"user_id": "1", "name": "Ann Example", "time": EPOCH * 1000, "rating": 4, "gmap_id": "v"})
    assert (said(review), venues(review)) == ([("v", 4)], {})


SWARM_VENUE = {
    "id": "v", "name": "Inn", "location": {"lat": 52.1, "lng": 5.1, "city": "Elmford"}, "closed": True,
    "categories": [{"id": "x", "name": "Hotel"}], "beenHere": {"count": 9},
}  # fmt: skip
SWARM = [
    {"id": "c1", "createdAt": EPOCH, "timeZoneOffset": 120, "venue": SWARM_VENUE, "event": {"name": "Quiz"}},
    {"id": "c2", "createdAt": EPOCH, "timeZoneOffset": 120, "venue": SWARM_VENUE, "event": {"name": "Gig"}},
    {"id": "c3", "createdAt": EPOCH, "timeZoneOffset": 120, "type": "venueless"},
]


@pytest.mark.parametrize(
    ("document", "user"),
    [
        ({"meta": {"code": 200}, "response": {"checkins": {"count": 3, "items": SWARM}}}, "me"),
        ({"count": 3, "items": SWARM}, "me"),
        ([checkin | {"user": {"id": "me"}} for checkin in SWARM], None),
    ],
)
def test_swarm(document, user):
    content = json.dumps(document)
    assert rows(content, user=user) == [("me", "v", NOON, None)] * 2
    assert activity(content, user=user).skipped == {"has no venue": 1}
    expected = VenueFacts(
        "v", "Inn", ("Hotel",), (), (52.1, 5.1), closed=True, attributes={"city": "Elmford"}
    )
    assert venues(content, user=user) == {"v": expected}


def test_the_user_option_is_for_check_ins_that_name_nobody():
    own = f"venue_id,time\nv,{NOON}\n"
    with pytest.raises(InputError, match="--user ID"):
        read(own)
    assert rows(own + own, user="me") == [("me", "v", NOON, None)] * 2
    assert rows(f"v,{NOON}\n", user="me", columns={"venue": "1", "time": "2"}) == [("me", "v", NOON, None)]
    with pytest.raises(InputError, match="--user fits none of the files"):
        read("user,venue\nann,v\n", user="me")


def test_recbole():
    inter = f"user_id:token\titem_id:token\ttimestamp:float\tnum_repeat:float\nu\tv\t{EPOCH}\t3\n"
    assert rows(inter + inter) == [("u", "v", NOON, 3)] * 2
    header = "item_id:token\titem_name:token_seq\tcity:token_seq\tis_open:float\tcategories:token_seq"
    assert venues(f"{header}\nv\tElm Inn\tOld Town\t0\tBars, Hotels\n")["v"] == VenueFacts(
        "v", "Elm Inn", ("Bars", "Hotels"), closed=True, attributes={"city": "Old Town", "is_open": 0}
    )
    film = "item_id:token\tmovie_title:token_seq\tclass:token_seq\n1\tBig Day\tComedy Drama\n"
    assert venues(film)["1"] == VenueFacts("1", "Big Day", ("Comedy", "Drama"))


def test_a_row_labelled_zero_is_no_visit():
    assert rows("user_id:token\titem_id:token\tlabel:float\n1\ta\t1\n1\tb\t0\n1\tc\t-1\n") == [
        ("1", "a", None, 1)
    ]
    assert len(rows("user,venue,label\n1,a,lunch\n1,b,0\n")) == 2


def test_gorse():
    def feedback(kind, value, time=f"{NOON}Z"):
        return {"FeedbackType": kind, "UserId": "u", "ItemId": "v", "Value": value, "Timestamp": time}

    events = [("star", 0), ("star", 3), ("read", 1), ("rating", 0), ("rating", 3)]
    expected = ["like", "like", "view", 3]
    assert said(lines(*(feedback(*event) for event in events))) == [("v", one) for one in expected]
    page = json.dumps({"Cursor": "", "Feedback": [feedback("visit", 0, "0001-01-01T00:00:00Z")]})
    assert rows(page) == [("u", "v", None, 1)]
    item = {"ItemId": "v", "IsHidden": True, "Categories": ["Bar"], "Timestamp": NOON, "Labels": None}
    venue = venues(lines(item))["v"]
    assert (venue.categories, venue.hidden) == (("Bar",), True)


def test_personalize():
    header = "ITEM_ID,USER_ID,TIMESTAMP,EVENT_VALUE,EVENT_TYPE\n"
    ratings = f"{header}a,u,{EPOCH},1.0,RATING\nb,u,{EPOCH},10.0,RATING\n"
    assert said(f"{ratings}c,u,{EPOCH},0.4,Watch\n") == [("a", 1), ("b", 10), ("c", "view")]
    items = f"ITEM_ID,CATEGORY_L1,CATEGORY_L2,CREATION_TIMESTAMP\nv,Food,Cafe|Bakery,{EPOCH}\n"
    assert venues(items)["v"].categories == ("Cafe", "Bakery", "Food")


@pytest.mark.parametrize(
    "members",
    [
        {
            "ratings.dat": f"1::10::4.5::{EPOCH}\n",
            "movies.dat": "10::Day, The: Part 2 (1995)::Comedy|Drama\n11::Night (1996)::Drama\n",
            "users.dat": "1::F::1::10::48067\n",
            "tags.dat": f"1::11::dull::{EPOCH}\n",
        },
        {
            "ratings.csv": f"userId,movieId,rating,timestamp\n1,10,4.5,{EPOCH}\n",
            "movies.csv": 'movieId,title,genres\n10,"Day, The: Part 2 (1995)",Comedy|Drama\n',
            "links.csv": "movieId,imdbId,tmdbId\n10,0114709,862\n",
            "tags.csv": f"userId,movieId,tag,timestamp\n1,11,dull,{EPOCH}\n",
        },
    ],
    ids=["double colons", "csv"],
)
def test_movielens(members):
    archive = zipped(members)
    assert said(archive) == [("10", 4.5)]
    assert venues(archive)["10"] == VenueFacts("10", "Day, The: Part 2 (1995)", ("Comedy", "Drama"))
    assert sum(note.startswith("Passed over") for note in read(archive).notes) == 2
    with pytest.raises(InputError, match="holds tags"):
        read(members.popitem()[1])


def test_double_colons_within_ids_are_no_separator():
    assert rows("fe80::1,shop::2,3\n") == [("fe80::1", "shop::2", None, 3)]


@pytest.mark.parametrize(
    "columns",
    [{}, {"user": "1", "venue": "2", "time": "3"}, {"venue": "1", "latitude": "2", "longitude": "3"}],
)
def test_coordinates_with_no_header(columns):
    checkins, places = f"0\t5\t{EPOCH}.0\n", "5\t45.51\t-122.61\n"
    assert rows(checkins, venues=places, columns=columns) == [("0", "5", NOON, None)]
    assert venues(checkins, venues=places, columns=columns) == {
        "5": VenueFacts("5", location=(45.51, -122.61))
    }


def test_coordinates_with_no_header_could_be_homes():
    with pytest.raises(InputError, match="--venues or --users"):
        read("5\t45.51\t-122.61\n")
    assert read(users="5\t45.51\t-122.61\n").dataset.users == [UserFacts("5", (45.51, -122.61))]
    assert venues(venues="5\t45.51\t-122.61\tJazz Club\tUS\n")["5"].categories == ("Jazz Club",)

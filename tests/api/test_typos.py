"""A name that we do not know is refused, with the nearest that we do."""

import re
from urllib.parse import parse_qsl

import pytest
from hypothesis import given
from hypothesis import strategies as st

from venuerec.app.api.query import _pairs

LIST = "/v1/users/007/recommendations"


def operations(document):
    for path, methods in document["paths"].items():
        if path.startswith("/v1/"):
            yield from ((method, re.sub(r"\{\w+\}", "x", path)) for method in methods)


def test_every_route_refuses_an_unknown_parameter(api):
    routes = list(operations(api.get("/openapi.json").json()))
    assert len(routes) > 30
    for method, path in routes:
        response = api.request(method, path + "?zzz=1")
        assert response.status_code == 422, path
        assert response.json()["detail"].startswith("query.zzz: unknown parameter"), path
    assert api.head(LIST + "?zzz=1").status_code == 422


@pytest.mark.parametrize("path", [LIST, "/v1/venues", "/v1/venues/v02/similar"])
def test_the_nearest_parameter_is_named(client, path):
    typos = {"limit": "n", "exclude_categories": "exclude_category", "catgory": "category", "lat": "near"}
    for typo, meant in (typos | {"category[]": "category", "N": "n", "radius": "radius_km"}).items():
        assert client.get(path, params={typo: "3"}).json()["detail"].endswith(f"the nearest is {meant}.")


def test_what_proxies_add_is_let_through(example, api):
    added = "&_=17&utm_source=a&gclid=b&fbclid=c&_ga=d&X-Amz-Date=e&&"
    for path in (LIST + "?n=2", "/v1/venues?n=2", "/v1/stats?"):
        assert api.get(path + added).raise_for_status().json() == api.get(path).json()
    assert all(api.get(path + "?from=mail").is_success for path in ("/", "/docs", "/healthz"))


@pytest.mark.parametrize(
    ("method", "path", "body", "meant"),
    [
        ("POST", "/v1/checkins", {"userId": "a", "venue_id": "b"}, "user_id"),
        ("POST", "/v1/checkins", [{"user_id": "a", "venue_id": "b", "timestamp": 1}], "time"),
        ("POST", "/v1/recommendations", {"visits": [], "limit": 3}, "n"),
        ("POST", "/v1/recommendations", {"visits": [{"venue_id": "b", "cuont": 3}]}, "count"),
        ("PUT", "/v1/users/a", {"lng": 3}, "longitude"),
        ("PUT", "/v1/venues/b", {"categories": ["Bar"]}, "category"),
        ("PUT", "/v1/experiments/c", {"variants": [{"strategy": "cosine", "wieght": 2}]}, "weight"),
    ],
)
def test_the_nearest_field_is_named(client, method, path, body, meant):
    detail = client.request(method, path, json=body).json()["detail"]
    assert detail.endswith(f"unknown field; the nearest is {meant}.")


def test_no_body_takes_unknown_fields(client):
    document = client.get("/openapi.json").json()
    schemas = document["components"]["schemas"]
    waiting = [one.get("requestBody") for methods in document["paths"].values() for one in methods.values()]
    seen = set()
    while waiting:
        for name in set(re.findall(r"#/components/schemas/([\w-]+)", str(waiting.pop()))) - seen:
            seen.add(name)
            waiting.append(schemas[name])
    assert len(seen) > 5
    objects = [name for name in seen if "properties" in schemas[name]]
    assert [name for name in objects if schemas[name].get("additionalProperties") is not False] == []


@given(
    st.lists(st.sampled_from(["a", "=", "&", "+", "%", "%2C", "%25", "2C", "%26", "%C3%B6", "%ff"])).map(
        "".join
    )
)
def test_a_query_is_split_as_the_standard_library_splits_it(query):
    expected = parse_qsl(query, keep_blank_values=True)
    assert [pair for pair in _pairs(query.encode()) if any(pair)] == [pair for pair in expected if any(pair)]

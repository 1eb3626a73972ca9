"""The services that ours is measured against, as a FastAPI tutorial would write them."""

import os

import neo4j
import orjson
from fastapi import FastAPI, Response

from benchmarks.bench import TUTORIAL

app = FastAPI()
driver = neo4j.GraphDatabase.driver(
    os.environ["NEO4J_URI"], auth=("neo4j", os.environ["NEO4J_PASSWORD"]), notifications_min_severity="OFF"
)
FIXED = [
    {
        "venue_id": f"v{n}",
        "name": "Stadtgarten",
        "category": "Park",
        "latitude": 50.9,
        "longitude": 6.9,
        "score": 0.9,
    }
    for n in range(10)
]


@app.get("/bare/{user}")
async def bare(user: str) -> Response:
    return Response(orjson.dumps({"user_id": user, "items": FIXED}), media_type="application/json")


@app.get("/tutorial/{user}")
def tutorial(user: str) -> Response:
    rows = driver.execute_query(TUTORIAL, id=user, database_="neo4j", routing_="r").records
    items = [{"venue_id": venue, "score": score} for venue, score in rows]
    return Response(orjson.dumps({"items": items}), media_type="application/json")


@app.post("/write")
def write(body: dict[str, str]) -> Response:
    query = "MATCH (user:User {id: $id}) SET user.benchmark = rand()"
    driver.execute_query(query, id=body["user_id"], database_="neo4j")
    return Response(b"{}", media_type="application/json")

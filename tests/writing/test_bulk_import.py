"""A large first load goes through neo4j-admin, and gives the graph that the ordinary way gives."""

import json

import neo4j

from tests.support import EXAMPLE, dump
from venuerec.app.database import local_server
from venuerec.app.settings import Settings
from venuerec.cypher.locks import RANGE, STRIPES
from venuerec.cypher.migrations import STEPS
from venuerec.cypher.store import FORMAT

TOTALS = 'user,venue,count\n007,v02,2.5\n"say ""hi"", ü",v01,3\n\\back\\,new,1\nnobody,unvisited,0\n'
LOCAL = {"NEO4J_URI": None, "VENUEREC_IMPORT_FROM_PAIRS": "1"}


def test_both_ways_give_the_same_graph(graph, driver, cli, tmp_path):
    (tmp_path / "totals.csv").write_text(TOTALS, encoding="utf-8")
    (tmp_path / "bare.csv").write_text("user,venue\nlate,v03\n")
    arguments = ["load", EXAMPLE, "totals.csv", "bare.csv", "--json"]
    cli("travel", "add", "Nightlife Spot")
    ordinary = json.loads(cli(*arguments).stdout)

    env = LOCAL | {"VENUEREC_HOME": str(tmp_path / "home")}
    server = local_server(Settings(home=tmp_path / "home"))
    try:
        cli("travel", "add", "Nightlife Spot", env=env)
        cli("feedback", "scale", 0, 2, env=env)
        result = cli(*arguments, env=env)
        assert "neo4j-admin" in result.stderr
        assert json.loads(result.stdout) | {"target": ""} == ordinary | {"target": ""}
        assert "Nightlife Spot" in cli("travel", "list", env=env).stdout
        assert "from 0 to 2" in cli("feedback", "list", env=env).stdout

        again = cli(*arguments, env=env)
        assert "neo4j-admin" not in again.stderr
        assert json.loads(again.stdout)["loaded"] == 0
        with neo4j.GraphDatabase.driver(
            server.address.uri, auth=("neo4j", server.address.password)
        ) as imported:
            assert dump(imported) == dump(driver)
            marker = "MATCH (s:Venuerec), (l:VenuerecLock) RETURN s.format, s.steps, l.writes / $range - l.id"
            found = imported.execute_query(marker, range=RANGE).records
            assert list(map(tuple, found)) == [(FORMAT, list(STEPS), 1)] * STRIPES
            indexes = "SHOW INDEXES YIELD name WHERE name STARTS WITH 'venuerec' RETURN name ORDER BY name"
            assert imported.execute_query(indexes).records == driver.execute_query(indexes).records
    finally:
        server.stop()

"""A query that takes a lock must wait for its holder, and must not undo the write that it waited for."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import wait_until

LOCK = "(n:VenuerecLock {id: 3})", "writes", 1000, 1001
STRIPE = {"batch": {"stripes": [3], "users": [], "venues": []}}
WAITING = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN status"


@pytest.mark.parametrize(
    ("query", "parameters", "node", "key", "old", "new"),
    [
        ("store/lock_all", {}, *LOCK),
        ("visits/open", STRIPE, *LOCK),
        ("scan/versions", STRIPE, *LOCK),
        ("venues/release", {"stripe": 3, "batch": {"ids": []}}, *LOCK),
        ("files/claim_batch", {"digest": "f", "batch": 1}, "(n:VenuerecFile {id: 'f'})", "done", False, True),
    ],
)
def test_waiting_for_a_lock_loses_no_write(graph, driver, query, parameters, node, key, old, new):
    change = f"MERGE {node} SET n.{key} = $value"
    driver.execute_query(change, value=old)
    with ThreadPoolExecutor() as threads, driver.session() as session, session.begin_transaction() as holder:
        holder.run(change, value=new).consume()
        waiter = threads.submit(graph.run_on_leader, query, **parameters)
        wait_until(lambda: driver.execute_query(WAITING).records)
    waiter.result()
    assert driver.execute_query(f"MATCH {node} RETURN n.{key}").records[0][0] == new

"""Files whose counts are known beforehand, and commands as processes of their own."""

import os
import subprocess
from collections import Counter
from random import Random

from tests.support import VENUEREC, environment

HEADERS = {"timed": "user_id,venue_id,time", "totals": "user_id,venue_id,count", "bare": "user_id,venue_id"}


def write_visits(path, kind, users, seed=0):
    """Each of `u0`, `u1`… visits 20 of the venues `v0` to `v299`. Returns the count of each pair."""
    random = Random(seed)
    counts = Counter(
        {
            (f"u{user}", f"v{venue}"): random.randint(1, 3)
            for user in range(users)
            for venue in random.sample(range(300), 20)
        }
    )
    rows = [HEADERS[kind]]
    for (user, venue), count in counts.items():
        ends = {
            "timed": [f",{2010 + seed}-05-{day + 1:02}T12:00:00Z" for day in range(count)],
            "totals": [f",{count}"],
            "bare": [""] * count,
        }
        rows += (f"{user},{venue}{end}" for end in ends[kind])
    path.write_text("\n".join(rows), encoding="utf-8")
    return counts


def loaded_counts(driver):
    """Of the users that files bring, leaving out the check-ins that were posted."""
    query = """MATCH (user:User)-[visit:VISITED]->(venue) WHERE user.id STARTS WITH 'u'
               RETURN user.id, venue.id, visit.count - size([id IN coalesce(visit.ids, []) WHERE id <> ''])"""
    return +Counter({(user, venue): count for user, venue, count in driver.execute_query(query).records})


def launch(address, *arguments, env=None):
    return subprocess.Popen(
        [VENUEREC, *map(str, arguments)],
        env=os.environ | environment(address) | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def finish(process, status=0):
    """Returns what it printed, which holds neither a traceback nor the driver's notes on its retries."""
    output, _ = process.communicate(timeout=600)
    assert process.returncode == status, output
    assert "Traceback" not in output
    assert "will be retried" not in output
    return output

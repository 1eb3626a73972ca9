"""Clients that keep checking in while something breaks, and the one check made afterwards."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from random import Random
from threading import Event

import httpx

from tests.support import wait_until
from venuerec.cypher.check import find_mismatches


class Traffic:
    """Remembers each request that it sent, as the ids of its check-ins, and whether it was acknowledged."""

    def __init__(self, users=("ada", "bo", "cy", "di"), venues=("v0", "v1", "v2", "v3", "v4")):
        self.users, self.venues = users, venues
        self.acknowledged, self.in_doubt = [], []
        self.statuses = Counter()  # None stands for a broken connection
        self._numbers = count()

    def check_in(self, client, random):
        checkins = [
            {
                "user_id": random.choice(self.users),
                "venue_id": random.choice(self.venues),
                "id": f"post-{next(self._numbers)}",
            }
            for _ in range(random.randint(1, 3))
        ]
        self._send(client, checkins)

    def send_again(self, client):
        """As a caller should, for each request that failed."""
        for _ in range(len(self.in_doubt)):
            self._send(client, self.in_doubt.pop(0))
        assert not self.in_doubt

    def _send(self, client, checkins):
        try:
            status = client.post("/v1/checkins", json=checkins).status_code
        except httpx.TransportError as error:
            print(repr(error))
            status = None
        self.statuses.update([status])
        (self.acknowledged if status == 200 else self.in_doubt).append(checkins)

    @contextmanager
    def flowing(self, client, clients=3, pause=0.05):
        """Check-ins are acknowledged before the block begins, and go on until it ends."""
        with repeating(lambda random: self.check_in(client, random), clients, pause):
            self.wait_for_more()
            yield

    def wait_for_more(self, requests=5):
        wanted = len(self.acknowledged) + requests
        wait_until(lambda: len(self.acknowledged) >= wanted)

    def confirm(self, graph, driver):
        """What was acknowledged is stored once, the rest at most once, and all that derives is right."""
        query = """MATCH (user)-[visit:VISITED]->(venue) UNWIND visit.ids AS id
                   WITH * WHERE id STARTS WITH 'post-' RETURN user.id, venue.id, id"""
        stored = Counter(map(tuple, driver.execute_query(query).records))

        def copies(checkins):
            return {stored.pop(tuple(checkin.values()), 0) for checkin in checkins}

        assert self.acknowledged
        assert not [checkins for checkins in self.acknowledged if copies(checkins) != {1}]
        assert not [checkins for checkins in self.in_doubt if copies(checkins) not in ({0}, {1})]
        assert not stored
        assert not find_mismatches(graph).examples


@contextmanager
def repeating(act, clients, pause):
    """Each client acts again and again during the block, with a seeded generator of its own."""
    ended = Event()

    def repeat(seed):
        random = Random(seed)
        while not ended.wait(pause):
            act(random)

    with ThreadPoolExecutor(clients) as threads:
        running = [threads.submit(repeat, seed) for seed in range(clients)]
        try:
            yield
        finally:
            ended.set()
        for client in running:
            client.result()

"""Writes that go on during a test."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

from venuerec.cypher.checkins import Checkin, record_checkins

VENUES = [f"busy{number}" for number in range(20)]


@contextmanager
def checking_in(graph, users=("p", "q")):
    """Each write brings one user one check-in at every venue, so a user's counts are always all equal."""
    stopping = Event()

    def write(user):
        record_checkins(graph, [Checkin(user, venue) for venue in VENUES])

    def keep_writing(user):
        while not stopping.is_set():
            write(user)

    for user in users:
        write(user)
    with ThreadPoolExecutor() as threads:
        running = [threads.submit(keep_writing, user) for user in users]
        try:
            yield
        finally:
            stopping.set()
    for writer in running:
        writer.result()

"""Invented check-ins whose right answers are known by construction."""

import numpy as np

from venuerec.app.models.snapshot import Snapshot, SnapshotUser, SnapshotVenue, SnapshotVisit

DAY = 86_400
# Taveuni's venues lie on both sides of longitude 180.
TOWNS = {"köln": (50.94, 6.96), "taveuni": (-16.8, 180.0)}
TASTES = ("jazz", "sport")
SMALL = {
    "als": {"factors": 4, "regularisation": 1},
    "als-geo": {"factors": 4, "regularisation": 1, "neighbours": 10},
    "als-cluster": {
        "factors": 2,
        "regularisation": 1,
        "neighbours": 10,
        "clusters": 2,
        "min_cluster_users": 5,
    },
    "blend": {"rehearsals": 150},
}


def towns():
    """In each town, 30 users of each taste have been to 8 of that taste's 20 venues, and nowhere else."""
    random = np.random.default_rng(0)
    visits, venues = [], []
    for town, (latitude, longitude) in TOWNS.items():
        for taste in TASTES:
            for number in range(20):
                north, east = random.normal(0, 0.01, 2)
                place = latitude + north, (longitude + east + 180) % 360 - 180
                venues.append(SnapshotVenue(f"{town}/{taste}/{number}", *place, taste))
            for user in range(30):
                for number in random.choice(20, 8, replace=False):
                    first, count = random.uniform(0, 100 * DAY), random.integers(1, 4)
                    last = first + (count - 1) * DAY
                    visits.append(
                        SnapshotVisit(
                            f"{town}/{taste}/u{user}", f"{town}/{taste}/{number}", count, first, last
                        )
                    )
    return visits, venues


def seasons():
    """A city over 200 days of 2012, as its visits in the first 180, its venues, and who went where later.

    People prefer venues that are popular, near their home, of their favourite category and in season.
    """
    random = np.random.default_rng(0)
    places, kinds = random.normal(0, 0.03, (400, 2)), random.integers(0, 8, 400)
    appeal, peaks = random.lognormal(0, 0.5, 400), random.uniform(0, 220, 400)
    venues = [SnapshotVenue(f"v{n}", *places[n] + TOWNS["köln"], f"kind {kinds[n]}") for n in range(400)]
    visits, later = [], {}
    for user in (f"u{n}" for n in range(300)):
        distances = np.linalg.norm(places - random.normal(0, 0.03, 2), axis=1)
        liking = appeal * np.exp(-distances / 0.03) * np.where(kinds == random.integers(8), 8, 1)
        for day in np.sort(random.uniform(0, 200, 20)):
            chances = liking * np.exp(-np.abs(day - peaks) / 15)
            venue, time = random.choice(400, p=chances / chances.sum()), (15_400 + day) * DAY
            liking[venue] = 0
            if day < 180:
                visits.append(SnapshotVisit(user, f"v{venue}", 1, time, time))
            else:
                later.setdefault(user, set()).add(f"v{venue}")
    return visits, venues, later


def twins():
    """Everyone likes the same chain; `far` users match `me` exactly, and `near` ones a little less."""
    visits = [SnapshotVisit("me", venue) for venue in "abcd"]
    users = [SnapshotUser("me", TOWNS["köln"])]
    for number in range(5):
        visits += [SnapshotVisit(f"far{number}", venue) for venue in "abcdx"]
        visits += [SnapshotVisit(f"near{number}", venue) for venue in "abcyz"]
        users += [
            SnapshotUser(f"far{number}", TOWNS["taveuni"]),
            SnapshotUser(f"near{number}", TOWNS["köln"]),
        ]
    return Snapshot.of(visits, users=users)


def newcomer(model, venues, **where):
    return model.catalogue.history([(venue, 1, None) for venue in venues], "newcomer", **where)


def ranked(model, history, allowed=None, limit=10):
    return [model.catalogue.venue_ids[column] for column in model.rank(history, allowed, limit).venues]


def similar(model, history, limit):
    return [model.catalogue.user_ids[row] for row in model.similar_users(history, limit).users]


def group(identifier):
    return identifier.rpartition("/")[0]

"""Invented check-ins whose right answers are known by construction."""

import numpy as np

from venuerec.app.models.snapshot import Snapshot, User, Venue, Visit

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
                venues.append(Venue(f"{town}/{taste}/{number}", *place, taste))
            for user in range(30):
                for number in random.choice(20, 8, replace=False):
                    first, count = random.uniform(0, 100 * DAY), random.integers(1, 4)
                    last = first + (count - 1) * DAY
                    visits.append(
                        Visit(f"{town}/{taste}/u{user}", f"{town}/{taste}/{number}", count, first, last)
                    )
    return visits, venues


def twins():
    """Everyone likes the same chain; `far` users match `me` exactly, and `near` ones a little less."""
    visits = [Visit("me", venue) for venue in "abcd"]
    users = [User("me", TOWNS["köln"])]
    for number in range(5):
        visits += [Visit(f"far{number}", venue) for venue in "abcdx"]
        visits += [Visit(f"near{number}", venue) for venue in "abcyz"]
        users += [User(f"far{number}", TOWNS["taveuni"]), User(f"near{number}", TOWNS["köln"])]
    return Snapshot.of(visits, users=users)


def newcomer(model, venues, **where):
    return model.catalogue.history([(venue, 1, None) for venue in venues], "newcomer", **where)


def ranked(model, history, allowed=None, limit=10):
    return [model.catalogue.venue_ids[column] for column in model.rank(history, allowed, limit).venues]


def similar(model, history, limit):
    return [model.catalogue.user_ids[row] for row in model.similar_users(history, limit).users]


def group(identifier):
    return identifier.rpartition("/")[0]

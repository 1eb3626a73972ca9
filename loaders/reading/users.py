"""A file of users, with a home location or an IP address."""

from contextlib import nullcontext
from ipaddress import ip_address

import numpy as np

from venuerec.domain.errors import InputError
from venuerec.domain.records import UserFacts
from venuerec.loaders.geoip import GeoIP
from venuerec.loaders.reading.checking import FileCheck
from venuerec.loaders.reading.coordinates import as_pair, has_locations, parse_locations
from venuerec.loaders.reading.roles import Role


def read_users(check: FileCheck) -> list[UserFacts]:
    """One entry for each good row."""
    roles, database = check.columns.roles, check.options.geoip
    if Role.IP in roles and not database:
        if not has_locations(roles):
            raise InputError(
                f"{check.table.name} locates users by IP address, which takes a GeoIP database.",
                "Give one with --geoip FILE.mmdb, or give --columns ip=none.",
            )
        check.notes.append("IP addresses are not used without --geoip")
    users, lost = [], 0
    with GeoIP(database) if database and Role.IP in roles else nullcontext() as geoip:
        for rows in check.rows():
            size = len(rows.good)
            homes, spoiled = (
                parse_locations(rows.cells)
                if has_locations(roles)
                else (np.zeros(size), np.zeros(size, bool))
            )
            ids = rows.cells[Role.USER].to_pylist()
            addresses = rows.cells[Role.IP].to_pylist() if geoip else [""] * size
            for row in np.flatnonzero(rows.good):
                user = _locate(UserFacts(ids[row], as_pair(homes[row])), addresses[row], geoip)
                lost += bool(user.home is None and (spoiled[row] or addresses[row]))
                users.append(user)
    if by_ip := sum(user.located_by_ip for user in users):
        check.notes.append(f"users located by IP address, which is not kept: {by_ip:,}")
    if lost:
        check.notes.append(
            f"users left without a home, as it is impossible, 0,0 or an unknown address: {lost:,}"
        )
    return users


def _locate(user: UserFacts, address: str, geoip: GeoIP | None) -> UserFacts:
    if user.home or geoip is None:
        return user
    try:
        ip_address(address)
    except ValueError:
        return user
    home = geoip.locate(address)
    return UserFacts(user.id, home, located_by_ip=home is not None)


def better_located(older: UserFacts, newer: UserFacts) -> UserFacts:
    """A stated home beats one from an address, which beats none; else the newer wins."""
    return max(newer, older, key=lambda user: (user.home is not None, not user.located_by_ip))

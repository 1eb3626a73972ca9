"""Where an IP address is, by a MaxMind or DB-IP database that the operator supplies."""

import ipaddress
from pathlib import Path
from typing import Self

import maxminddb

from venuerec.domain.errors import InputError


class GeoIP:
    """Safe to share between threads. Neither it nor its messages keep an address."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            # Mapped, as it is by default, a file that an update overwrites would crash the process.
            self._reader = maxminddb.open_database(path, maxminddb.MODE_MEMORY)
        except (OSError, ValueError, maxminddb.InvalidDatabaseError) as error:
            raise self._unusable(getattr(error, "strerror", None) or "it is not an .mmdb file") from None
        self._ip_version = self._reader.metadata().ip_version

    def locate(self, address: str) -> tuple[float, float] | None:
        """Latitude and longitude, or None for an address that the database does not place."""
        try:
            ip = ipaddress.ip_address(address.strip())
        except ValueError:
            raise InputError("That is not an IP address.", "Give one such as 203.0.113.7.") from None
        ip = getattr(ip, "ipv4_mapped", None) or ip
        if ip.version > self._ip_version:
            return None
        try:
            record = self._reader.get(ip)
        except (ValueError, maxminddb.InvalidDatabaseError):
            raise self._unusable("it is damaged") from None
        place = record.get("location", record) if isinstance(record, dict) else None
        match place:
            case {"latitude": float() | int() as latitude, "longitude": float() | int() as longitude}:
                return (float(latitude), float(longitude)) if latitude or longitude else None
        return None

    def close(self) -> None:
        self._reader.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _unusable(self, reason: str) -> InputError:
        return InputError(
            f"The GeoIP database {self._path} cannot be used: {reason}.",
            "Give a city database, such as GeoLite2-City.mmdb or dbip-city-lite.mmdb.",
        )

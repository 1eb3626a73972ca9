"""Parts of the globe, as filters take them."""

from typing import Any, NamedTuple

from neo4j.spatial import WGS84Point

Place = tuple[float, float]  # latitude, longitude


class Circle(NamedTuple):
    centre: Place
    km: float

    def parameter(self) -> dict[str, Any]:
        return {"centre": WGS84Point(self.centre[::-1]), "metres": self.km * 1000}


class Box(NamedTuple):
    """One whose west is greater than its east crosses longitude 180."""

    west: float
    south: float
    east: float
    north: float

    def parameter(self) -> dict[str, Any]:
        return {
            "south_west": WGS84Point((self.west, self.south)),
            "north_east": WGS84Point((self.east, self.north)),
        }

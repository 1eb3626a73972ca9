MATCH (stone:VenuerecTombstone) WHERE stone.id > $page.after
WITH stone ORDER BY stone.id LIMIT $page.size
RETURN collect([stone.id, stone {.id, .erased_at, .checkins}]) AS rows

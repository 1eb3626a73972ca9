MATCH (stone:VenuerecTombstone) WHERE stone.id > $page.after
WITH stone ORDER BY stone.id LIMIT $page.size
RETURN collect([stone.id, properties(stone)]) AS rows

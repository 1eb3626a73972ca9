MATCH (venue:Venue) WHERE venue.id > $page.after
WITH venue.id AS id ORDER BY id LIMIT $page.size
RETURN collect([id]) AS rows

MATCH (venue:Venue) WHERE venue.id > $page.after
WITH venue, venue.id AS id ORDER BY id LIMIT $page.size
RETURN collect([id, properties(venue)]) AS rows

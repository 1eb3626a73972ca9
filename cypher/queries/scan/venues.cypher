MATCH (venue:Venue) WHERE venue.id > $page.after
WITH venue ORDER BY venue.id LIMIT $page.size
RETURN collect([venue.id, properties(venue)]) AS rows

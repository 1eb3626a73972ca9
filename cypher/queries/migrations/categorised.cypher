MATCH (venue:Venue) WHERE venue.id > $page.after AND venue.kinds IS NOT NULL
WITH venue.id AS id ORDER BY id LIMIT $page.size
RETURN collect(id) AS ids

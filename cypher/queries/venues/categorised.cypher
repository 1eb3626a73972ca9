MATCH (venue:Venue) WHERE venue.kinds IS NOT NULL
RETURN venue.id AS id

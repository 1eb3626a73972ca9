// Venues by their first category; null stands for those that have none.
MATCH (venue:Venue)
RETURN venue.category AS category, venue.travel AS travel, count(*) AS venues
ORDER BY venues DESC, category

// Venues by their first category, where null stands for none. Those that are travel also go by all the others.
MATCH (venue:Venue)
RETURN venue.category AS category, venue.travel AS travel,
  CASE WHEN venue.travel THEN [coalesce(venue.categories, []), coalesce(venue.category_ids, [])] END AS stated,
  count(*) AS venues

// Venues by their first category, where null stands for none. Those on a list also go by all the others.
MATCH (venue:Venue)
WITH venue, [name IN $lists WHERE venue[name]] AS lists
RETURN venue.category AS category, lists,
  CASE WHEN lists <> [] THEN [coalesce(venue.categories, []), coalesce(venue.category_ids, [])] END AS stated,
  count(*) AS venues

// Which venues may be listed. Candidates come from one of five sources,
// and are judged one by one until $ask.limit have passed.
// `recommend/cosine` passes by itself a venue that has several visitors and is neither residence nor hidden.
CALL () {
  UNWIND $ask.ids AS id
  MATCH (venue:Venue {id: id})
  RETURN venue
  UNION ALL
  MATCH (venue:Venue) USING INDEX venue:Venue(visitors)
  WHERE venue.visitors >= 0
  RETURN venue ORDER BY venue.visitors DESC, venue.id LIMIT $ask.most_visited
  UNION ALL
  MATCH (venue:Venue)
  RETURN venue LIMIT $ask.in_any_order
  UNION ALL
  UNWIND $ask.in_circle AS circle
  MATCH (venue:Venue) USING POINT INDEX venue:Venue(location)
  WHERE point.distance(venue.location, circle.centre) <= circle.metres
  RETURN venue ORDER BY venue.visitors DESC, venue.id
  UNION ALL
  UNWIND $ask.in_box AS box
  MATCH (venue:Venue) USING POINT INDEX venue:Venue(location)
  WHERE point.withinBBox(venue.location, box.south_west, box.north_east)
  RETURN venue ORDER BY venue.visitors DESC, venue.id
}
WITH venue, CASE
  WHEN $ask.categories IS NOT NULL
    AND NOT any(kind IN coalesce(venue.kinds, []) WHERE kind IN $ask.categories) THEN 'filtered'
  WHEN $ask.search IS NOT NULL
    AND NOT (coalesce(venue.search, '') CONTAINS $ask.search.name OR venue.id = $ask.search.id) THEN 'filtered'
  WHEN NOT all(circle IN $ask.circles WHERE
    coalesce(point.distance(venue.location, circle.centre) <= circle.metres, false)) THEN 'filtered'
  WHEN NOT all(box IN $ask.boxes WHERE
    coalesce(point.withinBBox(venue.location, box.south_west, box.north_east), false)) THEN 'filtered'
  WHEN NOT all(wanted IN $ask.attributes WHERE any(key IN wanted.keys WHERE
    any(value IN [] + coalesce(venue[key], []) WHERE
      value IN wanted.values OR toLower(toString(value)) IN wanted.values))) THEN 'filtered'
  WHEN any(kind IN $ask.exclude_categories WHERE kind IN venue.kinds)
    OR venue.id IN $ask.exclude
    OR NOT venue.id IN $ask.candidates
    OR ($ask.named_only AND venue.name IS NULL)
    OR venue.visitors < $ask.min_users
    OR venue.checkins < $ask.min_checkins THEN 'filtered'
  WHEN venue.id IN $ask.visited THEN 'visited'
  WHEN venue.travel AND NOT $ask.include_travel THEN 'travel'
  // Until a load ends, a venue's sums are missing or too low, so its visits are asked for their counts.
  WHEN NOT $ask.include_private AND (
    venue.residence OR venue.visitors IS NULL
    OR (venue.visitors <= 1 AND (venue.withheld OR EXISTS {
      (venue)<-[visit:VISITED WHERE visit.count >= $ask.private_checkins]-()
    }))
  ) THEN 'private'
  WHEN venue.hidden THEN 'hidden'
  WHEN venue.id IN $ask.dismissed THEN 'dismissed'
END AS objection
WHERE objection IS NULL OR $ask.keep_refused
WITH venue, objection LIMIT $ask.limit
WITH venue, objection, venue.location AS location
RETURN collect([
  venue.id, venue.name, venue.category, location.latitude, location.longitude,
  venue.visitors, venue.checkins, venue.travel, objection
]) AS venues

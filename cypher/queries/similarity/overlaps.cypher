// The counts and sums from which any measure compares one venue with those that share a visitor with it.
MATCH (venue:Venue {id: $ask.venue})
CALL (venue) {
  MATCH (venue)<-[own:VISITED]-(user)
  WITH user, own.count AS count
  MATCH (user)-[visit:VISITED]->(other)
  WITH other, count(*) AS common, sum(CASE WHEN $ask.by_counts THEN count * visit.count ELSE 0 END) AS dot
  WHERE other.checkins >= $ask.min_checkins AND other.visitors >= $ask.min_users AND other <> venue
  RETURN collect(other.id) AS ids, collect(common) AS common, collect(dot) AS dot,
         collect(other.visitors) AS visitors, collect(other.checkins) AS checkins, collect(other.squares) AS squares
}
RETURN [venue.location.latitude, venue.location.longitude] AS location, COUNT { (:User) } AS users, ids, common, dot,
       coalesce(venue.visitors, 0) + visitors AS visitors,
       coalesce(venue.checkins, 0) + checkins AS checkins,
       coalesce(venue.squares, 0) + squares AS squares

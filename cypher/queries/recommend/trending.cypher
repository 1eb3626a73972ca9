// Venues by their visitors in the window that ends at the newest check-in, so old data has trends too.
CALL () {
  MATCH (venue:Venue)
  RETURN max(venue.last) AS newest
}
WITH CASE WHEN newest > $now THEN $now ELSE newest END - $window AS since
MATCH (venue:Venue) WHERE venue.last > since
WITH venue, COUNT { (venue)<-[visit:VISITED WHERE visit.last > since]-() } AS visitors
ORDER BY visitors DESC, venue.id
RETURN collect(venue.id) AS venues, collect(visitors) AS visitors

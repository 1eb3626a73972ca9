// Recomputes venues' sums from their visits. A venue is locked first, so no check-in slips between.
UNWIND $batch.ids AS id
MATCH (venue:Venue {id: id})
// Setting a label would fail on a venue deleted meanwhile, and a bare `venue.travel` is read before the wait.
SET venue.travel = coalesce(venue.travel, false)
WITH venue
CALL (venue) {
  MATCH (venue)<-[visit:VISITED]-()
  WITH visit.count AS count, visit.last AS last
  RETURN count(*) AS visitors, sum(count) AS checkins, sum(count ^ 2) AS squares, max(last) AS last
}
WITH venue, visitors, checkins, squares, last
WHERE coalesce(
  [venue.visitors, venue.checkins, venue.squares, coalesce(venue.last, 0)]
  <> [visitors, checkins, squares, coalesce(last, 0)], true
)
SET venue.visitors = visitors, venue.checkins = checkins, venue.squares = squares, venue.last = last
RETURN count(*) AS changed

// Venues as stored, each beside the sums that its visits really come to.
UNWIND $batch.ids AS id
MATCH (venue:Venue {id: id})
CALL (venue) {
  MATCH (venue)<-[visit:VISITED]-(:User)
  RETURN count(visit) AS visitors, sum(visit.count) AS checkins,
         sum(toFloat(visit.count) * visit.count) AS squares, max(visit.last) AS last
}
RETURN collect([properties(venue), {visitors: visitors, checkins: checkins, squares: squares, last: last}]) AS venues

// What decides whether each venue is private. A venue with $batch.enough visitors needs no more counted.
UNWIND $batch.ids AS id
MATCH (venue:Venue {id: id})
CALL (venue) {
  MATCH (venue)<-[visit:VISITED]-()
  WITH visit LIMIT $batch.enough
  RETURN count(visit) AS visitors, coalesce(max(visit.count), 0) AS most
}
RETURN collect([
  id, coalesce(venue.residence, false), venue.kinds IS NOT NULL, coalesce(venue.withheld, 0), visitors, most
]) AS venues

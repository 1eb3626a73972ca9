// Every visit of everyone who went to any of these venues, by venue, with each venue's sums over all users.
CALL () {
  UNWIND $ask.venues AS id
  MATCH (:Venue {id: id})<-[:VISITED]-(user)
  RETURN collect(DISTINCT user) AS visitors
}
CALL (visitors) {
  UNWIND range(0, size(visitors) - 1) AS row
  WITH row, visitors[row] AS user
  MATCH (user)-[visit:VISITED]->(venue)
  // A visit that is erased as it is read has no count left, and collect would skip it.
  WITH venue, collect(row) AS rows, collect(coalesce(visit.count, 0)) AS counts
  WHERE venue.visitors > 0 AND venue.id IS NOT NULL
  RETURN collect([venue.id, rows, counts, venue.visitors, venue.checkins, venue.squares]) AS venues
}
RETURN venues, size(visitors) AS rows, COUNT { (:User) } AS users

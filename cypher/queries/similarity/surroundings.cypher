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
  WITH venue, collect(row) AS rows, collect(visit.count) AS counts
  WHERE venue.visitors > 0
  RETURN collect([venue.id, rows, counts, venue.visitors, venue.checkins, venue.squares]) AS venues
}
RETURN venues, size(visitors) AS rows, COUNT { (:User) } AS users

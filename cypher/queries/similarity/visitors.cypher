// The users × venues matrix of these venues, a row for each of their visitors. No user's id is read.
CALL () {
  UNWIND range(0, size($ask.venues) - 1) AS column
  MATCH (:Venue {id: $ask.venues[column]})<-[visit:VISITED]-(user)
  WITH user, collect(column) AS columns, collect(visit.count) AS counts
  RETURN collect(columns) AS columns, collect(counts) AS counts
}
RETURN columns, counts, COUNT { (:User) } AS users

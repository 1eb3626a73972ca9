// The users × venues matrix of these venues, a row for each of their visitors. No user's id is read.
CALL () {
  UNWIND range(0, size($ask.venues) - 1) AS column
  MATCH (:Venue {id: $ask.venues[column]})<-[visit:VISITED]-(user)
  // A visit that is erased as it is read has no count left, and collect would skip it.
  WITH user, collect(column) AS columns, collect(coalesce(visit.count, 0)) AS counts
  RETURN collect(columns) AS columns, collect(counts) AS counts
}
RETURN columns, counts, COUNT { (:User) } AS users

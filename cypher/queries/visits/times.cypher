// Some users' check-in times within a period each, as one row: the driver spends more on a row than on a list.
UNWIND $batch.periods AS period
CALL (period) {
  MATCH (:User {id: period[0]})-[visit:VISITED]->(venue) WHERE visit.last >= period[1]
  WITH venue.id AS venue, [time IN visit.times WHERE period[1] <= time <= period[2]] AS times
  WHERE venue IS NOT NULL AND size(times) > 0
  RETURN collect(venue) AS venues, collect(times) AS times
}
RETURN collect([venues, times]) AS users

// Every user's venues and counts, as two flat lists, which the driver reads faster than a list of pairs.
MATCH (user:User)
CALL (user) {
  MATCH (user)-[visit:VISITED]->(venue)
  WITH venue.id AS id, visit.count AS count
  // What is deleted as it is read has no properties left, and would put the lists out of step.
  WHERE id IS NOT NULL AND count IS NOT NULL
  RETURN collect(id) AS venues, collect(count) AS counts
}
RETURN venues, counts

// A stored user with their history, or the venues of a history given in the request.
OPTIONAL MATCH (user:User {id: $ask.user})
CALL (user) {
  CALL (user) {
    MATCH (user)-[visit:VISITED]->(venue)
    RETURN venue, visit.count AS count, visit.last AS last
    UNION ALL
    UNWIND $ask.visits AS visit
    MATCH (venue:Venue {id: visit.venue})
    RETURN venue, visit.count AS count, null AS last
  }
  WITH venue, count, last, venue.location AS location ORDER BY count DESC, venue.id
  RETURN collect([
    venue.id, venue.name, venue.category, location.latitude, location.longitude,
    venue.travel, coalesce(venue.hidden, false), count, last
  ]) AS history
}
RETURN user IS NOT NULL AS known, [user.home.latitude, user.home.longitude] AS home,
       coalesce(user.located_by_ip, false) AS located_by_ip, coalesce(user.dismissed, []) AS dismissed, history

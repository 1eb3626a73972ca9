// A row for each user, not each visit: the driver spends more on a row than on a list's items.
MATCH (user:User)
CALL (user) {
  MATCH (user)-[visit:VISITED]->(venue)
  WITH venue, visit, visit.last AS last
  RETURN collect([
    venue.id, visit.count,
    reduce(first = last, time IN coalesce(visit.times, []) |
      CASE WHEN time <> $no_time AND time < first THEN time ELSE first END),
    last
  ]) AS visits
}
RETURN user.id AS id, [user.home.latitude, user.home.longitude] AS home,
       coalesce(user.located_by_ip, false) AS located_by_ip, visits

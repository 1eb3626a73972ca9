// A row for each user, not each visit: the driver spends more on a row than on a list's items.
UNWIND $batch.ids AS id
MATCH (user:User {id: id})
CALL (user) {
  MATCH (user)-[visit:VISITED]->(venue)
  WITH visit, venue.id AS venue, visit.count AS count, coalesce(visit.last, $batch.no_time) AS last
  WHERE venue IS NOT NULL AND count IS NOT NULL  // or else it was deleted as we read it
  RETURN collect(venue) AS venues, collect(count) AS counts, collect(last) AS last_times, collect(
    CASE WHEN last = $batch.no_time THEN last ELSE reduce(first = last, time IN coalesce(visit.times, []) |
      CASE WHEN $batch.no_time < time < first THEN time ELSE first END) END
  ) AS first_times
}
CALL (user) {
  MATCH (user)-[pair:FEEDBACK]->(venue)
  WITH pair, venue.id AS venue, pair.kinds AS kinds, pair.times AS times, coalesce(pair.been, false) AS been
  WHERE venue IS NOT NULL AND kinds IS NOT NULL
  // Looking again at a place does not make the visit to it any newer.
  WITH *, [i IN range(0, size(kinds) - 1)
    WHERE times[i] > $batch.no_time AND NOT (been AND kinds[i] IN ['view', 'save']) | times[i]] AS known
  RETURN [
    collect(venue), collect(coalesce(known[0], $batch.no_time)), collect(coalesce(known[-1], $batch.no_time)),
    collect(coalesce(pair.strength, 0)), collect(been), collect(coalesce(pair.disliked, false))
  ] AS feedback
}
WITH *, user.home AS home
RETURN collect([
  id, coalesce(user.version, 0), CASE WHEN home IS NOT NULL THEN [home.latitude, home.longitude] END,
  user.located_by_ip, user.dismissed, venues, counts, first_times, last_times, feedback
]) AS users

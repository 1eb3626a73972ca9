// Venues shown from $since to before $until, each once for a user, a source and a day, and how many led to a visit.
// A check-in is credited to the last showing before it, if that was within $window.
MATCH (user:User)-[shown:SHOWN]->(venue:Venue)
USING SCAN shown:SHOWN
WHERE shown.times[-1] >= $since
WITH shown.times AS times, shown.sources AS sources,
     [(user)-[visit:VISITED]->(venue) | visit.times][0] AS checkins
CALL (times, sources, checkins) {
  UNWIND range(0, size(times) - 1) AS n
  WITH n, times[n] AS time, times[n + 1] AS next WHERE $since <= time < $until
  RETURN coalesce(sources[n], '') AS source, (time - $since) / $day AS day, max(
    CASE WHEN any(checkin IN checkins WHERE time <= checkin <= time + $window AND coalesce(checkin < next, true))
    THEN 1 ELSE 0 END
  ) AS visited
}
RETURN source, day, count(*) AS shown, sum(visited) AS visited

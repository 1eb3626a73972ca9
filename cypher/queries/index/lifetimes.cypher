// For each venue, its visitors whose check-ins have times, and the first and last of those times.
// A busy venue's visits are not read: the first recent one ends the search, and it gets zeros.
UNWIND $batch.ids AS id
CALL (id) {
  MATCH (venue:Venue {id: id})
  WHERE NOT EXISTS { (venue)<-[recent:VISITED]-() WHERE recent.last > $batch.silent_since }
  MATCH (venue)<-[visit:VISITED]-() WHERE visit.last IS NOT NULL
  UNWIND coalesce(visit.times, []) + visit.last AS time
  WITH visit, time WHERE time > $batch.no_time
  RETURN [count(DISTINCT visit), coalesce(min(time), 0), coalesce(max(time), 0)] AS lifetime
}
RETURN collect(lifetime) AS lifetimes

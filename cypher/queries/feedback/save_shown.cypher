// Under the locks that `visits/open` took. Nothing derives from a showing, so the change feed hears of it only
// if it is all that is known of its user or its venue.
CALL () {
  UNWIND $batch.changed AS row
  MATCH ()-[shown:SHOWN]->() WHERE elementId(shown) = row.handle
  SET shown = row.properties
}
UNWIND $batch.users AS row
MERGE (user:User {id: row.id})
WITH user, row
CALL (user, row) {
  UNWIND row.new AS new
  MATCH (venue) WHERE elementId(venue) = new[0]
  WITH user, new, venue, $batch.awaited AND venue.version IS NULL AND NOT EXISTS { (venue)<--() } AS unheard_of
  CREATE (user)-[shown:SHOWN]->(venue)
  SET shown += new[1]
  RETURN collect(CASE WHEN unheard_of THEN venue END) AS venues
}
WITH * WHERE user.version IS NULL OR venues <> []
MATCH (lock:VenuerecLock {id: row.stripe})
SET lock.writes = lock.writes + 1
FOREACH (_ IN CASE WHEN $batch.awaited THEN [1] END | SET lock.awaited = lock.writes)
FOREACH (venue IN venues | SET venue.version = lock.writes)
SET user.version = lock.writes, user.title = row.id, user.norm_log = coalesce(user.norm_log, 0.0),
    user.norm_raw = coalesce(user.norm_raw, 0.0), user.norm_binary = coalesce(user.norm_binary, 0.0)

// Under the locks that `visits/open` took. Nothing derives from a showing, so no index hears of it, unless
// it created the user or the venue.
CALL () {
  UNWIND $batch.changed AS row
  MATCH ()-[shown:SHOWN]->() WHERE elementId(shown) = row.handle
  SET shown = row.properties
}
CALL () {
  UNWIND $batch.removed AS handle
  MATCH ()-[shown:SHOWN]->() WHERE elementId(shown) = handle
  DELETE shown
}
UNWIND $batch.users AS row
MATCH (lock:VenuerecLock {id: row.stripe})
MERGE (user:User {id: row.id})
ON CREATE SET lock.writes = lock.writes + 1
ON CREATE SET user.version = lock.writes, user.title = row.id,
              user.norm_log = 0.0, user.norm_raw = 0.0, user.norm_binary = 0.0
FOREACH (_ IN CASE WHEN $batch.awaited AND lock.awaited <> lock.writes THEN [1] END | SET lock.awaited = lock.writes)
WITH user, row
UNWIND row.new AS new
MATCH (venue) WHERE elementId(venue) = new[0]
CREATE (user)-[shown:SHOWN]->(venue)
SET shown += new[1]

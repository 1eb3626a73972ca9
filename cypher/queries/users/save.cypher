// Under the users' locks. With $batch.unless_erased, as for a file, an erased user stays erased.
UNWIND $batch.users AS row
WITH row WHERE NOT ($batch.unless_erased AND EXISTS {
  (stone:VenuerecTombstone {id: row.tombstone} WHERE stone.erased_at IS NOT NULL)
})
MATCH (lock:VenuerecLock {id: row.stripe})
MERGE (user:User {id: row.id})
ON CREATE SET user.title = row.id, user.norm_log = 0.0, user.norm_raw = 0.0, user.norm_binary = 0.0
WITH user, lock, row, point({latitude: row.home[0], longitude: row.home[1]}) AS home
// A place guessed from an address never replaces one that was given.
WHERE user.version IS NULL OR (
  home IS NOT NULL
  AND NOT coalesce([user.home, user.located_by_ip] = [home, row.located_by_ip], false)
  AND NOT (row.located_by_ip AND NOT coalesce(user.located_by_ip, true))
)
SET lock.writes = lock.writes + 1
SET lock.awaited = lock.writes
SET user.version = lock.writes, user.home = home,
    user.located_by_ip = CASE WHEN home IS NOT NULL THEN row.located_by_ip END

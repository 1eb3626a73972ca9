// What has changed since $cursor. A commit becomes visible piece by piece, so each lock with news is taken first.
MATCH (store:Venuerec)
WITH store, store.catalogue <> $cursor.catalogue AS everyone
CALL (everyone) {
  MATCH (lock:VenuerecLock)
  WITH lock, lock.id AS id
  WHERE everyone OR lock.awaited <> $cursor.awaited[id] OR ($loads AND lock.writes <> $cursor.writes[id])
  WITH lock ORDER BY id
  SET lock:VenuerecLock
  RETURN collect(lock) AS locks
}
CALL (locks) {
  UNWIND locks AS lock
  WITH lock, $cursor.writes[lock.id] AS after, lock.writes AS upto
  RETURN collect([
    lock.id, upto, lock.awaited,
    COLLECT { MATCH (user:User) WHERE after < user.version <= upto RETURN user.id },
    COLLECT { MATCH (venue:Venue) WHERE after < venue.version <= upto RETURN venue.id },
    COLLECT { MATCH (gone:VenuerecDeletion) WHERE after < gone.version <= upto UNWIND gone.checksums AS one RETURN one }
  ]) AS stripes
}
RETURN coalesce(store.epoch, store.identity) AS epoch,
       CASE WHEN everyone THEN store.catalogue ELSE $cursor.catalogue END AS catalogue, stripes

// Waits for the writes to these users that are under way, and says which write last changed each.
CALL () {
  UNWIND $batch.stripes AS stripe
  MATCH (lock:VenuerecLock {id: stripe})
  SET lock:VenuerecLock
}
UNWIND $batch.users AS id
MATCH (user:User {id: id})
RETURN collect([id, coalesce(user.version, 0)]) AS versions

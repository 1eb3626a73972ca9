// How many writes each lock has seen.
MATCH (store:Venuerec)
RETURN store.catalogue AS catalogue,
       COLLECT { MATCH (lock:VenuerecLock) RETURN lock.writes ORDER BY lock.id } AS writes

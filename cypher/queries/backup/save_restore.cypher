MATCH (store:Venuerec)
CALL () { MATCH (lock:VenuerecLock) RETURN sum(lock.writes) AS writes }
MERGE (restore:VenuerecRestore)
SET restore = {id: $backup, done: $done, catalogue: store.catalogue, writes: writes}

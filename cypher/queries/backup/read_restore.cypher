// The last restore, and whether anything has been written since its end.
MATCH (store:Venuerec)
OPTIONAL MATCH (restore:VenuerecRestore)
CALL () { MATCH (lock:VenuerecLock) RETURN sum(lock.writes) AS writes }
RETURN restore.id AS backup, restore.done AS done,
       [restore.catalogue, restore.writes] = [store.catalogue, writes] AS untouched,
       EXISTS { (:User) } OR EXISTS { (:Venue) } AS occupied

// Differs after any write that a request must see. Every request asks, so it waits for no lock.
MATCH (lock:VenuerecLock)
WITH sum(lock.awaited) AS awaited
MATCH (store:Venuerec)
RETURN coalesce(store.epoch, store.identity) AS epoch, store.catalogue AS catalogue, awaited

// Waits for every writer and holds off the next. Setting a property to itself locks and changes nothing.
MATCH (lock:VenuerecLock)
WITH lock ORDER BY lock.id
SET lock.writes = lock.writes

MATCH (lock:VenuerecLock) WHERE lock.writes < $range
SET lock.writes = lock.writes + (lock.id + 1) * $range, lock.awaited = 0

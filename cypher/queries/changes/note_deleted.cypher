MATCH (lock:VenuerecLock {id: 0})
SET lock.writes = lock.writes + 1
WITH lock.writes AS version
CREATE (:VenuerecDeletion {version: version, checksums: $batch.checksums})

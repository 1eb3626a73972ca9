MATCH (lock:VenuerecLock {id: 0})
SET lock.writes = lock.writes + 1
WITH lock.writes AS version
UNWIND $batch.ids AS id
MATCH (venue:Venue {id: id})
SET venue.version = version

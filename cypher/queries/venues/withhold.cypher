// Numbered under the lock of the user whose count falls, so that the change feed brings the two together.
UNWIND $batch.venues AS row
MATCH (lock:VenuerecLock {id: row.stripe}), (venue:Venue {id: row.id})
SET lock.writes = lock.writes + 1
SET venue.withheld = row.withheld, venue.version = lock.writes

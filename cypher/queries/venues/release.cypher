// Lets venues be listed, now that the load which made them has written all their visits.
MATCH (lock:VenuerecLock {id: $stripe})
SET lock:VenuerecLock
WITH lock
CALL () {
  UNWIND $batch.ids AS id
  MATCH (venue:Venue {id: id}) WHERE venue.loading
  RETURN collect(venue) AS venues
}
WITH * WHERE venues <> []
SET lock.writes = lock.writes + 1
WITH venues, lock.writes AS version
FOREACH (venue IN venues | SET venue.loading = null, venue.version = version)
RETURN size(venues) AS released

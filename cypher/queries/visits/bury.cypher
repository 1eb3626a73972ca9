// Remembers, by hashes alone, what was erased. The caller holds the user's lock.
MERGE (stone:VenuerecTombstone {id: $id})
SET stone.erased_at = $erased_at, stone.checkins = $checkins

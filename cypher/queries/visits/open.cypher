// First half of every write of visits: locks the users, then reads what is stored for their pairs.
// Venues named in $batch.venues are created if need be, and their handles returned.
CALL () {
  UNWIND $batch.stripes AS stripe
  MATCH (lock:VenuerecLock {id: stripe})
  SET lock:VenuerecLock
  RETURN head(collect(lock)) AS lock
}
CALL (lock) {
  UNWIND $batch.venues AS id
  MERGE (venue:Venue {id: id})
  ON CREATE SET lock.writes = lock.writes + 1
  ON CREATE SET venue.title = id, venue.travel = false, venue.version = lock.writes
  RETURN collect(elementId(venue)) AS handles, collect(CASE WHEN venue.travel THEN id END) AS travel
}
CALL () {
  UNWIND $batch.users AS row
  MATCH (user:User {id: row.id})
  UNWIND row.venues AS id
  MATCH (venue:Venue {id: id})
  WITH user, venue
  MATCH (user)-[visit:VISITED]->(venue)
  RETURN collect([user.id, venue.id, elementId(visit), properties(visit)]) AS visits
}
CALL () {
  UNWIND $batch.users AS row
  MATCH (stone:VenuerecTombstone {id: row.tombstone})
  RETURN collect([row.id, stone.erased_at, stone.checkins]) AS tombstones
}
MATCH (store:Venuerec)
RETURN store.catalogue AS catalogue, handles, travel, visits, tombstones

// All that is stored of some users. Their locks hold writers off meanwhile, so each is seen in one state.
CALL () {
  UNWIND $batch.stripes AS stripe
  MATCH (lock:VenuerecLock {id: stripe})
  SET lock.writes = lock.writes
}
UNWIND $batch.users AS id
MATCH (user:User {id: id})
RETURN collect([
  properties(user),
  COLLECT { MATCH (user)-[visit:VISITED]->(venue:Venue) RETURN [venue.id, venue.travel, properties(visit)] }
]) AS users

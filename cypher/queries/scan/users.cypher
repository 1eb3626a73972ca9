// All that is stored of some users.
UNWIND $batch.users AS row
MATCH (user:User {id: row.id})
RETURN collect([
  row.id, properties(user),
  EXISTS { (stone:VenuerecTombstone {id: row.tombstone} WHERE stone.erased_at IS NOT NULL) },
  COLLECT { MATCH (user)-[visit:VISITED]->(venue:Venue) RETURN [venue.id, venue.travel, properties(visit)] },
  COLLECT { MATCH (user)-[said:FEEDBACK]->(venue:Venue) RETURN [venue.id, venue.travel, properties(said)] },
  COLLECT { MATCH (user)-[shown:SHOWN]->(venue:Venue) RETURN [venue.id, venue.travel, properties(shown)] }
]) AS users

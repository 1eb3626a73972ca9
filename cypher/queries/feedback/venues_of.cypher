UNWIND $batch.users AS id
MATCH (user:User {id: id})
RETURN collect([id, COLLECT { MATCH (user)-[:FEEDBACK]->(venue) RETURN venue.id }]) AS venues

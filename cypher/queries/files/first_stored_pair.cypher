UNWIND $users AS row
MATCH (user:User {id: row.id})
UNWIND row.venues AS id
MATCH (venue:Venue {id: id})
WITH user, venue WHERE EXISTS { (user)-[:VISITED]->(venue) }
RETURN user.id AS user, venue.id AS venue LIMIT 1

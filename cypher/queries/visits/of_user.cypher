MATCH (:User {id: $user})-[visit:VISITED]->(venue)
RETURN venue.id AS venue, properties(visit) AS properties, venue.hidden AS hidden

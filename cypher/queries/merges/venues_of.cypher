// No row if there is no such user.
MATCH (user:User {id: $user})
RETURN COLLECT { MATCH (user)-[:VISITED|FEEDBACK|SHOWN]->(venue) RETURN DISTINCT venue.id } AS venues,
       coalesce(user.dismissed, []) AS dismissed

MATCH (user:User {id: $user})
DETACH DELETE user
RETURN count(*) AS deleted

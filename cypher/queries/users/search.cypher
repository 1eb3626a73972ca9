MATCH (user:User) WHERE user.id STARTS WITH $prefix
WITH user ORDER BY user.id SKIP $offset LIMIT $limit
RETURN user.id AS user_id, COUNT { (user)-[:VISITED]->() } AS visits

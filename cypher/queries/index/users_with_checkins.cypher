MATCH (user:User) WHERE user.id IS NOT NULL AND COUNT { (user)-[:VISITED]->() } > 0
RETURN collect(user.id) AS ids

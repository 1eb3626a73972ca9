// One page of users in order, each with their number of relationships. No id is empty, so the first comes after ''.
MATCH (user:User) WHERE user.id > $page.after
WITH user, user.id AS id ORDER BY id LIMIT $page.size
RETURN collect([id, COUNT { (user)-[:VISITED|FEEDBACK|SHOWN]->() }]) AS rows

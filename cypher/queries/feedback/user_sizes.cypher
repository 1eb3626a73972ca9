// One page of users in order, each with their number of venues that have feedback.
MATCH (user:User) WHERE user.id > $page.after
WITH user, user.id AS id ORDER BY id LIMIT $page.size
RETURN collect([id, COUNT { (user)-[:FEEDBACK]->() }]) AS rows

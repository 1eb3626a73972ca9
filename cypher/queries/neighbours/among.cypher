// The same among a few users, for a history whose venues have too many visitors to go through.
UNWIND $search.users AS id
MATCH (other:User {id: id})-[pair:VISITED|FEEDBACK]->(venue)
WITH other, pair, $search.history[venue.id] AS mine WHERE mine > 0
WITH other, mine * pair.weight AS product WHERE product > 0
WITH other, count(*) AS common, sum(product) AS dot WHERE common >= $min_common
WITH other.id AS id, common, dot / other.norm_log AS similarity WHERE similarity < 2
WITH * ORDER BY round(similarity * 1e9) DESC, id LIMIT $neighbours
RETURN collect(id) AS users, collect(similarity) AS similarities, collect(common) AS common

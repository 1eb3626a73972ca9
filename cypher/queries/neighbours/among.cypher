// The same among a few users, for a history whose venues have too many visitors to go through.
UNWIND $search.users AS id
MATCH (other:User {id: id})-[visit:VISITED]->(venue)
WITH other, visit, $search.history[venue.id] AS weight WHERE weight > 0
WITH other, count(*) AS common, sum(weight * coalesce(visit[$weight], 1)) AS dot WHERE common >= $min_common
WITH other.id AS id, common, dot / other[$norm] AS similarity WHERE similarity < 2
WITH * ORDER BY round(similarity * 1e9) DESC, id LIMIT $neighbours
RETURN collect(id) AS users, collect(similarity) AS similarities, collect(common) AS common

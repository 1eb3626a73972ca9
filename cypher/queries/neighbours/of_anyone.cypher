// The users most like one user, by the cosine of their weights at the venues that are not travel.
// :param {user: '007', posted: {}, min_common: 2, neighbours: 100}
CALL () {
  MATCH (user:User {id: $user})-[pair:VISITED|FEEDBACK]->(venue) WHERE isEmpty($posted)
  RETURN venue, pair.weight / user.norm_log AS mine
  UNION ALL  // or a history that was posted in place of theirs
  UNWIND keys($posted) AS id MATCH (venue:Venue {id: id}) RETURN venue, $posted[id] AS mine
}
WITH * WHERE mine > 0 AND NOT venue.travel
MATCH (venue)<-[pair:VISITED|FEEDBACK]-(other)
WITH other, mine * pair.weight AS product WHERE product > 0
WITH other, count(*) AS common, sum(product) AS dot WHERE common >= $min_common
WITH other.id AS id, common, dot / other.norm_log AS similarity WHERE id <> $user AND similarity < 2
WITH * ORDER BY round(similarity * 1e9) DESC, id LIMIT $neighbours
RETURN collect(id) AS users, collect(similarity) AS similarities, collect(common) AS common

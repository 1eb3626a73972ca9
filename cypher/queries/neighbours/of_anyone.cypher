// The users most like one user, by the cosine of their visits' weights. Travel venues do not count.
// :param {user: '007', posted: {}, weight: 'weight', norm: 'norm_log', min_common: 2, neighbours: 100}
CALL () {
  MATCH (:User {id: $user})-[own:VISITED]->(venue) RETURN venue, coalesce(own[$weight], 1) AS weight
  UNION ALL  // or a history that was posted
  UNWIND $posted.visits AS own OPTIONAL MATCH (venue:Venue {id: own.venue}) RETURN venue, own.weight AS weight
}
WITH * WHERE venue IS NULL OR NOT venue.travel
WITH collect([venue, weight]) AS history, sqrt(sum(weight ^ 2)) AS norm
UNWIND history AS own
WITH norm, own[0] AS venue, own[1] / norm AS weight WHERE norm > 0
MATCH (venue)<-[visit:VISITED]-(other)
WITH other, count(*) AS common, sum(weight * coalesce(visit[$weight], 1)) AS dot WHERE common >= $min_common
WITH other.id AS id, common, dot / other[$norm] AS similarity WHERE id <> $user AND similarity < 2
WITH * ORDER BY round(similarity * 1e9) DESC, id LIMIT $neighbours
RETURN collect(id) AS users, collect(similarity) AS similarities, collect(common) AS common

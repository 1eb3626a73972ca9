// The users most like one user, by the cosine of their weights. Travel venues do not count. Where a pair has FEEDBACK, its VISITED weighs 0.
// :param {user: '007', posted: {}, weight: 'weight', binary: false, norm: 'norm_log', min_common: 2, neighbours: 100}
CALL () {
  MATCH (:User {id: $user})-[own:VISITED|FEEDBACK]->(venue) RETURN venue, coalesce(own[$weight], own.count) AS weight
  UNION ALL  // or a history that was posted
  UNWIND $posted.visits AS own OPTIONAL MATCH (venue:Venue {id: own.venue}) RETURN venue, own.weight AS weight
}
WITH venue, CASE WHEN $binary THEN 1 ELSE weight END AS mine WHERE weight > 0 AND (venue IS NULL OR NOT venue.travel)
WITH collect([venue, mine]) AS history, sqrt(sum(mine ^ 2)) AS norm
UNWIND history AS own
WITH own[0] AS venue, own[1] / norm AS mine WHERE norm > 0
MATCH (venue)<-[pair:VISITED|FEEDBACK]-(other)
WITH other, mine, coalesce(pair[$weight], pair.count) AS theirs WHERE theirs > 0
WITH other, count(*) AS common, sum(mine * CASE WHEN $binary THEN 1 ELSE theirs END) AS dot WHERE common >= $min_common
WITH other.id AS id, common, dot / other[$norm] AS similarity WHERE id <> $user AND similarity < 2
WITH * ORDER BY round(similarity * 1e9) DESC, id LIMIT $neighbours
RETURN collect(id) AS users, collect(similarity) AS similarities, collect(common) AS common

// User-user cosine on the live graph. Expanded nodes carry no label, which spares a check on every row.

// The history: a stored user's, or one given in the request.
OPTIONAL MATCH (user:User {id: $ask.user})
CALL (user) {
  MATCH (user)-[visit:VISITED]->(venue)
  RETURN venue, visit
  UNION ALL
  UNWIND $ask.visits AS visit
  OPTIONAL MATCH (venue:Venue {id: visit.venue})
  RETURN venue, visit
  UNION ALL
  RETURN null AS venue, null AS visit
}
WITH user, collect(venue) AS visited,
     collect(CASE WHEN visit IS NOT NULL AND NOT coalesce(venue.travel, false) THEN {
       venue: venue,
       weight: CASE $weighting WHEN 'log' THEN visit.weight WHEN 'raw' THEN visit.count ELSE 1 END
     } END) AS history
WITH user, visited, history, sqrt(reduce(sum = 0.0, own IN history | sum + own.weight ^ 2)) AS norm

// The neighbours. For a visitor to another city, only those who have been there.
CALL (user, history, norm) {
  UNWIND history AS own
  WITH own.venue AS venue, own.weight / norm AS share
  MATCH (venue)<-[visit:VISITED]-(other)
  WITH other, count(*) AS common,
       sum(share * CASE $weighting WHEN 'log' THEN visit.weight WHEN 'raw' THEN visit.count ELSE 1 END) AS dot
  WHERE common >= $min_common AND (user IS NULL OR other <> user)
  WITH other, common,
       CASE $weighting WHEN 'log' THEN other.norm_log WHEN 'raw' THEN other.norm_raw ELSE other.norm_binary END
         AS other_norm, dot
  WHERE other_norm > 0
  WITH other, common, other_norm, dot / other_norm AS similarity
  ORDER BY round(similarity * 1e9) DESC, other.id
  WITH * WHERE CASE WHEN $ask.been_to IS NULL THEN true ELSE EXISTS {
    (other)-[:VISITED]->(there) WHERE NOT there.travel
      AND point.distance(there.location, $ask.been_to.centre) <= $ask.been_to.metres
  } END
  LIMIT $neighbours
  RETURN collect(other) AS others, collect([other.id, similarity, common, other_norm]) AS neighbours
}

// The scores. `paths` says which neighbours went to a venue, and with what weight: the stuff of reasons.
CALL (others, neighbours) {
  UNWIND range(0, CASE WHEN $depth > 0 THEN size(others) ELSE 0 END - 1) AS i
  WITH i, others[i] AS other, neighbours[i][1] AS similarity
  MATCH (other)-[visit:VISITED]->(venue)
  WITH venue, i, similarity,
       CASE $weighting WHEN 'log' THEN visit.weight WHEN 'raw' THEN visit.count ELSE 1 END AS weight
  WITH venue, sum(similarity * weight) AS total, collect([i, weight]) AS paths
  WITH venue, paths, CASE WHEN $mean
    THEN total / reduce(sum = 0.0, path IN paths | sum + neighbours[path[0]][1]) ELSE total END AS score
  ORDER BY score DESC
  RETURN collect([venue, score, paths]) AS ranked
}

// The shortlist: $depth venues beyond the visited ones, and all that tie with the last of them.
// Ids are read only now, since reading one for every candidate costs a quarter of the query.
WITH *, coalesce(round(ranked[$depth + size(visited)][1] * 1e9), 0) AS lowest
CALL (ranked, lowest) {
  UNWIND [row IN ranked WHERE round(row[1] * 1e9) >= lowest] AS row
  WITH row[0].id AS id, round(row[1] * 1e9) / 1e9 AS score, row[2] AS paths
  ORDER BY score DESC, id
  RETURN collect(id) AS venues, collect(score) AS scores, collect(paths) AS paths
}
RETURN user IS NOT NULL AS known, coalesce(user.dismissed, []) AS dismissed, [venue IN visited | venue.id] AS visited,
       norm, neighbours, venues, scores, paths, size(venues) = size(ranked) AS complete,
       [own IN history WHERE own.venue IS NOT NULL | [own.venue.id, own.venue.name, own.venue.hidden, own.weight]] AS own,
       [row IN ranked[size(venues)..] WHERE row[0] IN visited | [row[0].id, row[2]]] AS own_paths

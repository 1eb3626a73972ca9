// User-user cosine on the live graph. Expanded nodes carry no label, which spares a check on every row.
// Each ranking sorts by its number first, so that ids and flags are read only for the few rows at the top.

// The history: a stored user's, or one given in the request.
OPTIONAL MATCH (user:User {id: $ask.user})
CALL (user) {
  CALL (user) {
    MATCH (user)-[visit:VISITED]->(venue)
    RETURN venue, visit
    UNION ALL
    UNWIND $ask.visits AS visit
    OPTIONAL MATCH (venue:Venue {id: visit.venue})
    RETURN venue, visit
  }
  WITH venue, CASE WHEN $log THEN visit.weight WHEN $raw THEN visit.count ELSE 1 END AS weight,
       NOT coalesce(venue.travel, false) AS counts
  RETURN collect(venue) AS visited,
         collect(CASE WHEN counts AND venue IS NOT NULL THEN [venue, weight] END) AS history,
         sqrt(sum(CASE WHEN counts THEN weight ^ 2 END)) AS norm,
         sum(CASE WHEN counts THEN venue.visitors END) > $crowd AS crowded
}

// The neighbours. `shares` splits each one's dot product among the user's own venues, for reasons.
CALL (user, history, norm, crowded) {
  CALL (history, norm, crowded) {
    UNWIND CASE WHEN NOT crowded THEN range(0, size(history) - 1) END AS own
    WITH own, history[own][0] AS venue, history[own][1] / norm AS unit
    MATCH (venue)<-[visit:VISITED]-(other)
    WITH other, own, unit * CASE WHEN $log THEN visit.weight WHEN $raw THEN visit.count ELSE 1 END AS share
    RETURN other, count(*) AS common, sum(share) AS dot, collect(CASE WHEN $reasons THEN [own, share] END) AS shares

    UNION ALL

    // In a crowd, likely neighbours are sought at the user's quietest venues, then compared in full.
    UNWIND CASE WHEN crowded THEN history END AS own
    WITH own[0] AS venue, own[1] AS weight ORDER BY venue.visitors, venue.id
    MATCH (venue)<-[:VISITED]-(other)
    WITH other, weight LIMIT $crowd
    WITH other, sum(weight) AS overlap
    ORDER BY overlap / other.norm_binary DESC LIMIT $compared
    WITH collect(other) AS likely, [own IN history | own[0]] AS venues
    UNWIND likely AS other
    MATCH (other)-[visit:VISITED]->(venue) WHERE venue IN venues
    WITH venue, collect(visit) AS visits
    WITH visits, head([own IN range(0, size(history) - 1) WHERE history[own][0] = venue]) AS own
    UNWIND visits AS visit
    WITH startNode(visit) AS other, own,
         history[own][1] / norm * CASE WHEN $log THEN visit.weight WHEN $raw THEN visit.count ELSE 1 END AS share
    RETURN other, count(*) AS common, sum(share) AS dot, collect(CASE WHEN $reasons THEN [own, share] END) AS shares
  }
  WITH * WHERE common >= $min_common AND (user IS NULL OR other <> user)
  WITH other, common, shares, dot,
       CASE WHEN $log THEN other.norm_log WHEN $raw THEN other.norm_raw ELSE other.norm_binary END AS other_norm
  WITH other, common, shares, dot, other_norm, round(1e9 * dot / other_norm) AS billionths
  ORDER BY billionths DESC
  // For a visitor to another city, only those who have been there.
  WITH * WHERE other_norm > 0 AND CASE WHEN $ask.been_to IS NULL THEN true ELSE EXISTS {
    (other)-[:VISITED]->(there) WHERE NOT there.travel
      AND point.distance(there.location, $ask.been_to.centre) <= $ask.been_to.metres
  } END
  WITH *, other.id AS id ORDER BY billionths DESC, id LIMIT $neighbours
  RETURN collect(other) AS others, collect([id, dot / other_norm, common, other_norm, shares]) AS neighbours
}

// The scores. `votes` says which neighbours went to a venue, and with what weight.
// Most venues have one faint vote, so those that score below the similarity of neighbour $cut are not sorted.
CALL (others, neighbours, visited) {
  WITH coalesce((round(1e9 * neighbours[$cut][1]) - 0.5) / 1e9, 0) AS least
  CALL (others, neighbours, least) {
    UNWIND CASE WHEN $reasons THEN range(0, size(others) - 1) END AS i
    WITH i, others[i] AS other, neighbours[i][1] AS similarity
    MATCH (other)-[visit:VISITED]->(venue)
    WITH venue, i, similarity, CASE WHEN $log THEN visit.weight WHEN $raw THEN visit.count ELSE 1 END AS weight
    WITH venue, sum(similarity * weight) AS total, collect([i, weight]) AS votes
    WHERE total >= least
    RETURN venue, votes, round(1e9 * CASE WHEN $mean
      THEN total / reduce(sum = 0.0, vote IN votes | sum + neighbours[vote[0]][1]) ELSE total END) AS billionths

    UNION ALL

    // Without reasons. Even an empty list for each venue would cost an eighth of the query.
    UNWIND CASE WHEN $depth > 0 AND NOT $reasons THEN range(0, size(others) - 1) END AS i
    WITH others[i] AS other, neighbours[i][1] AS similarity
    MATCH (other)-[visit:VISITED]->(venue)
    WITH venue, sum(similarity * CASE WHEN $log THEN visit.weight WHEN $raw THEN visit.count ELSE 1 END) AS total
    WHERE total >= least
    RETURN venue, null AS votes, round(1e9 * total) AS billionths
  }
  WITH * ORDER BY billionths DESC
  // The commonest objections, so that the shortlist seldom falls short. `venues/eligible` has the last word.
  WITH * WHERE ($include_visited OR NOT venue IN visited) AND ($include_travel OR NOT venue.travel)
    AND ($ask.among IS NULL OR venue.id IN $ask.among)
  WITH venue.id AS id, billionths, votes ORDER BY billionths DESC, id LIMIT $depth
  RETURN collect(id) AS venues, collect(billionths / 1e9) AS scores, collect(votes) AS votes
}
RETURN user IS NOT NULL AS known, coalesce(user.dismissed, []) AS dismissed, [venue IN visited | venue.id] AS visited,
       crowded, neighbours, venues, scores, votes,
       CASE WHEN $reasons THEN [own IN history | [own[0].id, own[0].name, coalesce(own[0].hidden, false)]] END AS own

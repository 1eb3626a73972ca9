// User-user cosine on the live graph. Expanded nodes carry no label, which spares a check on every row.
// Each ranking sorts by its number first, so that ids and flags are read only for the few rows at the top.

// The history: a stored user's, or one given in the request. Travel venues weigh nothing.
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
  WITH venue, CASE WHEN venue.travel THEN 0 WHEN $log THEN visit.weight WHEN $raw THEN visit.count ELSE 1 END AS weight
  RETURN collect(venue) AS visited, collect(CASE WHEN venue IS NOT NULL THEN [venue, weight] END) AS history,
         sqrt(sum(weight ^ 2)) AS norm, sum(CASE WHEN weight > 0 THEN venue.visitors END) > $crowd AS crowded
}

// The neighbours.
CALL (user, visited, history, norm, crowded) {
  CALL (visited, history, crowded) {
    UNWIND CASE WHEN NOT crowded THEN history END AS own
    WITH own[0] AS venue, own[1] AS weight WHERE weight > 0
    MATCH (venue)<-[visit:VISITED]-(other)
    RETURN other, visit, weight

    UNION ALL

    // In a crowd, likely neighbours are sought at the user's quietest venues, then compared in full.
    UNWIND CASE WHEN crowded THEN history END AS own
    WITH own[0] AS venue, own[1] AS weight WHERE weight > 0
    WITH * ORDER BY venue.visitors, venue.id
    MATCH (venue)<-[:VISITED]-(other)
    WITH other, weight LIMIT 2 * $crowd  // reading no weights, a visit costs half as much
    WITH other, sum(weight) AS overlap
    ORDER BY overlap / other.norm_binary DESC LIMIT $compared
    MATCH (other)-[visit:VISITED]->(venue) WHERE venue IN visited
    WITH venue, collect(visit) AS visits
    WITH visits, head([own IN history WHERE own[0] = venue])[1] AS weight WHERE weight > 0
    UNWIND visits AS visit
    RETURN startNode(visit) AS other, visit, weight
  }
  WITH other, count(*) AS common,
       sum(weight * CASE WHEN $log THEN visit.weight WHEN $raw THEN visit.count ELSE 1 END) AS dot
  WHERE common >= $min_common AND norm > 0 AND (user IS NULL OR other <> user)
  WITH other, common, dot,
       CASE WHEN $log THEN other.norm_log WHEN $raw THEN other.norm_raw ELSE other.norm_binary END AS other_norm
  WITH other, common, other_norm, dot / norm / other_norm AS similarity
  WITH *, round(1e9 * similarity) AS billionths ORDER BY billionths DESC
  // For a visitor to another city, only those who have been there.
  WITH * WHERE other_norm > 0 AND CASE WHEN $ask.been_to IS NULL THEN true ELSE EXISTS {
    (other)-[:VISITED]->(there) WHERE NOT there.travel
      AND point.distance(there.location, $ask.been_to.centre) <= $ask.been_to.metres
  } END
  WITH *, other.id AS id ORDER BY billionths DESC, id LIMIT $neighbours
  RETURN collect(other) AS others, collect([id, similarity, common, other_norm]) AS neighbours
}

// The scores. `votes` says which neighbours went to a venue, and with what weight; reasons are made from
// the votes for the recommended venues and for the user's own.
// Most venues have one faint vote, so those that score below the similarity of neighbour $cut are dropped.
WITH *, coalesce((round(1e9 * neighbours[$cut][1]) - 0.5) / 1e9, 0) AS least
CALL (others, neighbours, visited, least) {
  UNWIND CASE WHEN $depth > 0 THEN range(0, size(others) - 1) END AS i
  WITH i, others[i] AS other, neighbours[i][1] AS similarity
  // A user whose three norms agree went once to each venue that they cover, so their weights need not be read.
  WITH i, other, similarity, $include_travel OR
       abs(neighbours[i][3] - other.norm_binary) > 1e-12 OR abs(other.norm_raw - other.norm_log) > 1e-12 AS varied
  WITH i, other, similarity, $log AND varied AS log, $raw AND varied AS raw
  MATCH (other)-[visit:VISITED]->(venue)
  WITH venue, i, similarity,  // a visit that is erased as we read it has no properties
       coalesce(CASE WHEN log THEN visit.weight WHEN raw THEN visit.count ELSE 1 END, 0) AS weight
  WITH venue, sum(similarity * weight) AS total, collect(CASE WHEN $reasons THEN [i, weight] END) AS votes
  WHERE total >= least OR ($reasons AND venue IN visited)
  RETURN collect([venue, total, votes]) AS scored
}

// The shortlist. The commonest objections are raised here, so that it seldom falls short.
CALL (scored, neighbours, visited, least) {
  UNWIND scored AS row
  WITH row[0] AS venue, row[1] AS total, row[2] AS votes
  WHERE total >= least
  WITH venue, votes, round(1e9 * CASE WHEN $mean
    THEN total / reduce(sum = 0.0, vote IN votes | sum + neighbours[vote[0]][1]) ELSE total END) AS billionths
  ORDER BY billionths DESC
  WITH * WHERE ($include_visited OR NOT venue IN visited) AND ($include_travel OR NOT venue.travel)
    AND ($ask.among IS NULL OR venue.id IN $ask.among)
    AND all(circle IN $ask.circles WHERE point.distance(venue.location, circle.centre) <= circle.metres)
    AND all(box IN $ask.boxes WHERE point.withinBBox(venue.location, box.south_west, box.north_east))
  WITH venue, venue.id AS id, billionths, votes WHERE id IS NOT NULL  // unless deleted meanwhile
  WITH * ORDER BY billionths DESC, id LIMIT $depth
  RETURN collect(venue) AS shortlist, collect(id) AS venues, collect(billionths / 1e9) AS scores, collect(votes) AS votes
}

// The head of the shortlist that is public beyond doubt, which most often spares asking `venues/eligible`.
CALL (shortlist) {
  UNWIND shortlist[..$described] AS venue
  WITH venue, venue.location AS location
  WHERE venue.visitors > 1 AND venue.residence IS NULL AND venue.hidden IS NULL
  RETURN collect([
    venue.id, venue.name, venue.category, location.latitude, location.longitude,
    venue.visitors, venue.checkins, venue.travel, null
  ]) AS public
}
RETURN user IS NOT NULL AS known, coalesce(user.dismissed, []) AS dismissed, crowded,
       [own IN history | [own[0].id, CASE WHEN norm > 0 THEN own[1] / norm ELSE 0 END]] AS history,
       neighbours, venues, scores, votes, public,
       [row IN scored WHERE $reasons AND row[0] IN visited | [row[0].id, row[0].name, row[0].hidden, row[2]]] AS shared

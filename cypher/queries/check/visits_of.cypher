// Every relationship of the pairs, since a damaged pair may have several.
UNWIND $batch.pairs AS pair
MATCH (:User {id: pair[0]})-[visit:VISITED]->(:Venue {id: pair[1]})
RETURN pair[0] AS user, pair[1] AS venue, collect([elementId(visit), properties(visit)]) AS copies

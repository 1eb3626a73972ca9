// Every relationship of the pairs, since a damaged pair may have several of one type.
UNWIND $batch.pairs AS ids
MATCH (:User {id: ids[0]})-[pair:VISITED|FEEDBACK|SHOWN]->(:Venue {id: ids[1]})
RETURN ids[0] AS user, ids[1] AS venue, collect([type(pair), elementId(pair), properties(pair)]) AS copies

// Every relationship of the pairs, since a damaged pair may have several of one type.
UNWIND $batch.pairs AS ids
MATCH (user:User {id: ids[0]})
UNWIND [ids[1]] AS id
MATCH (venue:Venue {id: id})
WITH user, venue
MATCH (user)-[pair:VISITED|FEEDBACK|SHOWN]->(venue)
RETURN user.id, venue.id, collect([type(pair), elementId(pair), properties(pair)]) AS copies

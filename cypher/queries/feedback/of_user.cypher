// No row if there is no such user.
MATCH (user:User {id: $ask.user})
RETURN COLLECT {
  MATCH (user)-[pair:FEEDBACK|SHOWN]->(venue)
  WHERE ($ask.venue IS NULL OR venue.id = $ask.venue) AND ($ask.kind IS NULL OR $ask.kind IN pair.kinds)
  RETURN [venue.id, properties(pair), venue.hidden]
} AS pairs

// Those of $ask.others who exist, each with how many of $ask.venues they have visited.
UNWIND $ask.others AS id
MATCH (other:User {id: id})
RETURN id, COUNT { (other)-[:VISITED]->(venue) WHERE venue.id IN $ask.venues } AS common

MATCH visit = (:User {id: $user})-[:VISITED]->(:Venue)
RETURN visit

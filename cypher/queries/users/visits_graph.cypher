MATCH visit = (:User {id: $user})-[:VISITED|FEEDBACK]->(:Venue)
RETURN visit

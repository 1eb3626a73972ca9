RETURN COUNT { (:User) } AS users, COUNT { (:Venue) } AS venues, COUNT { ()-[:VISITED]->() } AS visits

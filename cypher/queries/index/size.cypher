RETURN COUNT { (:User) } AS users, COUNT { (:Venue) } AS venues,
       COUNT { ()-[:VISITED]->() } + COUNT { ()-[:FEEDBACK]->() } AS visits

RETURN COUNT { (:User) } AS users, COUNT { (:Venue) } AS venues

RETURN EXISTS { (:VenuerecTombstone) } AS found

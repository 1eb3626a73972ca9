// All our labels but the marker, the rules and the locks, which a running service needs.
MATCH (node:User|Venue|VenuerecFile|VenuerecTombstone|VenuerecDeletion|VenuerecExperiment|VenuerecExposure|VenuerecRestore
           |VenuerecPromotion)
WITH node LIMIT $most
DETACH DELETE node
RETURN count(*) AS deleted

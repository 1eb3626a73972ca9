// All our labels but the marker, the rules and the locks, which a running service needs.
MATCH (node:User|Venue|VenuerecFile|VenuerecTombstone)
CALL (node) { DETACH DELETE node } IN TRANSACTIONS OF 10000 ROWS

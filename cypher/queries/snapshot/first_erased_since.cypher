MATCH (stone:VenuerecTombstone) WHERE stone.erased_at > $since
RETURN min(stone.erased_at) AS erased_at

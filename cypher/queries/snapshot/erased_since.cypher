MATCH (stone:VenuerecTombstone) WHERE stone.erased_at > $since
RETURN collect(stone.id) AS fingerprints

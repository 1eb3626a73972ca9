MATCH (stone:VenuerecTombstone)
RETURN coalesce(max(stone.erased_at), 0) AS latest_user, sum(size(stone.checkins)) AS checkins

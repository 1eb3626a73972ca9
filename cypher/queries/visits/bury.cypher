// Remembers, by hashes alone, what was erased.
MERGE (stone:VenuerecTombstone {id: $id})
SET stone.erased_at = coalesce($erased_at, stone.erased_at),
    stone.checkins = [key IN coalesce(stone.checkins, []) WHERE NOT key IN $checkins] + $checkins

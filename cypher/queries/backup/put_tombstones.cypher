// Adds to those that exist, so that a restore which is resumed undoes no erasure made meanwhile.
UNWIND $batch.rows AS row
MERGE (stone:VenuerecTombstone {id: row.id})
ON CREATE SET stone += row
SET stone.erased_at = CASE WHEN stone.erased_at > row.erased_at THEN stone.erased_at
                           ELSE coalesce(row.erased_at, stone.erased_at) END,
    stone.checkins = [key IN coalesce(stone.checkins, []) WHERE NOT key IN row.checkins] + row.checkins

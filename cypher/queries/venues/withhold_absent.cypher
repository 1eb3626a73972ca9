// For venues that are not stored, and inherit this if they come. A deletion has settled it already.
UNWIND $batch.tombstones AS id
MERGE (stone:VenuerecTombstone {id: id})
ON CREATE SET stone.checkins = []
WITH stone WHERE stone.deleted_at IS NULL
SET stone.withheld = $withheld

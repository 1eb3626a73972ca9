// The caller holds every lock.
UNWIND $batch.stones AS row
MERGE (stone:VenuerecTombstone {id: row.id})
ON CREATE SET stone.checkins = []
SET stone += row

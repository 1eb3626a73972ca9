// Each leaves a tombstone. The caller holds every lock.
UNWIND $batch.venues AS row
MATCH (venue:Venue {id: row.id})
MERGE (stone:VenuerecTombstone {id: row.tombstone})
ON CREATE SET stone.checkins = []
SET stone += row.properties
DETACH DELETE venue

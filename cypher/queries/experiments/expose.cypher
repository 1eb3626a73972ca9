// An exposure has no relationships, so it waits for no check-in.
// The read key can ask for any id, so only a user who exists gets one.
UNWIND $batch.exposures AS row
MATCH (:VenuerecExperiment {id: row.experiment})
WHERE EXISTS { (:User {id: row.user}) }
MERGE (exposure:VenuerecExposure {id: row.id})
SET exposure = row

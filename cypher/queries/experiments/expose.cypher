// An exposure has no relationships, so it waits for no check-in, and its user need not exist yet.
UNWIND $batch.exposures AS row
MATCH (:VenuerecExperiment {id: row.experiment})
MERGE (exposure:VenuerecExposure {id: row.id})
SET exposure = row

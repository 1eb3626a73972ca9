// Adding is not idempotent, so a batch is ticked off in the transaction that adds it.
MATCH (file:VenuerecFile {id: $digest})
SET file:VenuerecFile  // takes the lock; see store/lock_all
WITH file WHERE NOT file.done AND NOT $batch IN file.batches
SET file.batches = file.batches + $batch
RETURN true AS claimed

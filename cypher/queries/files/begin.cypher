MERGE (file:VenuerecFile {id: $digest})
ON CREATE SET file.done = false, file.batches = []
SET file.adds = $adds

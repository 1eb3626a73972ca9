MATCH (file:VenuerecFile {id: $digest})
SET file.done = true, file.batches = []

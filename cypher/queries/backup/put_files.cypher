UNWIND $batch.rows AS row
MERGE (file:VenuerecFile {id: row.id})
ON CREATE SET file += row

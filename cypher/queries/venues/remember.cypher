UNWIND $batch.venues AS row
MATCH (venue:Venue {id: row.id})
SET venue += row

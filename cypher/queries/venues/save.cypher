UNWIND $batch.venues AS row
MERGE (venue:Venue {id: row.id})
SET venue += row.properties,
    venue.location = point({latitude: row.location[0], longitude: row.location[1]})

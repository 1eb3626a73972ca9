UNWIND $batch.ids AS id
MATCH (venue:Venue {id: id})
SET venue.withheld = true

UNWIND $batch.ids AS id
MATCH (venue:Venue {id: id})
RETURN collect(properties(venue)) AS venues

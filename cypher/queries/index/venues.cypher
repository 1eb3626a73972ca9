UNWIND $batch.ids AS id
MATCH (venue:Venue {id: id})
WITH venue, venue.location AS location
RETURN collect(venue {.*, location: [location.latitude, location.longitude]}) AS venues

// Every venue, private and hidden ones too: this is no list to show.
MATCH (venue:Venue)
WITH venue, venue.location AS location
RETURN venue.id AS id, location.latitude AS latitude, location.longitude AS longitude,
       venue.category AS category, venue.travel AS travel

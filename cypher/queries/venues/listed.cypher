// For a sync: venues that a catalogue has listed, or may have. None that the API has closed or reopened is free.
MATCH (venue:Venue) WHERE venue.origin IN $origins
RETURN venue.id AS id, venue.origin AS origin, coalesce(venue.closed, false) AS closed,
       NOT 'closed' IN coalesce(venue.edited, []) AS free

// Format 1 did not note whether a catalogue had listed a venue, and `withheld` was true or absent.
MATCH (venue:Venue) WHERE venue.id > $page.after
WITH venue ORDER BY venue.id LIMIT $page.size
SET venue.origin = $unknown, venue.withheld = CASE WHEN venue.withheld IS NOT NULL THEN $regular_gone END
RETURN max(venue.id) AS last

// Format 1 kept sums on each venue, and one that had none belonged to an unfinished load.
MATCH (venue:Venue) WHERE venue.id > $page.after
WITH venue ORDER BY venue.id LIMIT $page.size
SET venue.loading = CASE WHEN venue.visitors IS NULL THEN true END
REMOVE venue.visitors, venue.checkins, venue.squares, venue.last, venue.search
RETURN max(venue.id) AS last

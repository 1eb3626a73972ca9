// One that loses its last venue keeps an empty list, and so does not come to mean every venue.
MATCH (promotion:VenuerecPromotion)
WHERE any(id IN promotion.venues WHERE id IN $batch.old)
SET promotion.venues = [id IN promotion.venues WHERE NOT id IN $batch.old + $batch.new] + $batch.new

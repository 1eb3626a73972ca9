// The caller holds every lock. Returns the venues that do not exist, which are not stored.
WITH [id IN $promotion.venues WHERE EXISTS { (:Venue {id: id}) }] AS venues
MERGE (promotion:VenuerecPromotion {id: $promotion.name})
SET promotion.terms = $promotion.terms, promotion.venues = venues
RETURN [id IN $promotion.venues WHERE NOT id IN venues] AS unknown, COUNT { (:VenuerecPromotion) } AS promotions

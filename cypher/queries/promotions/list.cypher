MATCH (promotion:VenuerecPromotion)
RETURN promotion.id AS name, promotion.terms AS terms, promotion.venues AS venues ORDER BY name

MATCH (promotion:VenuerecPromotion {id: $name})
DELETE promotion
RETURN count(*) AS deleted

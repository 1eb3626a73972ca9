MATCH (exposure:VenuerecExposure {user: $user})
DELETE exposure
RETURN count(*) AS deleted

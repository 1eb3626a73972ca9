MATCH (exposure:VenuerecExposure {user: $user})
WITH exposure, [exposure.experiment, exposure.variant, exposure.user, exposure.time, exposure.venues] AS fields
DELETE exposure
RETURN collect(fields) AS exposures

MATCH (exposure:VenuerecExposure)
RETURN exposure.experiment AS experiment, exposure.variant AS variant, exposure.user AS user,
       exposure.time AS time, exposure.venues AS venues

MATCH (exposure:VenuerecExposure {experiment: $name})
CALL (exposure) { DELETE exposure } IN TRANSACTIONS OF 10000 ROWS

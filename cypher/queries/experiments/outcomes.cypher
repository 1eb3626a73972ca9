// For each user who exists: the venues shown, and how many of them they checked in at within $window of seeing them.
// A venue counts once, however often it was shown or visited.
MATCH (exposure:VenuerecExposure {experiment: $name})
WITH exposure.variant AS variant, exposure.user AS user, collect(exposure) AS exposures
WHERE EXISTS { (:User {id: user}) }
CALL (user, exposures) {
  UNWIND exposures AS exposure
  UNWIND exposure.venues AS id
  WITH id, collect(exposure.time) AS moments
  OPTIONAL MATCH (:User {id: user})-[visit:VISITED]->(:Venue {id: id})
  RETURN count(*) AS shown, count(
    CASE WHEN any(time IN visit.times WHERE any(moment IN moments WHERE moment <= time <= moment + $window))
    THEN 1 END
  ) AS credited
}
RETURN variant, size(exposures) AS lists, shown, credited

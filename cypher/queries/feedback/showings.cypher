MATCH (:User {id: $ask.user})-[shown:SHOWN]->(venue)
WITH max(shown.times[-1]) AS latest,
     collect(CASE WHEN size(shown.times) >= $ask.least THEN [venue.id, shown.times] END) AS pairs
UNWIND pairs AS pair
WITH pair[0] AS venue, [time IN pair[1] WHERE time = $ask.no_time OR time + $ask.span > latest] AS times
WHERE size(times) >= $ask.least
RETURN collect([venue, times]) AS venues

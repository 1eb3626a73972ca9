// The showings of each venue since the user last went there, or said anything of it.
MATCH (user:User {id: $ask.user})-[shown:SHOWN]->(venue)
WITH user, max(shown.times[-1]) AS latest,
     collect(CASE WHEN size(shown.times) >= $ask.least THEN shown END) AS repeated
UNWIND repeated AS shown
WITH user, latest, shown, endNode(shown) AS venue
OPTIONAL MATCH (user)-[pair:VISITED|FEEDBACK]->(venue)
WITH latest, shown, venue, count(pair) AS responses, max(coalesce(pair.last, pair.times[-1])) AS response
// A response with no time may have followed any of them.
WITH venue, [time IN shown.times
  WHERE (time = $ask.no_time OR time + $ask.span > latest)
    AND (responses = 0 OR time > response > $ask.no_time)] AS times
WHERE size(times) >= $ask.least
RETURN collect([venue.id, times]) AS venues

// A venue that was private because of this user must not turn public when their visits go.
MATCH (:User {id: $user})-[visit:VISITED]->(venue)
WHERE visit.count >= $private_checkins AND COUNT { (venue)<-[:VISITED]-() } = 1
SET venue.withheld = 2

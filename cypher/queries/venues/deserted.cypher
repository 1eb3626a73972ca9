// Those that nobody has been to, and on which $user has no feedback left. Others' interest in a venue keeps it,
// unless it was $user's check-ins that told us of it. That it was shown to others never does.
UNWIND $batch.venues AS row
MATCH (venue:Venue {id: row.id})
WHERE NOT EXISTS { (venue)<-[:VISITED]-() }
  AND NOT EXISTS { (venue)<-[said:FEEDBACK]-() WHERE said.been OR NOT row.visited }
  AND NOT EXISTS { (venue)<-[:FEEDBACK|SHOWN]-(:User {id: $user}) }
RETURN collect(venue.id) AS ids

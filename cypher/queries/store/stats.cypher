CALL () {
  MATCH (:User)-[visit:VISITED]->()
  RETURN count(visit) AS visits, sum(visit.count) AS checkins
}
RETURN COUNT { (:User) } AS users, COUNT { (:Venue) } AS venues, visits, checkins,
       COUNT { (venue:Venue WHERE venue.travel) } AS travel_venues,
       COUNT { ()-[:FEEDBACK]->() } AS feedback, COUNT { ()-[pair:FEEDBACK WHERE pair.disliked]->() } AS dislikes

// First half of every write of visits or feedback: locks the users, then reads what is stored for their pairs.
// $batch.venues has venues' ids, each with its tombstone's. Those that are missing are created, unless a
// tombstone may yet refuse their check-ins: then only once the caller has found that some are $batch.kept.
CALL () {
  UNWIND $batch.stripes AS stripe
  MATCH (lock:VenuerecLock {id: stripe})
  SET lock:VenuerecLock
}
CALL () {
  UNWIND $batch.users AS row
  MATCH (stone:VenuerecTombstone {id: row.tombstone})
  RETURN collect([row.id, properties(stone)]) AS tombstones
}
CALL () {
  UNWIND $batch.venues AS row
  MATCH (stone:VenuerecTombstone {id: row[1]})
  RETURN collect([row[0], properties(stone)]) AS venue_tombstones
}
CALL (tombstones, venue_tombstones) {
  WITH tombstones = [] AS nobody_erased, [stone IN venue_tombstones | stone[0]] AS removed
  UNWIND $batch.venues AS row
  WITH row[0] AS id, CASE WHEN row[0] IN removed
    THEN head([stone IN venue_tombstones WHERE stone[0] = row[0] | stone[1]]) END AS stone, nobody_erased
  WHERE $batch.kept OR (nobody_erased AND stone IS NULL) OR EXISTS { (:Venue {id: id}) }
  MERGE (venue:Venue {id: id})
  ON CREATE SET venue.title = id, venue.travel = false, venue.loading = CASE WHEN $batch.loading THEN true END,
                venue += coalesce(stone {.withheld, .hidden, .edited, .superseded}, {})
  RETURN collect(id) AS ids, collect(elementId(venue)) AS handles,
         collect(CASE WHEN venue.travel THEN id END) AS travel
}
CALL () {
  UNWIND $batch.users AS row
  MATCH (user:User {id: row.id})
  UNWIND row.venues AS id
  MATCH (venue:Venue {id: id})
  // With both ends given, Neo4j goes through the shorter of their lists, whatever its statistics say.
  CALL (user, venue) { MATCH (user)-[pair:VISITED|FEEDBACK]->(venue) RETURN pair }
  RETURN collect([type(pair), user.id, venue.id, elementId(pair), properties(pair)]) AS pairs
}
CALL () {
  UNWIND $batch.shown AS row
  MATCH (user:User {id: row.id})
  UNWIND row.venues AS id
  MATCH (venue:Venue {id: id})
  CALL (user, venue) { MATCH (user)-[pair:SHOWN]->(venue) RETURN pair }
  RETURN collect([type(pair), user.id, venue.id, elementId(pair), properties(pair)]) AS shown
}
MATCH (store:Venuerec), (rules:VenuerecRules)
RETURN store.catalogue AS catalogue, rules.feedback AS rules, ids, handles, travel, pairs + shown AS pairs,
       tombstones, venue_tombstones

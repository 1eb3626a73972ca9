// Second half of every write of visits or feedback, under the locks that `open` took.
CALL () {
  UNWIND $batch.changed AS row
  MATCH ()-[pair]->() WHERE elementId(pair) = row.handle
  SET pair = row.properties
}
CALL () {
  UNWIND $batch.removed AS handle
  MATCH ()-[pair]->() WHERE elementId(pair) = handle
  DELETE pair
}
CALL () {
  UNWIND $batch.users AS row
  MATCH (lock:VenuerecLock {id: row.stripe})
  MERGE (user:User {id: row.id})
  SET lock.writes = lock.writes + 1
  FOREACH (_ IN CASE WHEN $batch.awaited THEN [1] END | SET lock.awaited = lock.writes)
  WITH user, row, lock.writes AS version
  CALL (user, row) {
    UNWIND range(0, size(row.venues) - 1) AS i
    MATCH (venue) WHERE elementId(venue) = row.venues[i]
    CREATE (user)-[visit:VISITED]->(venue)
    SET visit += $batch.properties[row.visits[i]]
  }
  CALL (user, row) {
    UNWIND row.feedback AS new
    MATCH (venue) WHERE elementId(venue) = new[0]
    CREATE (user)-[said:FEEDBACK {times: new[2]}]->(venue)
    SET said += $batch.properties[new[1]]
  }
  // Norms that only grow are adjusted. Others are recomputed, since a difference can lose all its digits.
  CALL (user, row) {
    UNWIND CASE WHEN row.growth IS NULL THEN [1] END AS once
    MATCH (user)-[pair:VISITED|FEEDBACK]->(venue) WHERE NOT venue.travel
    WITH pair, pair.weight AS weight WHERE weight > 0
    RETURN sum(weight ^ 2) AS log, sum(coalesce(pair.strength, pair.count) ^ 2) AS raw, count(*) AS binary
  }
  SET user.norm_log = sqrt(coalesce(coalesce(user.norm_log, 0) ^ 2 + row.growth.log, log)),
      user.norm_raw = sqrt(coalesce(coalesce(user.norm_raw, 0) ^ 2 + row.growth.raw, raw)),
      user.norm_binary = sqrt(coalesce(round(coalesce(user.norm_binary, 0) ^ 2) + row.growth.binary, binary)),
      user.version = version, user.title = row.id
}

// Under the users' locks.
UNWIND $batch.users AS row
MATCH (lock:VenuerecLock {id: row.stripe})
MERGE (user:User {id: row.id})
ON CREATE SET user.title = row.id, user.norm_log = 0.0, user.norm_raw = 0.0, user.norm_binary = 0.0
SET lock.writes = lock.writes + 1
SET lock.awaited = lock.writes
SET user += row.properties,
    user.version = lock.writes, user.home = point({latitude: row.home[0], longitude: row.home[1]})

MATCH (lock:VenuerecLock {id: $stripe})
SET lock:VenuerecLock
SET lock.writes = lock.writes + 1
SET lock.awaited = lock.writes
WITH lock
MATCH (user:User {id: $user})
SET user.version = lock.writes,
    user.dismissed = [id IN coalesce(user.dismissed, []) WHERE NOT id IN $change.add + $change.remove] + $change.add
RETURN size(user.dismissed) AS dismissed

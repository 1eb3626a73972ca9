// Waits for every writer and holds off the next. Setting a property to itself locks and changes nothing.
// Neo4j locks before it reads only if the property is part of a larger expression. Without the `+ 0`,
// a writer that had to wait would put back the value from before its wait.
MATCH (lock:VenuerecLock)
WITH lock ORDER BY lock.id
SET lock.writes = lock.writes + 0

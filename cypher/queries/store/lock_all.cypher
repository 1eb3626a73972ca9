// Waits for every writer and holds off the next. Setting a label that a node has locks it and changes nothing.
// `SET n.p = n.p` would read before it waits, and so undo the holder's write; with `+ 0` it deadlocks.
MATCH (lock:VenuerecLock)
WITH lock ORDER BY lock.id
SET lock:VenuerecLock

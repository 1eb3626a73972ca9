// The marker comes with all that a writer needs, or not at all.
MERGE (store:Venuerec {id: 'store'})
ON CREATE SET store.format = $format, store.steps = $steps, store.identity = randomUUID(), store.catalogue = randomUUID()
SET store.indexed = $schema
MERGE (rules:VenuerecRules)
ON CREATE SET rules.text = $rules, rules.token = randomUUID()
FOREACH (stripe IN range(0, $stripes - 1) |
  MERGE (lock:VenuerecLock {id: stripe})
  ON CREATE SET lock.writes = (stripe + 1) * $range, lock.awaited = 0
)

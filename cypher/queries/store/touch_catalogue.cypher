// Has every worker catch up with the whole change feed before it answers, and seek neighbours again.
MATCH (store:Venuerec)
SET store.catalogue = randomUUID()

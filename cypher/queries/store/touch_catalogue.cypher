// Expires every cached answer, on every worker and replica.
MATCH (store:Venuerec)
SET store.catalogue = randomUUID()

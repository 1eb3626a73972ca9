// Has every index read the whole graph again.
MATCH (store:Venuerec)
SET store.epoch = randomUUID()

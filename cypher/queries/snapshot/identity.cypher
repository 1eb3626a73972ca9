MATCH (store:Venuerec)
RETURN coalesce(store.identity, store.id) AS identity

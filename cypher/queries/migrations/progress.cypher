// Raising the format comes first, so that an older release refuses a graph that is migrated in part.
MATCH (store:Venuerec)
SET store.format = $format
RETURN coalesce(store.steps, []) AS done, coalesce(store.step_after, '') AS after

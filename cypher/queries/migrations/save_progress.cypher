MATCH (store:Venuerec)
SET store.steps = $done, store.step_after = $after

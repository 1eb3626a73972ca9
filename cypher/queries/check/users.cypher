// Those who still exist.
UNWIND $batch.ids AS id
MATCH (user:User {id: id})
RETURN collect(id) AS ids

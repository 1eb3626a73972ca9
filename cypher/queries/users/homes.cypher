UNWIND $batch.ids AS id
MATCH (user:User {id: id})
RETURN collect(user {.id, .home, .located_by_ip, .edited, .superseded}) AS users

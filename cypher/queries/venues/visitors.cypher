UNWIND $ids AS id
MATCH (:Venue {id: id})<-[:VISITED]-(user:User)
RETURN collect(DISTINCT user.id) AS users
